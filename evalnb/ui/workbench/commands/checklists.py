"""Choosing and composing a checklist."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from evalnb import subjects
from evalnb.export import Document
from evalnb.export.request import safe_name
from evalnb.gradebook import Checklist
from evalnb.model import EvalnbError
from evalnb.ui.workbench import memory, shapes
from evalnb.ui.workbench.commands.registry import command, slow_command
from evalnb.ui.workbench.desk import Desk
from evalnb.ui.workbench.history import Step, toggle
from evalnb.ui.workbench.shapes import Json
from evalnb.ui.workbench.uploads import Parcel


@contextmanager
def _changing(desk: Desk, what: str, *, replacing: bool = False) -> Iterator[None]:
    """Makes a change undoable, keeps it among the recent checklists, and auto-runs."""
    before = desk.book.checklist
    yield
    after = desk.book.checklist
    if after == before:
        return

    def swap(old: Checklist, new: Checklist) -> None:
        if desk.book.checklist != old:
            raise EvalnbError(
                "The checklist was changed elsewhere since, so that cannot be undone."
            )
        desk.book.checklist = new
        memory.add_recent(new, instead_of=None if replacing else old)

    if replacing:
        memory.add_recent(before)
    memory.add_recent(after, instead_of=None if replacing else before)
    desk.history.add(Step(what, toggle(partial(swap, after, before), partial(swap, before, after))))
    desk.runner.catch_up()


def _replace(desk: Desk, checklist: Checklist) -> None:
    with _changing(desk, "replacing the checklist", replacing=True):
        desk.book.checklist = checklist


@slow_command
def welcome(desk: Desk) -> Json:
    ready = [
        {"id": id, "name": one.name, "description": one.description, "criteria": len(one.items)}
        for id, one in Checklist.ready_made().items()
    ]
    folder = desk.book.path.parent if desk.book.path else Path.cwd()
    books: list[Json] = [
        {"path": str(path), "name": path.name, "used": path.stat().st_mtime}
        for path in folder.glob("*.evalnb")
        if path != desk.book.path and path.is_file()
    ]
    books.sort(key=lambda book: book["used"], reverse=True)
    return {"ready": ready, "recent": memory.recent(), "books": books}


@command
def new_checklist(desk: Desk) -> None:
    _replace(desk, Checklist("My checklist"))


@command
def use_ready_made(desk: Desk, id: str) -> None:
    _replace(desk, Checklist.ready_made()[id])


@command
def use_recent(desk: Desk, id: str) -> None:
    _replace(desk, Checklist.load(memory.recent_path(id)))


@slow_command
def import_checklist(desk: Desk, parcel: Parcel | None = None, path: str = "") -> None:
    _replace(desk, Checklist.load(desk.uploads.take_one(parcel) if parcel else path.strip()))


@slow_command
def add_files(desk: Desk, parcel: Parcel) -> None:
    added = desk.uploads.take_files(parcel)
    with _changing(desk, "adding the files"):
        checklist = desk.book.checklist
        desk.book.checklist = replace(checklist, files={**checklist.files, **added})


@command
def remove_file(desk: Desk, name: str) -> None:
    with _changing(desk, "removing the file"):
        checklist = desk.book.checklist
        files = {
            path: data for path, data in checklist.files.items() if shapes.top_of(path) != name
        }
        desk.book.checklist = replace(checklist, files=files)


@slow_command
def draft_checklist(
    desk: Desk, examples: list[str], parcel: Parcel | None = None, link: str = ""
) -> None:
    solution = desk.uploads.take_one(parcel) if parcel else link.strip()
    _replace(desk, Checklist.from_solution(solution, examples, "" if parcel else "My checklist"))


@command
def export_checklist(desk: Desk, makecode: bool = False) -> Document:
    checklist = desk.book.checklist
    text, left_out = checklist.to_makecode() if makecode else (checklist.to_json(), [])
    notices = tuple(f"Left out, as MakeCode cannot hold it: {sentence}" for sentence in left_out)
    return Document(f"{safe_name(checklist.name or 'Checklist')}.json", text.encode(), notices)


@slow_command
def catalog(desk: Desk) -> list[Json]:
    return [shapes.criterion(known) for known in subjects.catalog() if not known.hidden]


@slow_command
def palette(desk: Desk) -> list[Json]:
    from evalnb.subjects.makecode import palette

    return palette.palette()


@command
def rename_checklist(desk: Desk, name: str) -> None:
    with _changing(desk, "renaming the checklist"):
        desk.book.rename_checklist(name.strip())


@command
def add_criterion(desk: Desk, use: str) -> str:
    with _changing(desk, "adding the criterion"):
        return desk.book.add_criterion(use)


@command
def change_criterion(desk: Desk, item: str, key: str, value: object) -> None:
    with _changing(desk, "the change to the criterion"):
        desk.book.change_criterion(item, **{key: value})


@command
def move_criterion(desk: Desk, item: str, position: int) -> None:
    with _changing(desk, "moving the criterion"):
        desk.book.move_criterion(item, position)


@command
def remove_criterion(desk: Desk, item: str) -> None:
    with _changing(desk, "removing the criterion"):
        desk.book.remove_criterion(item)
