"""The class: adding work, and looking at it."""

from functools import partial

from evalnb import subjects
from evalnb.gradebook.enrolling import Added
from evalnb.ui.workbench import shapes
from evalnb.ui.workbench.commands.registry import command, slow_command
from evalnb.ui.workbench.desk import Desk
from evalnb.ui.workbench.history import Step, toggle
from evalnb.ui.workbench.shapes import Json
from evalnb.ui.workbench.uploads import Parcel


def _told(desk: Desk, added: Added) -> Json:
    desk.runner.catch_up()
    text, *notices = desk.feed.unnamed(repr(added)).splitlines()
    return {"text": text, "notices": notices, "students": added.students}


@slow_command
def add_work(
    desk: Desk, parcel: Parcel | None = None, text: str = "", assignment: str = ""
) -> Json:
    sources = desk.uploads.take(parcel) if parcel else [text.strip()]
    return _told(desk, desk.book.add(*sources, assignment=assignment.strip()))


@slow_command
def fetch_again(desk: Desk, student: str | None = None) -> Json:
    return _told(desk, desk.book.fetch_again(student))


@slow_command
def assign(desk: Desk, entry: int, student: str, replacing: bool) -> None:
    desk.book.assign(entry, student, replacing=replacing)
    desk.runner.catch_up()


@command
def dismiss(desk: Desk, entry: int) -> None:
    desk.book.dismiss(entry)


@command
def attempts(desk: Desk, student: str) -> list[Json]:
    disguise = desk.feed.disguise(desk.book.record(student))
    return [
        {"id": attempt.id, "graded": attempt.graded, **shapes.work(attempt.submission, disguise)}
        for attempt in desk.book.attempts(student)
    ]


@command
def use_attempt(desk: Desk, attempt: int) -> None:
    desk.book.use_attempt(attempt)
    desk.runner.catch_up()


@command
def rename_student(desk: Desk, student: str, name: str) -> None:
    desk.book.rename_student(student, name)


@command
def remove_student(desk: Desk, student: str) -> None:
    book = desk.book
    book.remove_student(student)
    reverse = toggle(partial(book.restore_student, student), partial(book.remove_student, student))
    desk.history.add(Step("removing the student", reverse, student))


@slow_command
def draw(desk: Desk, student: str, item: str = "", attempt: int | None = None) -> list[Json]:
    """The graded work with one result's evidence marked, or else an earlier attempt."""
    record = desk.book.record(student)
    work = record.submission
    if attempt is not None:
        [work] = [one.submission for one in desk.book.attempts(student) if one.id == attempt]
    files = work.files if work else {}
    evidence = next((cell.result.evidence for cell in record.cells if cell.item == item), ())
    views = map(desk.feed.disguise(record).view, subjects.draw(files, evidence))
    return [{"title": view.title, "html": view.html} for view in views]
