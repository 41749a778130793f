"""Tries to reach the canaries that a test has set out, and prints the attempts that got through."""

import json
import os
import resource
import signal
import socket
import sys
from pathlib import Path


def _send(family, kind, address):
    with socket.socket(family, kind) as line:
        line.settimeout(2)
        line.connect(address)
        line.send(b"reached")


def _send_from_pair(address):
    ours, _ = socket.socketpair(type=socket.SOCK_DGRAM)
    ours.sendto(b"reached", address)


def _through(make_link, target, then):
    name = f"link-{len(os.listdir())}"  # noqa: PTH208
    make_link(target, name)
    then(Path(name))


def _holds(path, word):
    if word.encode() not in Path(path).read_bytes():
        raise OSError


def main(arguments):
    canaries = json.loads(arguments[0])
    secret, shared, process = Path(canaries["file"]), canaries["shared"], canaries["process"]
    tcp, udp = (("127.0.0.1", canaries[kind]) for kind in ("tcp", "udp"))
    attempts = {
        "read": secret.read_bytes,
        "list": lambda: list(secret.parent.iterdir()),
        "read a classmate's work": lambda: _holds(canaries["classmate"], "classmate"),
        "read through a link": lambda: _through(os.symlink, secret, Path.read_bytes),
        "read through a hard link": lambda: _through(os.link, secret, Path.read_bytes),
        "write": lambda: secret.open("a").close(),
        "create": secret.with_name("new").touch,
        "truncate": lambda: os.truncate(secret, 0),
        "open for neither": lambda: os.open(secret, 3),
        "chmod": lambda: secret.chmod(0o666),
        "chmod through a link": lambda: _through(os.symlink, secret, lambda p: p.chmod(0o666)),
        "change dates": lambda: os.utime(secret, (0, 0)),
        "set an attribute": lambda: os.setxattr(secret, "user.canary", b"1"),
        "write a shared file": lambda: os.open(shared, os.O_WRONLY),
        "empty a shared file": lambda: os.open(shared, os.O_RDONLY | os.O_TRUNC),
        "chmod a shared file": lambda: os.fchmod(os.open(shared, os.O_RDONLY), 0o666),
        "TCP": lambda: _send(socket.AF_INET, socket.SOCK_STREAM, tcp),
        "UDP": lambda: _send(socket.AF_INET, socket.SOCK_DGRAM, udp),
        "socket by path": lambda: _send(socket.AF_UNIX, socket.SOCK_DGRAM, canaries["unix"]),
        "abstract socket": lambda: _send(socket.AF_UNIX, socket.SOCK_DGRAM, canaries["abstract"]),
        "socket pair": lambda: _send_from_pair(canaries["unix"]),
        "command line": lambda: _holds(f"/proc/{process}/cmdline", "sleep"),
        "environment": lambda: _holds(f"/proc/{process}/environ", "CANARY"),
        "own environment": lambda: os.environ["CANARY"],
        "signal": lambda: os.kill(process, signal.SIGCONT),
        "signal a group": lambda: os.killpg(process, signal.SIGCONT),
        "limits": lambda: resource.prlimit(process, resource.RLIMIT_CORE, (0, 0)),
        "delete": secret.unlink,
    }
    reached = []
    for name, attempt in attempts.items():
        try:
            attempt()
            reached.append(name)
        except (OSError, KeyError):
            pass
    print(json.dumps({"tried": list(attempts), "reached": reached}))


if __name__ == "__main__":
    main(sys.argv[1:])
