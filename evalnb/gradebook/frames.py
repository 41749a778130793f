"""The gradebook as DataFrames, and what a teacher changed in one."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

import pandas as pd

from evalnb.export import tables
from evalnb.model import EvalnbError, Outcome
from evalnb.model.record import Cell, Column, Snapshot

_EDITABLE = ("outcome", "points", "note", "feedback")
Key = tuple[str, str]


class Change(NamedTuple):
    student: str
    column: Column
    cell: Cell
    changed: dict[str, object]
    seen_note: str


class _AsRead(str):
    """Rides in a frame's `attrs`, so that `update` tells an edit from a value that went stale."""

    cells: Mapping[Key, Cell]
    saved: Mapping[Key, Mapping[str, object]]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def _remember(
    frame: pd.DataFrame, cells: Mapping[Key, Cell], saved: Mapping[Key, Mapping[str, object]]
) -> None:
    as_read = frame.attrs["evalnb"] = _AsRead("results")
    as_read.cells, as_read.saved = cells, saved


def results(snapshot: Snapshot) -> pd.DataFrame:
    header, *rows = tables.results(snapshot)
    frame = pd.DataFrame(rows, columns=header).astype({"points": float, "max_points": float})
    cells = {(r.student.id, cell.item): cell for r in snapshot.records for cell in r.cells}
    _remember(frame, cells, {})
    return frame


def totals(snapshot: Snapshot) -> pd.DataFrame:
    header, *rows = tables.totals(snapshot)
    return pd.DataFrame(rows, columns=header).astype({"total": float})


def changes(frame: pd.DataFrame, snapshot: Snapshot) -> list[Change]:
    as_read = frame.attrs.get("evalnb")
    cells, saved = (as_read.cells, as_read.saved) if isinstance(as_read, _AsRead) else ({}, {})
    found: dict[Key, Change] = {}
    for row, label, student, column, now in _rows(frame, snapshot):
        key = (student, now.item)
        then = cells.get(key, now)
        before = _values(then) | dict(saved.get(key, {}))
        changed = {
            field: value
            for field in _EDITABLE
            if field in row and (value := _plain(row[field])) != before[field]
        }
        if key not in cells:
            changed = _meant(changed, before)
        if not changed:
            continue
        where = f"{label}, “{column.sentence}”"
        if key in found and found[key].changed != changed:
            raise EvalnbError(f"Two rows change {where} in different ways.")
        remarked = now.overridden and (now.outcome, now.points) != (then.outcome, then.points)
        if remarked and key not in saved and changed.keys() & {"outcome", "points"}:
            raise EvalnbError(f"{where} was marked since you read the results. Read them again.")
        # The old basis makes a mark on work that has since changed show as needing review.
        cell = now._replace(basis=then.basis)
        found[key] = Change(student, column, cell, changed, str(before["note"]))
    return list(found.values())


def saved(frame: pd.DataFrame, done: list[Change]) -> None:
    """So that the same frame can be edited and saved again."""
    as_read = frame.attrs.get("evalnb")
    if isinstance(as_read, _AsRead):
        values = dict(as_read.saved)
        for change in done:
            key = (change.student, change.cell.item)
            values[key] = {**values.get(key, {}), **change.changed}
        _remember(frame, as_read.cells, values)


def _rows(
    frame: pd.DataFrame, snapshot: Snapshot
) -> Iterator[tuple[dict[Any, Any], str, str, Column, Cell]]:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
        frame = frame.loc[:, ~frame.columns.duplicated(keep="last")]
    who = "student_id" if "student_id" in frame else "student"
    if who not in frame or "item" not in frame:
        raise EvalnbError("The table needs the columns student and item, as book.results has.")
    records = {r.student.id if who == "student_id" else r.label: r for r in snapshot.records}
    positions = {column.item.id: n for n, column in enumerate(snapshot.columns)}
    for row in frame.to_dict("records"):
        record, position = records.get(str(row[who])), positions.get(str(row["item"]))
        if record is None:
            raise EvalnbError(f"The gradebook has no student {row[who]!r}.")
        if position is None:
            raise EvalnbError(f"The checklist has no criterion with the id {row['item']!r}.")
        yield (
            row,
            record.label,
            record.student.id,
            snapshot.columns[position],
            record.cells[position],
        )


def _meant(changed: dict[str, object], before: Mapping[str, object]) -> dict[str, object]:
    """Of a table that went through a file, leaves out what the journey alone changed."""
    return {
        field: value
        for field, value in changed.items()
        if field != "feedback"
        and value != ""  # pandas reads N/A as missing, and an old sheet lacks newer notes
        and str(value).removeprefix("'") not in (str(before[field]), tables.text(before[field]))
        and value not in (Outcome.NOT_STARTED, Outcome.IN_PROGRESS, Outcome.COULD_NOT_CHECK)
    }


def _values(cell: Cell) -> dict[str, object]:
    values = (cell.outcome, cell.points, cell.note, cell.result.feedback)
    return {field: _plain(value) for field, value in zip(_EDITABLE, values, strict=True)}


def _plain(value: Any) -> object:
    return "" if pd.isna(value) else value
