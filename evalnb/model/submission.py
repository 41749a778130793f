"""Who is in the class, and what they handed in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from evalnb.model.files import Files


@dataclass(frozen=True, slots=True)
class Student:
    id: str  # unique in a gradebook, and never changed
    name: str
    email: str = ""
    accounts: Mapping[str, str] = field(default_factory=dict)  # such as {"canvas": "4101"}


@dataclass(frozen=True, slots=True)
class Submission:
    """One attempt by one student."""

    student: Student
    files: Files = field(default_factory=dict)
    link: str = ""  # an https address that evalnb built from an id, safe to show and to fetch again
    title: str = ""
    problem: str = ""  # why it could not be loaded, and what to ask the student for
    source: str = ""  # the entry it came from, as the teacher would know it
    submitted: str = ""  # ISO 8601, where the source tells
    late: bool = False


@dataclass(frozen=True, slots=True)
class Unmatched:
    """An entry of a download that names no student. The teacher assigns or dismisses it."""

    source: str
    reason: str
    files: Files = field(default_factory=dict)
    link: str = ""


@dataclass(frozen=True, slots=True)
class Delivery:
    """Everything that some sources held."""

    submissions: tuple[Submission, ...] = ()  # a student's attempts come oldest first
    roster: tuple[Student, ...] = ()  # listed, with or without work
    unmatched: tuple[Unmatched, ...] = ()
    ignored: tuple[str, ...] = ()  # known junk
    notices: tuple[str, ...] = ()
