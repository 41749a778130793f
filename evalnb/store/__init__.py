"""The gradebook's one SQLite file."""

from pathlib import Path
from typing import TypeVar

from evalnb.model.packing import pack, unpack
from evalnb.store.database import Database
from evalnb.store.marks import Edit, Marks
from evalnb.store.people import Attempt, People, graded_of, work_digest

__all__ = ["Attempt", "Edit", "Store", "graded_of", "work_digest"]

T = TypeVar("T")


class Store(Database):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self.people = People(self)
        self.marks = Marks(self)

    @property
    def revision(self) -> int:
        """Rises with every change, by any process."""
        with self.reading() as sql:
            return int(
                sql.execute("SELECT value FROM settings WHERE name='revision'").fetchone()[0]
            )

    def get(self, name: str, kind: type[T], default: T) -> T:
        with self.reading() as sql:
            row = sql.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return unpack(row[0], kind) if row else default

    def put(self, name: str, value: object) -> None:
        with self.writing() as sql:
            sql.execute(
                "INSERT INTO settings VALUES (?1, ?2)"
                " ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2",
                (name, pack(value)),
            )
