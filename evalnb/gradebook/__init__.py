"""The object that a teacher holds. Each base class is one of its jobs."""

from evalnb.gradebook.checklist import Checklist
from evalnb.gradebook.enrolling import Enrolling
from evalnb.gradebook.marking import Marking
from evalnb.gradebook.saving import Saving

__all__ = ["Checklist", "Gradebook"]


class Gradebook(Enrolling, Marking, Saving):
    """A checklist, a class, their results and the teacher's edits. Safe to share between threads.

    It opens or creates the file at `path`; with no path it lives in memory.
    """

    def __repr__(self) -> str:
        students, criteria = len(self.students), len(self.checklist.items)
        return f"<Gradebook {self.path or 'in memory'}: {students} students, {criteria} criteria>"
