# The image that runs students' code where a checklist names none. `evalnb image` builds it.
FROM docker.io/library/debian:bookworm-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      gcc g++ libc6-dev make default-jdk-headless junit5 \
      python3 python-is-python3 python3-pytest python3-numpy python3-pandas python3-matplotlib \
      gcc-avr avr-libc arduino-core-avr libsimavr-dev libelf-dev \
 && rm -rf /var/lib/apt/lists/*
