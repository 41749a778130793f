"""The SQLite file: its format, its transactions, and its failures in a teacher's words."""

import json
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from evalnb.model import EvalnbError

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"evnb")
_BUSY_SECONDS = 30

_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value);
CREATE TABLE students (
    id TEXT PRIMARY KEY, details BLOB NOT NULL, attempt INTEGER, removed INTEGER NOT NULL DEFAULT 0,
    renamed TEXT NOT NULL DEFAULT '');
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, digest TEXT NOT NULL, details BLOB NOT NULL);
CREATE INDEX attempts_by_student ON attempts (student);
CREATE TABLE files (
    digest TEXT NOT NULL, path TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (digest, path));
CREATE TABLE unmatched (
    id INTEGER PRIMARY KEY, digest TEXT NOT NULL, details BLOB NOT NULL,
    settled INTEGER NOT NULL DEFAULT 0, UNIQUE (digest, details));
CREATE TABLE results (
    student TEXT, item TEXT, basis TEXT NOT NULL, tools TEXT NOT NULL, result BLOB NOT NULL,
    PRIMARY KEY (student, item));
CREATE TABLE edits (
    student TEXT, item TEXT, field TEXT, value TEXT NOT NULL, basis TEXT NOT NULL,
    PRIMARY KEY (student, item, field));
CREATE TABLE line_comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, student TEXT NOT NULL, digest TEXT NOT NULL,
    file TEXT NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL, quote TEXT NOT NULL);
INSERT INTO settings VALUES ('revision', 0)
"""

_READ_ONLY = "cannot be written: it or its folder is read-only, or it was moved. Save a copy"
_DAMAGED = "is damaged. Restore it from a backup or an earlier download"
_CAUSES = {
    sqlite3.SQLITE_FULL: "could not be saved: the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "could not be read or saved: the disk is full, over quota or failing",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened or written: its folder is missing or read-only",
    sqlite3.SQLITE_BUSY: "is kept busy by another notebook or program. Try again",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: "is not a gradebook, or is damaged",
}


class Database:
    """Safe to share between threads. The journal is SQLite's default: WAL does not work on NFS."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(
                path or ":memory:", _BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._open()
        except EvalnbError:
            self.close()
            raise

    def _open(self) -> None:
        with self.reading() as sql:
            new = not sql.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
        if new:
            with self._transaction("BEGIN IMMEDIATE") as sql:
                if not sql.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                    for statement in _SCHEMA.split(";"):
                        sql.execute(statement)
                    sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    sql.execute(f"PRAGMA user_version = {FORMAT}")
        with self.reading() as sql:
            if sql.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise self.error("is not a gradebook")
            if sql.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise self.error("was saved by a newer evalnb. Upgrade evalnb to open it")
            if sql.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise self.error(_DAMAGED)

    def error(self, cause: str = _DAMAGED) -> EvalnbError:
        return EvalnbError(f"{self.path or 'The gradebook'} {cause}. Nothing was changed.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise self.error(_CAUSES.get(code, f"could not be used ({error})")) from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            try:
                self._connection.execute(begin)
                yield self._connection
                self._connection.commit()
            finally:
                self._connection.rollback()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when it ends. Reads and writes inside it join it."""
        with self._lock:
            if self._connection.in_transaction:
                yield self._connection
                return
            with self._transaction("BEGIN IMMEDIATE") as sql:
                before = sql.total_changes
                yield sql
                if sql.total_changes != before:
                    sql.execute("UPDATE settings SET value = value + 1 WHERE name = 'revision'")

    def rows(self, query: str, students: Collection[str] | None) -> list[Any]:
        """The rows of a query that has a `student` column, for some students or for all."""
        with self.reading() as sql:
            if students is None:
                return sql.execute(query).fetchall()
            chosen = f"{query} WHERE student IN (SELECT value FROM json_each(?))"
            return sql.execute(chosen, (json.dumps(list(students)),)).fetchall()

    def to_bytes(self) -> bytes:
        with self.reading() as sql:
            return sql.serialize()

    def close(self) -> None:
        with self._lock:
            self._connection.close()
