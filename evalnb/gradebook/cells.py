"""Laying the teacher's edits over the machine's results."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from evalnb.model import Outcome, Result, Student
from evalnb.model.record import Cell, Checked, Column
from evalnb.store.marks import Edit, Field

NOT_STARTED = Result(Outcome.NOT_STARTED)
IN_PROGRESS = Result(Outcome.IN_PROGRESS)
NOTHING_HANDED_IN = Result(Outcome.NOT_STARTED, "Nothing was handed in.")


def cell_of(
    column: Column,
    work: str,
    checked: Checked | None,
    edits: Mapping[Field, Edit] | None,
    running: bool,
) -> Cell:
    """`work` is the digest of the student's work, or empty if there is none."""
    basis = f"{work}:{column.basis}"
    result, tools = NOT_STARTED if work else NOTHING_HANDED_IN, ""
    if checked and checked.basis == column.result_basis(basis):
        result, tools = checked.result, checked.tools
    if running:
        result = IN_PROGRESS
    outcome, share, note = result.outcome, result.share, ""
    overridden, needs_review = False, None
    if edits:
        note = edits["note"].value if "note" in edits else ""
        current = {field: edit.value for field, edit in edits.items() if edit.basis == basis}
        if "outcome" in current:
            outcome, overridden = Outcome(current["outcome"]), True
            share = float(current.get("share", 0))
        elif "outcome" in edits:
            needs_review = Outcome(edits["outcome"].value)
        if "feedback" in current and result.by_ai:
            result = replace(result, feedback=current["feedback"])
    worth = column.item.points
    points = None
    if outcome is Outcome.LOOKS_GOOD:
        points = worth
    elif outcome is Outcome.NEEDS_WORK:
        points = round(worth * share, 6)
    max_points = None if outcome is Outcome.NOT_APPLICABLE else worth
    id = column.item.id
    return Cell(
        id, result, outcome, points, max_points, note, overridden, needs_review, basis, tools
    )


def labels_of(students: Sequence[Student]) -> dict[str, str]:
    """Names by id, with something to tell apart students who share one."""
    labels = {student.id: student.name for student in students}
    for by_id in (False, True):
        uses = Counter(labels.values())
        for student in students:
            if uses[labels[student.id]] > 1:
                detail = student.id if by_id else student.email or student.id
                labels[student.id] = f"{student.name} ({detail})"
    return labels
