"""What a criterion is given: one student's files, for the length of their turn."""

import threading
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from typing import Self, TypeVar, cast

from evalnb.model.checklist import Item
from evalnb.model.errors import EvalnbError
from evalnb.model.files import Files, text_of
from evalnb.model.submission import Student

T = TypeVar("T")


class Work(ExitStack):
    """Folders and processes entered on it (`enter_context`) are closed when the turn ends."""

    def __init__(
        self,
        files: Files,
        *,
        student: Student | None = None,
        teacher_files: Files | None = None,
        pending: tuple[Item, ...] = (),
        stop: threading.Event | None = None,
    ) -> None:
        super().__init__()
        self.files = files
        self.student = student or Student("", "")
        self.teacher_files = teacher_files or {}
        self.pending = pending  # all that this turn will check, for criteria that batch
        self.stop = stop or threading.Event()  # set on Cancel; the turn's results are then dropped
        self._made: dict[Hashable, object] = {}

    def text(self, path: str) -> str:
        return text_of(self.files[path])

    def once(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """`make(self, *arguments)`, or its refusal, shared by all criteria: one build."""
        key = (make, arguments)
        if key not in self._made:
            try:
                self._made[key] = make(self, *arguments)
            except EvalnbError as refusal:
                self._made[key] = refusal
        made = self._made[key]
        if isinstance(made, EvalnbError):
            raise made
        return cast(T, made)

    @classmethod
    def read(cls, work: Self) -> Self:
        return work
