"""Tells every view of a workbench what has changed. All that they show arrives this way."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

from evalnb.gradebook import Gradebook
from evalnb.model import EvalnbError
from evalnb.model.record import Record
from evalnb.ui.workbench import memory, shapes
from evalnb.ui.workbench.disguise import Disguise, aliases_of, with_aliases
from evalnb.ui.workbench.head_start import HeadStart

_LEAST_PAUSE = 0.1  # seconds in which changes are gathered
_PAUSE_PER_SECOND_SPENT = 8  # so that telling of a run takes little of its time


class Feed:
    def __init__(
        self,
        book: Gradebook,
        send: Callable[[dict[str, Any]], object],
        status: Callable[[], dict[str, Any]],
        hide_names: bool,
    ) -> None:
        self.hide_names = hide_names
        self._book, self._send, self._status = book, send, status
        self._open: dict[str, list[str]] = {}  # by view, the students that it wants in full
        self._aliases: dict[str, str] = {}
        self._ways: shapes.Ways = {}
        self._revision = book.revision
        self._remembered: object = None
        self._touched: set[str] | None = set()  # None is everything
        self._timer: threading.Timer | None = None
        self._pause = _LEAST_PAUSE
        self._noting, self._sending = threading.Lock(), threading.Lock()
        self._head_start = HeadStart(book)
        book.watch(self.touch)

    def touch(self, students: Iterable[str] | None = ()) -> None:
        """Notes a change to some students, to everything (None), or to the status alone."""
        with self._noting:
            if students is None:
                self._touched = None
            elif self._touched is not None:
                self._touched.update(students)
            if not self._timer:
                self._timer = threading.Timer(self._pause, self._flush_unasked)
                self._timer.daemon = True
                self._timer.start()

    def open(self, view: str, students: list[str]) -> None:
        before, self._open[view] = self._open.get(view, []), students
        self.touch(set(students) - set(before))

    def notice_others(self) -> None:
        """Another notebook's changes come with no word, but they raise the revision."""
        with self._sending:
            if self._book.revision != self._revision and not self._timer:
                self.touch(None)

    def disguise(self, record: Record) -> Disguise:
        alias = self._aliases.get(record.student.id, "Student")
        return Disguise(record, alias if self.hide_names else None)

    def unnamed(self, text: str) -> str:
        """A message about the class, with aliases for names while those are hidden."""
        return with_aliases(text, self._book.students) if self.hide_names else text

    def say(self, text: str, notices: Iterable[str] = (), *, error: bool = False) -> None:
        self._send({"said": {"text": text, "notices": list(notices), "error": error}})

    def flush(self) -> None:
        with self._sending:
            with self._noting:
                timer, touched = self._timer, self._touched
                self._timer, self._touched = None, set()
            if timer:
                timer.cancel()
                started = time.thread_time()
                revision = self._book.revision
                self._send({"news": self._news(touched)})
                self._revision = revision  # only now, so that news that failed is told later
                spent = time.thread_time() - started
                self._pause = min(max(_LEAST_PAUSE, spent * _PAUSE_PER_SECOND_SPENT), 1)

    def _flush_unasked(self) -> None:
        try:
            self.flush()
        except EvalnbError as error:
            self.say(str(error), error=True)

    def _news(self, touched: set[str] | None) -> dict[str, Any]:
        news = {"status": self._status()}
        if touched == set():
            return news
        snapshot = self._head_start.snapshot() if touched is None else self._book.snapshot(touched)
        if touched is None:
            self._aliases = aliases_of([record.student.id for record in snapshot.records])
            self._remember_checklist()
            news["whole"] = shapes.whole(self._book, snapshot) | {"hidden": self.hide_names}
        wanted = {id for students in list(self._open.values()) for id in students}
        shown = [(record, self.disguise(record)) for record in snapshot.records]
        return news | {
            "rows": [shapes.row(record, disguise, self._ways) for record, disguise in shown],
            "records": [shapes.record(r, d) for r, d in shown if r.student.id in wanted],
        }

    def _remember_checklist(self) -> None:
        checklist = self._book.checklist
        if not self._book.path and checklist is not self._remembered:
            memory.keep_unsaved(checklist)
            self._remembered = checklist
