"""Hidden names. What gives a student away is replaced here, before it is sent to be shown."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from evalnb.model import Student, View
from evalnb.model.files import fingerprint
from evalnb.model.record import Record

_LINK = r"https?://[^\s\0]*[^\s\0.,)]"
_SHOWN = re.compile(r'((?<=>)[^<]+|(?:(?<= alt=")|(?<= title=")|(?<= aria-label="))[^"]+)')


def aliases_of(ids: Sequence[str]) -> dict[str, str]:
    """Numbered in an order that has nothing to do with the alphabet."""
    return {id: f"Student {n}" for n, id in enumerate(sorted(ids, key=fingerprint), 1)}


def with_aliases(text: str, students: Sequence[Student]) -> str:
    aliases = aliases_of([student.id for student in students])
    named = {s.name: aliases[s.id] for s in students if s.name and s.name in text}
    return re.sub(_any_of(named), lambda found: named[found[0]], text) if named else text


def _any_of(texts: Iterable[str]) -> str:
    longest_first = sorted(texts, key=len, reverse=True)
    return "|".join(rf"(?<!\w){re.escape(text)}(?!\w)" for text in longest_first)


class Disguise:
    """With no alias it changes nothing."""

    def __init__(self, record: Record, alias: str | None) -> None:
        self._record = record
        self.hidden = alias is not None
        self.name = alias or record.label

    def text(self, text: str) -> str:
        if not self.hidden or not text:
            return text
        from evalnb.subjects.ai.anonymity import without

        text = self._places.sub(lambda found: self._paths.get(found[0], "(hidden)"), text)
        return without(self._record.student, text)

    def view(self, view: View) -> View:
        if not self.hidden:
            return view
        parts = _SHOWN.split(view.html.replace("\0", ""))  # markup and shown text, by turns
        shown = self.text("\0".join(map(html.unescape, parts[1::2])))
        parts[1::2] = map(html.escape, shown.split("\0") if len(parts) > 1 else [])
        # After a colon comes the name of a project or its folder.
        title = self._paths.get(view.title) or self.text(view.title.partition(": ")[0])
        return View(title, "".join(parts))

    @cached_property
    def _paths(self) -> dict[str, str]:
        work = self._record.submission
        paths = {}
        for number, whole in enumerate(work.files if work else (), 1):
            path = PurePosixPath(whole)
            plain = path.name if path.stem == "main" else f"file{number}{path.suffix}"
            paths[whole] = plain
            if path.suffix:
                paths.setdefault(path.name, plain)
        return paths

    @cached_property
    def _places(self) -> re.Pattern[str]:
        """Links, the student's files, and the entry that they came from."""
        work = self._record.submission
        known = filter(None, [*self._paths, work.source if work else ""])
        return re.compile(f"{_LINK}|{_any_of(known)}".rstrip("|"))
