"""Undo and redo, shared by all views of a workbench."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from evalnb.model import EvalnbError

DEPTH = 200

Reverse = Callable[[], "Reverse"]  # takes a step back, and returns what takes that back in turn


@dataclass(frozen=True)
class Step:
    what: str  # "the note"
    reverse: Reverse
    student: str = ""  # where to look afterwards
    item: str = ""
    typing: str = ""  # saves made during one spell of typing share this, and are one step


class History:
    def __init__(self) -> None:
        self._done: deque[Step] = deque(maxlen=DEPTH)
        self._undone: deque[Step] = deque()
        self._changes = 0

    def add(self, step: Step) -> None:
        if not (step.typing and self._done and self._done[-1].typing == step.typing):
            self._done.append(step)
        self._undone.clear()
        self._changes += 1

    def travel(self, *, back: bool) -> Step:
        source, target = (self._done, self._undone) if back else (self._undone, self._done)
        if not source:
            raise EvalnbError(f"There is nothing to {'undo' if back else 'redo'}.")
        self._changes += 1
        step = source.pop()
        target.append(replace(step, reverse=step.reverse(), typing=""))
        return step

    def clear(self) -> None:
        self._done.clear()
        self._undone.clear()

    def summary(self) -> dict[str, Any]:
        return {"undo": bool(self._done), "redo": bool(self._undone), "changes": self._changes}


def toggle(back: Callable[[], object], forward: Callable[[], object]) -> Reverse:
    def reverse() -> Reverse:
        back()
        return toggle(forward, back)

    return reverse
