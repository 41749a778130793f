"""Keeping a view up to date, running, undoing, and setting up Ask AI."""

from evalnb.subjects.ai import settings
from evalnb.ui.workbench.commands.registry import command
from evalnb.ui.workbench.desk import Desk
from evalnb.ui.workbench.shapes import Json


@command
def greet(desk: Desk) -> Json:
    desk.feed.touch(None)
    restored, desk.restored = desk.restored, False
    return {"restored": restored}


@command
def look(desk: Desk) -> None:
    """Like any command, it brings news of what other notebooks have changed."""
    desk.feed.touch()


@command
def open_students(desk: Desk, view: str, students: list[str]) -> None:
    desk.feed.open(view, students)


@command
def run(desk: Desk, again: bool = False) -> None:
    desk.runner.start("all" if again else "stale")


@command
def cancel(desk: Desk) -> None:
    desk.runner.cancel()


@command
def undo(desk: Desk, back: bool = True) -> Json:
    step = desk.history.travel(back=back)
    if not step.student:
        desk.runner.catch_up()
    return {"what": step.what, "student": step.student, "item": step.item}


@command
def use_ai(desk: Desk, url: str, model: str = "", key: str = "") -> None:
    settings.use_ai(url, model, key or None)
    desk.feed.touch()
