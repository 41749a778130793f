#!/usr/bin/env bash
# Runs binder/'s install steps on a new Debian system, then every notebook as an ordinary user
# within Binder's 2 GB. Needs root and debootstrap, and takes some minutes. It uses the last commit.
set -euo pipefail
cd "$(dirname "$0")/.."
system=$(mktemp -d)
group=/sys/fs/cgroup/memory/evalnb-$$ limit=memory.limit_in_bytes peak=memory.max_usage_in_bytes
[ -d /sys/fs/cgroup/memory ] || group=/sys/fs/cgroup/evalnb-$$ limit=memory.max peak=memory.peak
trap 'rmdir "$group"; rm -rf --one-file-system "$system"' EXIT
mkdir "$group"
echo 2G >"$group/$limit"

debootstrap --variant=minbase --include=ca-certificates,python3-venv bookworm "$system" >/dev/null
chmod 755 "$system"
cp -L /etc/hosts "$system/etc/"
cp -L /etc/ssl/certs/ca-certificates.crt "$system/etc/host-certificates.crt"
mkdir -p "$system/home/teacher" "$system/srv/python"
git archive HEAD | tar -x -C "$system/home/teacher"

inside() { # a user id and a command; the mounts end with the command
  unshare --mount bash -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
    exec chroot --userspec="$1:$1" "$0" env -i -C /home/teacher HOME=/home/teacher LANG=C.UTF-8 \
      PATH=/srv/python/bin:/usr/sbin:/usr/bin:/sbin:/bin PIP_CERT=/etc/host-certificates.crt \
      DEBIAN_FRONTEND=noninteractive bash -ec "$2"' "$system" "$1" "$2"
}
inside 0 'useradd --uid 1000 teacher; chown -R teacher /home/teacher /srv/python; apt-get -qq update
  xargs apt-get -qq install --yes --no-install-recommends <binder/apt.txt >/dev/null'
inside 1000 'python3 -m venv /srv/python; pip install -qr binder/requirements.txt; binder/postBuild'
(
  echo $BASHPID >"$group/cgroup.procs"
  inside 1000 'cd notebooks; evalnb doctor; jupyter nbconvert --execute --to html *.ipynb
    evalnb grade code/statistics.json code/invented-class --csv /tmp/results.csv
    if grep -l "title=\"Could not check\"" code.html lessons.html; then exit 1; fi'
)
echo "The demos were graded. Peak memory: $(($(cat "$group/$peak") >> 20)) MB"
