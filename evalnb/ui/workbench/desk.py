"""What commands work with: the gradebook, and all that a workbench keeps beside it."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from evalnb.gradebook import Gradebook
from evalnb.model import EvalnbError
from evalnb.subjects.ai.settings import endpoint
from evalnb.ui.workbench import memory
from evalnb.ui.workbench.feed import Feed
from evalnb.ui.workbench.history import History
from evalnb.ui.workbench.runner import Runner
from evalnb.ui.workbench.uploads import Uploads


class Desk:
    def __init__(
        self,
        book: Gradebook,
        send: Callable[[dict[str, Any]], object],
        *,
        auto_run: bool,
        hide_names: bool,
    ) -> None:
        self.book = book
        self._opened = book.path
        self._sequel = memory.sequel(book.path)
        self.restored = self._restore_checklist()
        self.history = History()
        self.uploads = Uploads()
        self.feed = Feed(book, send, self._status, hide_names)
        self.runner = Runner(book, self.feed, auto_run)

    def set_switches(self, *, auto_run: bool, hide_names: bool) -> None:
        if hide_names != self.feed.hide_names:
            self.feed.hide_names = hide_names
            self.feed.touch(None)
        if auto_run != self.runner.automatic:
            self.runner.automatic = auto_run
            self.runner.catch_up()

    def settle(self) -> None:
        """Notes which file is in use: after a restart, the cell opens the one that it names."""
        memory.set_sequel(self._opened, self.book.path)
        self._sequel = None
        self.feed.touch()

    def _restore_checklist(self) -> bool:
        if self.book.path or self.book.checklist.items or not (kept := memory.unsaved()):
            return False
        with suppress(EvalnbError):  # it uses a criterion that this kernel has not defined
            self.book.checklist = kept
        return bool(self.book.checklist.items)

    def _status(self) -> dict[str, Any]:
        path = self.book.path
        return {
            "file": path and path.name,
            # The browser keeps unsaved typing under this name.
            "key": str(path or memory.notebook()),
            "sequel": self._sequel and {"path": str(self._sequel), "name": self._sequel.name},
            "undownloaded": self.book.changed_since_download,
            "binder": any(name.startswith("BINDER_") for name in os.environ),
            "run": self.runner.progress,
            "history": self.history.summary(),
            "ai": _ai(),
        }


def _ai() -> dict[str, str] | None:
    try:
        chosen = endpoint()
    except EvalnbError:  # set wrongly in the environment, which each Ask AI result explains
        return None
    return {"url": chosen.url, "host": chosen.host, "model": chosen.model} if chosen else None
