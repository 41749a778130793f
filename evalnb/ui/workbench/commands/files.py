"""The gradebook's own file, and what is downloaded from it."""

from pathlib import Path

from evalnb.export import KINDS, Document
from evalnb.export.request import safe_name
from evalnb.model.checklist import unused
from evalnb.ui.workbench.commands.registry import command, slow_command
from evalnb.ui.workbench.desk import Desk
from evalnb.ui.workbench.shapes import Json
from evalnb.ui.workbench.uploads import Parcel


def _stem(desk: Desk) -> str:
    book = desk.book
    return book.path.stem if book.path else safe_name(book.checklist.name or "Gradebook")


@command
def upload(desk: Desk, token: str, size: int, data: memoryview) -> None:
    desk.uploads.receive(token, size, data)


@command
def save(desk: Desk) -> None:
    taken = {path.stem for path in Path.cwd().glob("*.evalnb")}
    desk.book.save_as(f"{unused(_stem(desk), taken)}.evalnb")
    desk.settle()


@command
def stay(desk: Desk) -> None:
    desk.settle()


@slow_command
def download_book(desk: Desk) -> Document:
    return Document(f"{_stem(desk)}.evalnb", desk.book.download())


@slow_command
def open_book(desk: Desk, parcel: Parcel | None = None, path: str = "") -> None:
    if parcel:
        desk.book.open_upload(desk.uploads.take_one(parcel))
    else:
        desk.book.open(path)
    desk.history.clear()
    desk.settle()


@command
def export_kinds(desk: Desk) -> list[Json]:
    return [{"id": id, "title": k.title, "template": k.template} for id, k in KINDS.items()]


@slow_command
def export(
    desk: Desk,
    kind: str,
    student: str | None = None,
    parcel: Parcel | None = None,
    assignment: str = "",
) -> Document:
    template = desk.uploads.take_one(parcel) if parcel else None
    return desk.book.render(kind, student=student, template=template, assignment=assignment)
