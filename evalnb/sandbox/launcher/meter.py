"""Holding a run to its limits, from what Linux tells of its threads. Both back ends use this."""

import time

_TICK = 0.01
_STATE, _TIMES, _RESIDENT = 0, slice(11, 15), 21

Facts = list[bytes]


def facts_in(stat: bytes) -> Facts:
    """The fields of a `stat` file in /proc that follow the name, which a program can choose."""
    return stat.rpartition(b")")[2].split()


class Meter:
    """A run is charged for computing and for sleeping, but not for waiting its turn."""

    def __init__(self, seconds: float, patience: float, memory: int, page: int) -> None:
        self._seconds, self._patience, self._pages = seconds, patience, memory // page
        self._began = self._looked = time.monotonic()
        self._computed = self._slept = 0.0

    def exceeded(self, processes: list[list[Facts]], reaped: float = 0) -> str | None:
        """Each process is its own facts, then its threads': once its first thread has ended, only
        the others tell of its memory. `reaped` is the time of processes that are gone."""
        ticks = sum(int(count) for process in processes for count in process[0][_TIMES])
        pages = sum(max(int(facts[_RESIDENT]) for facts in process) for process in processes)
        busy = any(facts[_STATE] in b"RD" for process in processes for facts in process)
        now, computed = time.monotonic(), max(self._computed, reaped + ticks * _TICK)
        if processes and not busy:  # with none, an engine is still starting or ending it
            self._slept += max(0, now - self._looked - (computed - self._computed))
        self._looked, self._computed = now, computed
        if pages > self._pages:
            return "memory"
        if computed + self._slept > self._seconds:
            return "time"
        return "patience" if now - self._began > self._patience else None
