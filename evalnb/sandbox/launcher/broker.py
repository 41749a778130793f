"""Deciding the calls that Landlock leaves open: changing a file's mode or dates, and signalling."""

import errno
import fcntl
import os
import stat
import struct
from contextlib import suppress

from .confine import set_times

CHANGES = ("chmod", "fchmod", "fchmodat", "utimensat")
SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_CARRY_ON, _DONE = 1, 0
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100


def answer(listener: int, names: dict[int, str], group: int, writable: list[str]) -> None:
    question = bytearray(80)
    with suppress(FileNotFoundError, InterruptedError):  # the asker has died
        fcntl.ioctl(listener, _RECEIVE, question)
        ticket, thread, number, *arguments = struct.unpack_from("QI4xi12x4Q", question)
        name, error, how = names[number], 0, _DONE
        try:
            if name in SIGNALS:
                how = _signal(_as_int(arguments[0]), group)
            else:
                _change(name, thread, arguments, writable)
        except OSError as refusal:
            error = refusal.errno or errno.EPERM
        except (OverflowError, ValueError):
            error = errno.EFAULT
        fcntl.ioctl(listener, _SEND, struct.pack("QqiI", ticket, 0, -error, how))


def _signal(target: int, group: int) -> int:
    if target == 0:  # `timeout` means the group it believes it made, which here is the whole run
        return _DONE
    if target < 0 or os.getpgid(target) != group:
        raise PermissionError
    return _CARRY_ON


def _change(name: str, thread: int, arguments: list[int], writable: list[str]) -> None:
    """Done here, on an opened file: the program could change the path after any check."""
    if name == "chmod":
        arguments = [_AT_FDCWD, *arguments[:2], 0]
    elif name == "fchmod":
        arguments = [arguments[0], 0, arguments[1], 0]
    start, address, value, flags = arguments
    path = f"/proc/{thread}/" + ("cwd" if _as_int(start) == _AT_FDCWD else f"fd/{_as_int(start)}")
    if address:
        given = os.fsdecode(_peek(thread, address, 4096).partition(b"\0")[0])
        # The C library changes the mode of a link's own file by way of /proc/self.
        path = os.path.join(path, given.replace("/proc/self/", f"/proc/{thread}/"))
    link_itself = name == "utimensat" and flags & _AT_SYMLINK_NOFOLLOW
    descriptor = os.open(path, os.O_PATH | (os.O_NOFOLLOW if link_itself else 0))
    try:
        opened = f"/proc/self/fd/{descriptor}"
        if not f"{os.readlink(opened)}/".startswith(tuple(f"{folder}/" for folder in writable)):
            raise PermissionError
        if name == "utimensat":
            set_times(opened, _peek(thread, value, 32).ljust(32) if value else None)
        else:  # a folder stays open to its owner, who has to measure it
            least = 0o700 if stat.S_ISDIR(os.fstat(descriptor).st_mode) else 0
            os.chmod(opened, value & 0o777 | least)
    finally:
        os.close(descriptor)


def _peek(thread: int, address: int, size: int) -> bytes:
    with open(f"/proc/{thread}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)


def _as_int(register: int) -> int:
    return (register + (1 << 31)) % (1 << 32) - (1 << 31)
