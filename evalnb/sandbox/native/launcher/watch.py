"""Measuring a run, all its processes together, against its limits."""

import os
import stat
import time
from contextlib import suppress
from typing import Any

from . import folders

_TICK = 1 / os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_STATE, _TIMES, _THREADS, _RESIDENT = 0, slice(11, 15), 17, 21


class Watcher:
    """A run is charged for computing and for sleeping, but not for waiting its turn."""

    def __init__(self, group: int, request: dict[str, Any]) -> None:
        self._group = group
        self._request = request
        self._began = self._looked = time.monotonic()
        self._computed = self._slept = self._reaped = 0.0
        self.status: int | None = None  # of the first process, once it has ended

    def reap(self, flags: int = 0) -> None:
        with suppress(ChildProcessError):
            while (ended := os.wait4(-self._group, flags))[0]:
                self._reaped += ended[2].ru_utime + ended[2].ru_stime
                if ended[0] == self._group:
                    self.status = os.waitstatus_to_exitcode(ended[1])

    def exceeded(self) -> str | None:
        limits = self._request
        ticks = threads = pages = 0
        busy, unlinked = False, {}
        for process in self._members():
            with suppress(FileNotFoundError, ProcessLookupError):
                facts = _facts(process)
                ticks += sum(map(int, facts[_TIMES]))
                threads += int(facts[_THREADS])
                if threads > limits["processes"]:
                    return "processes"
                # Asked of each thread, since a first thread that has ended shows nothing.
                tasks = [f"{process}/task/{task}" for task in os.listdir(f"{process}/task")]
                states = [_facts(task) for task in tasks] if len(tasks) > 1 else [facts]
                busy = busy or any(state[_STATE] in b"RD" for state in states)
                pages += max(int(state[_RESIDENT]) for state in states)
                unlinked.update(_unlinked_files(tasks[-1]))
        now = time.monotonic()
        computed = max(self._computed, self._reaped + ticks * _TICK)
        if not busy:
            self._slept += max(0, now - self._looked - (computed - self._computed))
        self._looked, self._computed = now, computed
        if pages * _PAGE > limits["memory"]:
            return "memory"
        if folders.exceeds(limits["home"], limits["disk"] - sum(unlinked.values())):
            return "disk"
        if computed + self._slept > limits["seconds"]:
            return "time"
        return "patience" if now - self._began > limits["patience"] else None

    def _members(self) -> list[str]:
        members = []
        for name in filter(str.isdigit, os.listdir("/proc")):
            try:
                if os.getpgid(int(name)) == self._group:
                    members.append(f"/proc/{name}")
            except OSError:
                continue
        return members


def _facts(task: str) -> list[bytes]:
    with open(f"{task}/stat", "rb", buffering=0) as file:
        return file.read(4096).rpartition(b")")[2].split()


def _unlinked_files(task: str) -> dict[int, int]:
    """Sizes of files that are in no folder, but fill the disk while they are open."""
    sizes = {}
    with suppress(OSError):
        for descriptor in os.listdir(f"{task}/fd"):
            facts = os.stat(f"{task}/fd/{descriptor}")
            if stat.S_ISREG(facts.st_mode) and not facts.st_nlink:
                sizes[facts.st_ino] = facts.st_size
    return sizes
