"""What a source says about one attempt, before its files are read or its student is known."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from evalnb.intake.tree import Entry, File
from evalnb.model import EvalnbError, Files, Student

ASK_AGAIN = "Ask the student to hand in just the work, as plain files or an ordinary zip."


@dataclass(slots=True, eq=False)
class Handin:
    """With no files and no text, it is a line of a roster."""

    student: Student  # its id only tells apart the people within one source
    source: str
    files: list[tuple[str, File]] = field(default_factory=list)
    text: str = ""  # typed by the student; it may hold a link
    answers: dict[str, str] = field(default_factory=dict)
    submitted: str = ""
    late: bool = False
    titled: bool = False  # named after the work, so another child's may have the same name
    stray: str = ""  # why it belongs to no student
    problem: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.text or self.answers or self.problem)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        """An unreadable file costs only its own student."""
        try:
            yield
        except EvalnbError as fault:
            self.problem = f"{fault} {ASK_AGAIN}"


@dataclass
class Context:
    """What the teacher has told us, and what there is to tell the teacher."""

    knows: Callable[[str], bool]  # whether a student in the class has this name
    expected_names: Collection[str] = ()
    assignment: str = ""
    teacher_files: Files = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @cached_property
    def expected_stems(self) -> set[str]:
        return {PurePosixPath(name).stem.casefold() for name in self.expected_names}


def files_of(entry: Entry, name: str = "") -> list[tuple[str, File]]:
    """A folder's files, or a lone file under `name`, if a download put a prefix before its own."""
    return [(name or entry.name, entry)] if isinstance(entry, File) else list(entry.walk())


def stray(entry: Entry, reason: str) -> Handin:
    return Handin(Student(entry.source, ""), entry.source, files_of(entry), stray=reason)
