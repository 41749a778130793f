"""The gradebook as DataFrames, and what a teacher changed in one.

An edit is told from a value that went stale by what the row held when it was read. A frame
carries that in its `attrs`. A merge or a file loses those, and leaves only each row's `stamp`.
"""

import math
import secrets
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

import pandas as pd

from evalnb.export import tables
from evalnb.model import EvalnbError, Outcome
from evalnb.model.record import Cell, Column, Record, Snapshot

_EDITABLE = ("outcome", "points", "note", "feedback")
_UNDECIDED = (Outcome.NOT_STARTED, Outcome.IN_PROGRESS, Outcome.COULD_NOT_CHECK)
Key = tuple[str, str]


class Change(NamedTuple):
    student: str
    column: Column
    cell: Cell
    changed: dict[str, object]
    seen_note: str


class _Row(NamedTuple):
    values: dict[str, Any]
    record: Record
    column: Column
    now: Cell

    @property
    def key(self) -> Key:
        return self.record.student.id, self.now.item

    @property
    def where(self) -> str:
        return f"{self.record.label}, “{self.column.sentence}”"


class _AsRead(str):
    """Text that no other reading has, so that pandas drops it when two readings are joined."""

    cells: Mapping[Key, Cell]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def _remember(frame: pd.DataFrame, cells: Mapping[Key, Cell]) -> None:
    as_read = frame.attrs["evalnb"] = _AsRead(secrets.token_hex(8))
    as_read.cells = cells


def _as_read(frame: pd.DataFrame) -> Mapping[Key, Cell]:
    as_read = frame.attrs.get("evalnb")
    return as_read.cells if isinstance(as_read, _AsRead) else {}


def _cells(snapshot: Snapshot) -> dict[Key, Cell]:
    return {(r.student.id, cell.item): cell for r in snapshot.records for cell in r.cells}


def results(snapshot: Snapshot) -> pd.DataFrame:
    header, *rows = tables.results(snapshot)
    frame = pd.DataFrame(rows, columns=header).astype({"points": float, "max_points": float})
    _remember(frame, _cells(snapshot))
    return frame


def totals(snapshot: Snapshot) -> pd.DataFrame:
    header, *rows = tables.totals(snapshot)
    return pd.DataFrame(rows, columns=header).astype({"total": float})


def changes(frame: pd.DataFrame, snapshot: Snapshot) -> list[Change]:
    as_read = _as_read(frame)
    found: dict[Key, Change] = {}
    for row in filter(None, _rows(frame, snapshot)):
        then = as_read.get(row.key)
        changed = _since(then, row) if then else _by_stamp(row)
        if not changed:
            continue
        if row.key in found and found[row.key].changed != changed:
            raise EvalnbError(f"Two rows change {row.where} in different ways.")
        then = then or row.now
        # The old basis makes a mark on work that has since changed show as needing review.
        cell = row.now._replace(basis=then.basis)
        found[row.key] = Change(row.record.student.id, row.column, cell, changed, then.note)
    return list(found.values())


def refresh(frame: pd.DataFrame, done: list[Change], before: Snapshot, after: Snapshot) -> None:
    """Shows what was saved, such as the points of a new outcome, so the frame can be edited on."""
    cells = _cells(after)
    saved = {key: cells[key] for key in ((change.student, change.cell.item) for change in done)}
    rows = [row and saved.get(row.key) for row in _rows(frame, before)]
    shown = {n: _shown(cell) for n, cell in enumerate(rows) if cell}
    for name in frame.columns.intersection([*_EDITABLE, "stamp"]):
        frame[name] = [shown[n][name] if n in shown else old for n, old in enumerate(frame[name])]
    _remember(frame, {**_as_read(frame), **saved})


def _shown(cell: Cell) -> dict[str, Any]:
    points = math.nan if cell.points is None else cell.points
    return _values(cell) | {"points": points, "stamp": tables.stamp_of(cell)}


def _rows(frame: pd.DataFrame, snapshot: Snapshot) -> Iterator[_Row | None]:
    """None for an empty row."""
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
        frame = frame.loc[:, ~frame.columns.duplicated(keep="last")]
    who = "student_id" if "student_id" in frame else "student"
    if who not in frame or "item" not in frame:
        raise EvalnbError("The table needs the columns student and item, as book.results has.")
    for name in _EDITABLE:
        if name not in frame and f"{name}_x" in frame:
            raise EvalnbError(f"The table has {name}_x and {name}_y. Rename one of them {name}.")
    records = {r.student.id if who == "student_id" else r.label: r for r in snapshot.records}
    positions = {column.item.id: n for n, column in enumerate(snapshot.columns)}
    names = [name for name in (who, "item", "stamp", *_EDITABLE) if name in frame]
    columns = (frame[name].astype(object).where(frame[name].notna(), "") for name in names)
    for cells in zip(*columns, strict=True):
        row = dict(zip(names, cells, strict=True))
        record, position = records.get(str(row[who])), positions.get(str(row["item"]))
        if all(cell == "" for cell in cells):
            yield None
        elif record is None:
            raise EvalnbError(f"The gradebook has no student {row[who]!r}.")
        elif position is None:
            raise EvalnbError(f"The checklist has no criterion with the id {row['item']!r}.")
        else:
            yield _Row(row, record, snapshot.columns[position], record.cells[position])


def _since(then: Cell, row: _Row) -> dict[str, object]:
    changed = _unlike(then, row.values)
    now = row.now
    remarked = now.overridden and (now.outcome, now.points) != (then.outcome, then.points)
    marks = {name: value for name, value in changed.items() if name in ("outcome", "points")}
    if remarked and _unlike(now, marks):
        raise EvalnbError(f"{row.where} was marked since you read the results. Read them again.")
    return changed


def _by_stamp(row: _Row) -> dict[str, object]:
    now = _values(row.now)
    changed = {
        name: value
        for name, value in _unlike(row.now, row.values).items()
        if name != "feedback"
        and value != ""  # pandas reads N/A as missing
        and not (name == "outcome" and value in _UNDECIDED)
        and tables.gist(value) != tables.gist(now[name])
    }
    stamp = row.values.get("stamp")
    if not changed or not stamp or stamp == tables.stamp_of(row.now):
        return changed
    held = now | row.values
    if stamp == tables.stamp(held["outcome"], held["points"], held["note"]):
        return {}
    raise EvalnbError(f"{row.where} has changed since you read the results. Read them again.")


def _unlike(cell: Cell, row: Mapping[str, object]) -> dict[str, object]:
    return {name: row[name] for name, was in _values(cell).items() if row.get(name, was) != was}


def _values(cell: Cell) -> dict[str, object]:
    return {
        "outcome": cell.outcome.value,
        "points": "" if cell.points is None else cell.points,
        "note": cell.note,
        "feedback": cell.result.feedback,
    }
