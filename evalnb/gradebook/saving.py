"""Gradebook files, and what is exported from them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from evalnb import export, intake
from evalnb.export import Document
from evalnb.gradebook.checklist import Source
from evalnb.gradebook.disk import explained, write_whole
from evalnb.gradebook.running import Running
from evalnb.model import EvalnbError


class Saving(Running):
    _downloaded = 0

    def save_as(self, path: str | os.PathLike[str]) -> None:
        """Copies the gradebook to a new file, which then takes every later change."""
        target = Path(path).expanduser().absolute()
        if target.exists():
            raise EvalnbError(f"{target} already exists. Choose another name.")
        with self._idle(), self._store.reading():
            write_whole(target, self._store.to_bytes())
            self._open(target)
        self._changed()

    def download(self) -> bytes:
        """The whole gradebook as the bytes of its file, to keep elsewhere."""
        with self._store.reading():
            data, self._downloaded = self._store.to_bytes(), self.revision
        self._changed(())
        return data

    @property
    def changed_since_download(self) -> bool:
        return self.revision != self._downloaded

    def open(self, path: str | os.PathLike[str]) -> None:
        """Turns this object, and its workbench, to another gradebook file."""
        target = Path(path).expanduser().absolute()
        if self.path is None and self.changed_since_download and self.students:
            raise EvalnbError("Save or download this gradebook first: it has no file.")
        if not target.is_file() or not target.stat().st_size:
            raise EvalnbError(f"{target.name} is missing or empty.")
        with self._idle():
            self._open(target)
        self._downloaded = 0
        self._changed()

    def open_upload(self, upload: intake.Upload) -> None:
        """Turns to a downloaded gradebook, kept as a new file beside the present one."""
        folder, stem = self.path.parent if self.path else Path.cwd(), Path(upload.name).stem
        names = (f"{stem}-{n}.evalnb" if n > 1 else f"{stem}.evalnb" for n in count(1))
        target = next(folder / name for name in names if not (folder / name).exists())
        write_whole(target, upload.data)
        try:
            self.open(target)
        finally:
            if self.path != target:
                target.unlink()
        self._downloaded = self.revision
        self._changed(())

    @contextmanager
    def _idle(self) -> Iterator[None]:
        if not self._one_run.acquire(blocking=False):
            raise EvalnbError("Wait for the run to finish, or cancel it, first.")
        try:
            yield
        finally:
            self._one_run.release()

    def close(self) -> None:
        self._store.close()

    def render(
        self,
        kind: str,
        *,
        student: str | None = None,
        template: Source | None = None,
        assignment: str = "",
        folder: Path | None = None,
    ) -> Document:
        """One of `export.KINDS`, for the class or one `student`, to lie in `folder`.

        `template` is the LMS's own sheet to fill in, and `assignment` the title of a column in it.
        """
        sheet, doubts = None, []
        if template is not None:
            if not isinstance(template, intake.Upload):
                with explained(path := Path(template).expanduser(), "read"):
                    template = intake.Upload(path.name, path.read_bytes())
            sheet = intake.read_table(template.name, template.data)
            doubts = intake.encoding_notices(template.name, template.data)
        snapshot = self.snapshot(None if student is None else self._ids(student))
        if kind == "report" and student is not None:
            kind = "student-report"
        book = os.path.relpath(self.path, folder or self.path.parent) if self.path else ""
        made = export.render(kind, export.Request(snapshot, self.notices, book, sheet, assignment))
        return replace(made, notices=(*doubts, *made.notices))

    def export(
        self,
        path: str | os.PathLike[str],
        kind: str | None = None,
        *,
        student: str | None = None,
        template: Source | None = None,
        assignment: str = "",
    ) -> list[str]:
        """Writes what the file's ending stands for, or another `kind`. Returns what it left out."""
        target = Path(path).expanduser()
        if self.path and target.resolve() == self.path.resolve():
            raise EvalnbError(f"{target} is the gradebook itself. Choose another name.")
        document = self.render(
            kind or export.kind_of(target.suffix),
            student=student,
            template=template,
            assignment=assignment,
            folder=target.parent,
        )
        write_whole(target, document.data)
        return list(document.notices)
