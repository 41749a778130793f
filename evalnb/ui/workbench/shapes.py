"""The gradebook as the JSON that widgets/workbench/ reads."""

from collections import Counter
from contextlib import suppress
from typing import Any

from evalnb import subjects
from evalnb.gradebook import Gradebook
from evalnb.model import Blank, Criterion, Item, Outcome, Submission
from evalnb.model.files import fingerprint
from evalnb.model.record import Cell, Column, Record, Snapshot
from evalnb.ui.workbench.disguise import Disguise

Json = dict[str, Any]
Ways = dict[tuple[Outcome, str], int]  # a number for each way of failing

_FAILED = (Outcome.NEEDS_WORK, Outcome.COULD_NOT_CHECK)


def whole(book: Gradebook, snapshot: Snapshot) -> Json:
    checklist = snapshot.checklist
    faults = tuple(f"{column.fault}." for column in snapshot.columns if column.fault)
    return {
        "name": checklist.name,
        "description": checklist.description,
        "items": [_entry(column) for column in snapshot.columns],
        "files": sorted(Counter(map(top_of, checklist.files)).items()),
        # Each criterion shows its own fault.
        "notices": [notice for notice in book.notices if not notice.endswith(faults)],
        "unmatched": [
            {"id": id, "source": entry.source, "reason": entry.reason}
            for id, entry in book.unmatched.items()
        ],
    }


def top_of(path: str) -> str:
    """A loose file's name, or its outermost folder with a slash."""
    return "".join(path.partition("/")[:2])


def criterion(known: Criterion) -> Json:
    return {
        "use": known.name,
        "template": known.template,
        "description": known.description,
        "group": known.group,
        "limit": known.limit,
        "scored": known.scored,
    }


def _entry(column: Column) -> Json:
    item, known = column.item, subjects.find(column.item.use)
    faults = known.faults(item.blanks) if known else {}
    return {
        **(criterion(known) if known else {"use": item.use, "template": "", "scored": True}),
        "id": item.id,
        "sentence": column.sentence,
        "title": item.title,
        "points": item.points,
        "fault": column.fault,
        "blanks": [_blank(b, item, faults.get(b.name, "")) for b in known.blanks] if known else [],
    }


def _blank(blank: Blank, item: Item, fault: str) -> Json:
    value, words = item.blanks.get(blank.name, blank.default), ""
    with suppress(ValueError):
        parsed = blank.parse(value)
        words = blank.words(parsed)
        if blank.kind in ("flag", "choice") or not isinstance(value, str):
            value = parsed
    return {
        "name": blank.name,
        "kind": blank.kind,
        "help": blank.help,
        "choices": blank.choices,
        "suggestions": blank.suggestions,
        "value": value if isinstance(value, str | int | float) else str(value or ""),
        "words": words,
        # Such as a quiz: the sentence holds a few words about it, and its text is an option.
        "bulky": bool(
            words and blank.show and (str(value).count("\n") > 3 or len(str(value)) > 100)
        ),
        "fault": fault,
    }


def row(record: Record, disguise: Disguise, ways: Ways) -> Json:
    """A line of the grid. There may be thousands, so its cells are bare lists."""

    def way(cell: Cell) -> int:
        result = cell.result
        if result.outcome not in _FAILED:
            return 0
        return ways.setdefault((result.outcome, result.feedback), len(ways) + 1)

    work = record.submission
    return {
        "id": record.student.id,
        "name": disguise.name,
        "points": record.points,
        "outOf": record.max_points,
        "incomplete": record.incomplete,
        "missing": work is None,
        "late": bool(work and work.late),
        "cells": [
            (c.outcome, c.points, c.overridden, c.needs_review, bool(c.note), way(c))
            for c in record.cells
        ],
    }


def record(record: Record, disguise: Disguise) -> Json:
    return {
        "id": record.student.id,
        "work": record.submission and work(record.submission, disguise),
        "attempts": record.attempts,
        "comment": record.comment,
        "results": {cell.item: _result(cell, disguise) for cell in record.cells},
        "lineComments": [
            {
                "id": comment.id,
                "file": comment.file,
                "place": f"{disguise.text(comment.file)}, line {comment.line}",
                "line": comment.line,
                "text": comment.text,
                "quote": disguise.text(comment.quote),
                "outdated": comment.outdated,
            }
            for comment in record.line_comments
        ],
    }


def work(submission: Submission, disguise: Disguise) -> Json:
    telling = {"title": submission.title, "link": submission.link, "source": submission.source}
    return {
        **({} if disguise.hidden else telling),
        "linked": bool(submission.link),
        "problem": disguise.text(submission.problem),
        "submitted": submission.submitted,
    }


def _result(cell: Cell, disguise: Disguise) -> Json:
    result, text = cell.result, disguise.text
    return {
        "automatic": result.outcome,
        # What the teacher can edit is never disguised, or the disguise would be saved.
        "feedback": result.feedback if result.by_ai else text(result.feedback),
        "note": cell.note,
        "byAi": result.by_ai,
        "expected": text(result.expected),
        "actual": text(result.actual),
        "private": text(result.private),
        "details": [
            {
                "title": text(detail.title),
                "outcome": detail.outcome,
                "text": text(detail.text),
                "private": text(detail.private),
            }
            for detail in result.details
        ],
        "evidence": fingerprint(repr(result.evidence)) if result.evidence else "",
    }
