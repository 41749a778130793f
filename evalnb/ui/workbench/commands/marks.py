"""The teacher's outcomes, points, notes and comments."""

from functools import partial
from typing import Any

from evalnb.gradebook import Gradebook
from evalnb.store import Edit
from evalnb.ui.workbench.commands.registry import command
from evalnb.ui.workbench.desk import Desk
from evalnb.ui.workbench.history import Reverse, Step

SUGGESTED_NOTES = 500


def _reverse(book: Gradebook, edits: list[Edit]) -> Reverse:
    return partial(_reverse, book, book.undo(edits))


@command
def edit(desk: Desk, student: str, item: str, typing: str = "", **changes: Any) -> None:
    edits = desk.book.edit(student, item, **changes)
    what = "the mark" if changes.keys() & {"outcome", "points"} else "the note"
    desk.history.add(Step(what, partial(_reverse, desk.book, edits), student, item, typing))


@command
def edit_group(desk: Desk, students: list[str], item: str, outcome: str, note: str) -> None:
    """The note is added to those that the students have."""
    book, edits = desk.book, []
    if outcome:
        edits += book.edit(students, item, outcome=outcome)
    if note := note.strip():
        lacking = [
            record.student.id
            for record in book.snapshot(students).records
            for cell in record.cells
            if cell.item == item and note not in cell.note
        ]
        edits += book.edit(lacking, item, note=note, seen_note="")
    desk.history.add(Step("the group's marks", partial(_reverse, book, edits), students[0], item))


@command
def comment(desk: Desk, student: str, text: str, seen: str, typing: str = "") -> None:
    edits = desk.book.comment(student, text, seen=seen)
    desk.history.add(Step("the comment", partial(_reverse, desk.book, edits), student, "", typing))


def _set_line_comment(book: Gradebook, student: str, file: str, line: int, text: str) -> Reverse:
    """The workbench keeps one comment to a line, so saving it twice does no harm."""
    comments = book.record(student).line_comments
    old = next((c for c in comments if (c.file, c.line, c.outdated) == (file, line, False)), None)
    if old:
        book.reword_line_comment(student, old.id, text)
    elif text:
        book.comment_on_line(student, file, line, text)
    return partial(_set_line_comment, book, student, file, line, old.text if old else "")


@command
def comment_on_line(
    desk: Desk, student: str, file: str, line: int, text: str, typing: str = ""
) -> None:
    reverse = _set_line_comment(desk.book, student, file, line, text)
    desk.history.add(Step("the line comment", reverse, student, "", typing))


@command
def reword_line_comment(desk: Desk, student: str, comment: int, text: str) -> None:
    desk.book.reword_line_comment(student, comment, text)


@command
def earlier_notes(desk: Desk) -> list[str]:
    return desk.book.earlier_notes()[:SUGGESTED_NOTES]
