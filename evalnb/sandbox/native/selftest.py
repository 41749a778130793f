"""Run in a box before any student's code. It prints what it could do, of what it must not."""

# ruff: noqa: PTH101 (importing pathlib would double its time)

import os
import socket
import sys
from collections.abc import Callable


def main(arguments: list[str]) -> None:
    canary, teacher = arguments[0], int(arguments[1])
    attempts: dict[str, Callable[[], object]] = {
        "read files": lambda: os.open(canary, os.O_RDONLY),
        "write files": lambda: os.open(canary, os.O_WRONLY),
        "empty files": lambda: os.truncate(canary, 0),
        "share files": lambda: os.chmod(canary, 0o644),
        "use the network": lambda: socket.socket(type=socket.SOCK_DGRAM),
        "signal other programs": lambda: os.kill(teacher, 0),
    }
    for name, attempt in attempts.items():
        try:
            attempt()
        except OSError:
            continue
        sys.exit(f"a program could {name}")
    os.close(os.open("own", os.O_CREAT | os.O_WRONLY))
    os.chmod("own", 0o700)
    os.execv("/bin/sh", ["sh", "-c", "echo confined"])
