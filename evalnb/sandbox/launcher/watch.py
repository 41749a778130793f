"""Watching all the processes of a run, and its folder."""

import os
import stat
from contextlib import suppress
from typing import Any

from . import folders
from .meter import Facts, Meter, facts_in


class Watcher:
    def __init__(self, group: int, request: dict[str, Any]) -> None:
        self._group = group
        self._request = request
        limits = request["seconds"], request["patience"], request["memory"]
        self._meter = Meter(*limits, os.sysconf("SC_PAGE_SIZE"))
        self._reaped = 0.0
        self.status: int | None = None  # of the first process, once it has ended

    def reap(self, flags: int = 0) -> None:
        with suppress(ChildProcessError):
            while (ended := os.wait4(-self._group, flags))[0]:
                self._reaped += ended[2].ru_utime + ended[2].ru_stime
                if ended[0] == self._group:
                    self.status = os.waitstatus_to_exitcode(ended[1])

    def exceeded(self) -> str | None:
        processes, threads, unlinked = [], 0, {}
        for process in self._members():
            with suppress(FileNotFoundError, ProcessLookupError):
                tasks = [f"{process}/task/{task}" for task in os.listdir(f"{process}/task")]
                if (threads := threads + len(tasks)) > self._request["processes"]:
                    return "processes"
                if facts := _facts([process, *tasks]):
                    processes.append(facts)
                for task in tasks[-1:]:
                    unlinked.update(_unlinked_files(task))
        if folders.exceeds(self._request["home"], self._request["disk"] - sum(unlinked.values())):
            return "disk"
        return self._meter.exceeded(processes, self._reaped)

    def _members(self) -> list[str]:
        members = []
        for name in filter(str.isdigit, os.listdir("/proc")):
            try:
                if os.getpgid(int(name)) == self._group:
                    members.append(f"/proc/{name}")
            except OSError:
                continue
        return members


def _facts(tasks: list[str]) -> list[Facts]:
    found = []
    for task in tasks:
        with suppress(FileNotFoundError, ProcessLookupError), open(f"{task}/stat", "rb", 0) as file:
            found.append(facts_in(file.read(4096)))
    return found


def _unlinked_files(task: str) -> dict[int, int]:
    """Sizes of files that are in no folder, but fill the disk while they are open."""
    sizes = {}
    with suppress(OSError):
        for descriptor in os.listdir(f"{task}/fd"):
            facts = os.stat(f"{task}/fd/{descriptor}")
            if stat.S_ISREG(facts.st_mode) and not facts.st_nlink:
                sizes[facts.st_ino] = facts.st_size
    return sizes
