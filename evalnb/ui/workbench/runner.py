"""Runs in the background, one after another."""

import threading
from typing import Literal

from evalnb.gradebook import Gradebook
from evalnb.gradebook.running import Ran
from evalnb.model import EvalnbError
from evalnb.ui.workbench.feed import Feed

Scope = Literal["not started", "stale", "all"]


class Runner:
    def __init__(self, book: Gradebook, feed: Feed, automatic: bool) -> None:
        self.automatic = automatic
        self.progress: tuple[int, int] | None = None  # checks done, and their number
        self._book, self._feed = book, feed
        self._waiting: list[Scope] = []
        self._stop = threading.Event()
        self._lock = threading.Lock()

    def start(self, scope: Scope) -> None:
        with self._lock:
            if scope not in self._waiting:
                self._waiting.append(scope)
            if self.progress is None:
                self._report(0, 0)
                threading.Thread(target=self._work, daemon=True).start()

    def catch_up(self) -> None:
        """Auto-run: whatever has gone back to "Not started" runs, and nothing else."""
        if self.automatic:
            self.start("not started")

    def cancel(self) -> None:
        with self._lock:
            self._waiting.clear()
            self._stop.set()

    def _report(self, done: int, total: int) -> None:
        self.progress = (done, total)
        self._feed.touch()

    def _work(self) -> None:
        while scope := self._next():
            try:
                ran = self._run(scope)
            except Exception as error:
                cause = error if isinstance(error, EvalnbError) else repr(error)
                self._feed.say(f"The run stopped. {cause}", error=True)
            else:
                if ran and (scope != "not started" or ran.cancelled):
                    self._feed.flush()
                    self._feed.say(_summary(ran))
        self._feed.flush()

    def _next(self) -> Scope | None:
        with self._lock:
            self._stop = threading.Event()
            if self._waiting:
                return self._waiting.pop(0)
            self.progress = None
            self._feed.touch()
            return None

    def _run(self, scope: Scope) -> Ran | None:
        students = items = None
        if scope == "not started":
            snapshot = self._book.snapshot()
            unchecked = [
                (record.student.id, cell.item)
                for record in snapshot.records
                for cell, column in zip(record.cells, snapshot.columns, strict=True)
                if record.submission and not cell.tools and not column.fault
            ]
            if not unchecked:
                return None
            students, items = map(set, zip(*unchecked, strict=True))
        again = scope == "all"
        return self._book.run(students, items, again=again, progress=self._report, stop=self._stop)


def _summary(ran: Ran) -> str:
    checks = f"{ran.checked:,} check{'s' * (ran.checked != 1)}"
    if ran.cancelled:
        return f"Cancelled after {checks}. Run goes on from there."
    if not ran.checked:
        return "Nothing new to check."
    failed = f" “Could not check”: {ran.could_not_check:,}." if ran.could_not_check else ""
    return f"Ran {checks}.{failed}"
