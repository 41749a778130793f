"""The gradebook as it is read: the machine's results with the teacher's edits laid over them."""

from dataclasses import dataclass
from typing import NamedTuple

from evalnb.model.checklist import Checklist, Item
from evalnb.model.result import Outcome, Result
from evalnb.model.submission import Student, Submission


@dataclass(frozen=True, slots=True)
class Column:
    item: Item
    sentence: str
    fault: str  # why it cannot run, such as an empty blank
    basis: str  # changes with the criterion and its blanks
    files: str  # changes with the teacher's files, which a result depends on and a mark does not

    def result_basis(self, cell_basis: str) -> str:
        return f"{cell_basis}:{self.files}"


class Checked(NamedTuple):
    """A result, with what it depends on."""

    student: str
    item: str
    basis: str
    tools: str
    result: Result


class Cell(NamedTuple):
    item: str
    result: Result  # the machine's, with the teacher's wording of an AI answer
    outcome: Outcome  # the one that counts
    points: float | None  # None is blank, never zero
    max_points: float | None  # None where the total leaves it out
    note: str
    overridden: bool
    needs_review: Outcome | None  # an override made before the work or the criterion changed
    basis: str  # of the work and the column
    tools: str  # of the code that gave the result; empty if there is none


@dataclass(frozen=True, slots=True)
class LineComment:
    id: int
    file: str
    line: int
    text: str
    quote: str  # the line as it read when the comment was made
    outdated: bool = False


@dataclass(frozen=True, slots=True)
class Record:
    student: Student
    label: str  # the name, made unique in the class
    submission: Submission | None  # None if nothing was handed in; its files load on use
    attempts: int
    cells: tuple[Cell, ...]  # one for each column
    comment: str
    line_comments: tuple[LineComment, ...]

    @property
    def points(self) -> float:
        return round(sum(cell.points or 0 for cell in self.cells), 6)

    @property
    def max_points(self) -> float:
        return round(sum(cell.max_points or 0 for cell in self.cells), 6)

    @property
    def incomplete(self) -> bool:
        return any(cell.max_points and cell.points is None for cell in self.cells)

    @property
    def total(self) -> float | None:
        """The grade to hand on: blank while any points are undecided, or none are at stake."""
        return None if self.incomplete or not self.max_points else self.points


@dataclass(frozen=True, slots=True)
class Snapshot:
    checklist: Checklist
    columns: tuple[Column, ...]
    records: tuple[Record, ...]
