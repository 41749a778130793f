"""The gradebook as a notebook sees it, and grading in one call."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from evalnb import gradebook, intake, model
from evalnb.gradebook import checklist

if TYPE_CHECKING:
    from evalnb.ui.workbench import Workbench

_STATIC_ROWS = 50  # a cell's output is saved with the notebook


class Gradebook(gradebook.Gradebook):
    """A checklist, a class, their results and the teacher's edits.

    It opens or creates the file at `path`; with no path it lives in memory. As the last line of a
    notebook cell it shows the workbench.
    """

    @cached_property
    def _workbench(self) -> "Workbench":
        from evalnb.ui.workbench import Workbench

        return Workbench(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        from evalnb.export.summary import table
        from evalnb.ui.display import bundle

        everyone = sorted(self.students, key=lambda student: student.name.casefold())
        first = [student.id for student in everyone[:_STATIC_ROWS]]
        return bundle(
            lambda: self._workbench, table(self.snapshot(first), len(everyone)), repr(self)
        )


def grade(
    checklist: model.Checklist | checklist.Source,
    *sources: intake.Source,
    book: str | os.PathLike[str] | None = None,
) -> Gradebook:
    """Runs a checklist on some work, and returns the gradebook, which `book` names a file for."""
    graded = Gradebook(book)
    graded.checklist = checklist
    graded.add(*sources)
    graded.run()
    return graded
