"""Taking rights away from a process."""

import ctypes
import os
import resource
import stat
import struct
from contextlib import suppress

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall, _capset, _utimensat = _libc.prctl, _libc.syscall, _libc.capset, _libc.utimensat
_memfd_create = _libc.memfd_create
for _function in (_prctl, _syscall, _capset, _utimensat, _memfd_create):
    _function.argtypes = [ctypes.c_void_p] * 5  # a whole register each, be it number or address

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 14
_DEVICES = 1 << 6 | 1 << 11 | 1 << 15
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}  # how many each ABI knows; later ones, at least 16

_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECUREBITS = 1, 4, 28
_SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS, _CAP_AMBIENT = 36, 38, 47
_NOBODY = 65534
_DAC_OVERRIDE, _FOWNER = 1, 3


def _call(function: "ctypes._NamedFuncPointer", *arguments: int | bytes | None) -> int:
    result: int = function(*arguments, *[None] * (5 - len(arguments)))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


# These two go through libc because conda's Python, which Binder uses, is built without them.
def memory_file() -> int:
    """A descriptor that closes on exec, and takes seals."""
    return _call(_memfd_create, b"input", 3)


def process_handle(pid: int) -> int:
    """A descriptor that becomes readable when the process ends: `pidfd_open`."""
    return _call(_syscall, 434, pid, 0)


def landlock_abi() -> int:
    """0 where the kernel has no Landlock."""
    try:
        return _call(_syscall, _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def set_times(path: str, times: bytes | None) -> None:
    """`os.utime` cannot say "now" for one of the two times and "as it is" for the other."""
    _call(_utimensat, -100, os.fsencode(path), times, 0)


def become_launcher() -> None:
    """Adopt orphans, and stop being root, whom the limit on processes does not bind.

    Root's Python may lie in a folder that only root can enter, so the right to pass file
    permissions is kept. Landlock, which that right does not pass, decides what a run can open.
    """
    kept: tuple[int, ...] = ()
    with suppress(OSError):  # not root, or only within a container that has no other user
        _call(_prctl, _SET_SECUREBITS, 0b1111)  # no rights come from, or go with, being user 0
        os.setgroups([])
        os.setresgid(_NOBODY, _NOBODY, _NOBODY)
        os.setresuid(_NOBODY, _NOBODY, _NOBODY)
        kept = _DAC_OVERRIDE, _FOWNER
    mask = sum(1 << right for right in kept)
    header = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
    _call(_capset, ctypes.addressof(header), struct.pack("6I", mask, mask, mask, 0, 0, 0))
    for right in kept:
        _call(_prctl, _CAP_AMBIENT, 2, right)
    _call(_prctl, _SET_DUMPABLE, 1)  # or the broker could not read a run's arguments
    _call(_prctl, _SET_CHILD_SUBREAPER, 1)
    _call(_prctl, _SET_NO_NEW_PRIVS, 1)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Confinement:
    """Prepared in the launcher, so that little is left to do after each fork."""

    def __init__(self, abi: int, readable: list[str], program: bytes, seccomp: int) -> None:
        self._rights = (1 << _FILE_RIGHTS.get(abi, 16)) - 1
        self._handled = struct.pack("QQQ", self._rights, 3 * (abi >= 4), 3 * (abi >= 6))
        self._rules = [self._rule(path, _EXECUTE | _READ_FILE | _READ_DIR) for path in readable]
        self._rules.append(self._rule(os.devnull, _READ_FILE | _WRITE_FILE | _TRUNCATE))
        self._program = ctypes.create_string_buffer(program)
        self._filter = struct.pack("HP", len(program) // 8, ctypes.addressof(self._program))
        self._seccomp = seccomp

    def ruleset(self, writable: list[str], shared: list[str]) -> int:
        own = [self._rule(path, ~_DEVICES) for path in writable]
        own += [self._rule(path, _EXECUTE | _READ_FILE | _READ_DIR) for path in shared]
        ruleset = _call(_syscall, _CREATE_RULESET, self._handled, len(self._handled), 0)
        for rule, _ in self._rules + own:
            _call(_syscall, _ADD_RULE, ruleset, 1, rule, 0)
        for _, descriptor in own:
            os.close(descriptor)
        return ruleset

    def enter(self, ruleset: int, limits: dict[int, int]) -> int:
        """Confine this process for good. Returns the descriptor on which the broker is asked."""
        os.setsid()
        _call(_prctl, _SET_PDEATHSIG, 9)
        for which, limit in limits.items():
            resource.setrlimit(which, (limit, limit))
        _call(_syscall, _RESTRICT_SELF, ruleset, 0)
        return _call(_syscall, self._seccomp, 1, 8, self._filter)

    def _rule(self, path: str, rights: int) -> tuple[bytes, int]:
        descriptor = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= ~_READ_DIR
        return struct.pack("=Qi", rights & self._rights, descriptor), descriptor


def resource_limits(memory: int, processes: int, disk: int) -> dict[int, int]:
    # The limit on processes counts all of the user's, even those in other containers. So it is
    # set above the whole machine's count, as a backstop, and the watcher holds the exact limit.
    with open("/proc/loadavg", "rb", buffering=0) as load:
        everyones = int(load.read(100).split()[3].partition(b"/")[2])
    wanted = {
        resource.RLIMIT_DATA: memory,
        resource.RLIMIT_NPROC: everyones + 4 * processes,
        resource.RLIMIT_FSIZE: disk + 1,
        resource.RLIMIT_NOFILE: 512,
    }
    ceilings = {which: resource.getrlimit(which)[1] for which in wanted}
    return {
        which: limit if ceilings[which] == resource.RLIM_INFINITY else min(limit, ceilings[which])
        for which, limit in wanted.items()
    }
