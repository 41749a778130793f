"""Adding a class's work. Nothing added is ever dropped: a resubmission is one more attempt."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from evalnb import intake, sandbox
from evalnb.gradebook.composing import Composing
from evalnb.model import Delivery, EvalnbError, Student, Submission, Unmatched
from evalnb.model.checklist import unused
from evalnb.store import Attempt, graded_of, work_digest


@dataclass(frozen=True, repr=False)
class Added:
    students: tuple[str, ...]  # the ids of all whose work was given
    changed: int  # of them, those whose graded work is new
    unloaded: int  # and those whose work could not be loaded
    unmatched: int
    notices: tuple[str, ...]

    def __repr__(self) -> str:
        counts = {
            "already here": len(self.students) - self.changed,
            "could not be loaded": self.unloaded,
            "unmatched": self.unmatched,
        }
        rest = "".join(f", {count} {what}" for what, count in counts.items() if count)
        return "\n".join([f"{self.changed} added{rest}.", *self.notices])


class Enrolling(Composing):
    def add(self, *sources: intake.Source, assignment: str = "") -> Added:
        """Folders, zips, sheets, files, links or pasted text. Adding one again changes nothing."""
        paths = (source for source in sources if isinstance(source, str | os.PathLike))
        sandbox.protect(*filter(os.path.exists, paths))
        people = self._store.people
        fetched = {
            attempt.submission.link: attempt.submission
            for attempts in people.attempts().values()
            for attempt in sorted(attempts, key=lambda attempt: attempt.graded)
            if attempt.submission.link and not attempt.submission.problem
        }
        delivery = intake.read(
            sources,
            people.as_delivered(),
            expected_names=self._expected_names(),
            assignment=assignment,
            stored=fetched,
            teacher_files=self.checklist.files,
        )
        return self._receive(delivery)

    def fetch_again(self, students: str | Iterable[str] | None = None) -> Added:
        """Takes what the students' links hold now. A link that fails keeps the stored work."""
        records = self.snapshot(None if students is None else self._ids(students)).records
        before = [r.submission for r in records if r.submission and r.submission.link]
        names = {student.id: student for student in self._store.people.as_delivered()}
        kept, notices = [], []
        for old, new in zip(before, intake.fetch_again(before), strict=True):
            if new.problem and not old.problem:
                notices.append(f"{old.student.name}'s stored work was kept. {new.problem}")
            else:
                kept.append(replace(new, student=names[old.student.id]))
        return self._receive(Delivery(tuple(kept), notices=tuple(notices)), insist=True)

    @property
    def unmatched(self) -> dict[int, Unmatched]:
        """Entries that name no student, by the number that `assign` and `dismiss` take."""
        return self._store.people.unmatched()

    def assign(self, entry: int, student: str, *, replacing: bool = False) -> None:
        """Gives an entry to a student, or to a new one of that name, beside or `replacing` work."""
        found = self.unmatched.get(entry)
        if found is None:
            raise EvalnbError(f"There is no unmatched entry {entry}.")
        owner = self._student_for(student.strip())
        submission = Submission(owner, dict(found.files), found.link, source=found.source)
        if found.link and not found.files:
            [submission] = intake.fetch_again([submission])
        with self._store.writing():
            graded = graded_of(self._attempts(owner.id))
            if graded and not replacing and not submission.problem:
                files = {**graded.submission.files, **submission.files}
                submission = replace(submission, files=files)
            self._store.people.enrol(owner)
            self._file([submission], self._attempts(owner.id), insist=True)
            self._store.people.settle(entry)
        self._changed()

    def dismiss(self, entry: int) -> None:
        self._store.people.settle(entry)
        self._changed()

    def attempts(self, student: str) -> list[Attempt]:
        return self._attempts(self._ids(student)[0])

    def use_attempt(self, attempt: int) -> None:
        """Grades that attempt, by its id in `attempts`, in place of the student's latest."""
        self._store.people.grade_attempt(attempt)
        self._changed()

    def rename_student(self, student: str, name: str) -> None:
        self._store.people.rename(self._ids(student)[0], name.strip())
        self._changed()

    def remove_student(self, student: str) -> str:
        """Hides a student. Returns the id with which `restore_student` brings everything back."""
        [id] = self._ids(student)
        self._store.people.set_removed(id, True)
        self._changed()
        return id

    def restore_student(self, id: str) -> None:
        self._store.people.set_removed(id, False)
        self._changed()

    def _student_for(self, name: str) -> Student:
        everyone = {student.id: student for student in self._store.people.as_delivered()}
        if not name:
            raise EvalnbError("Give the student's name.")
        try:
            return everyone[self._ids(name)[0]]
        except EvalnbError:
            if any(student.name == name for student in self.students):
                raise
        return Student(unused("-".join(name.lower().split()), everyone), name)

    def _expected_names(self) -> set[str]:
        checklist = self.checklist
        typed = " ".join(str(value) for item in checklist.items for value in item.blanks.values())
        return {*checklist.files, *re.findall(r"(?<![\w-])[\w-]+\.[A-Za-z]\w*", typed)}

    def _receive(self, delivery: Delivery, *, insist: bool = False) -> Added:
        people = self._store.people
        by_student: dict[str, list[Submission]] = {}
        for submission in delivery.submissions:
            by_student.setdefault(submission.student.id, []).append(submission)
        changed, notices = 0, list(delivery.notices)
        with self._store.writing():
            stored = people.attempts()
            for student in delivery.roster:
                people.enrol(student)
            for id, submissions in by_student.items():
                people.enrol(submissions[-1].student)
                took, notice = self._file(submissions, stored.get(id, []), insist=insist)
                changed += took
                notices += [notice] if notice else []
            for entry in delivery.unmatched:
                people.add_unmatched(entry)
            if self.checklist.files:  # they may have come from a folder that holds this class too
                self._keep(self.checklist)
            shown = {student.id for student in people.students()}
        notices += [
            f"{submissions[-1].student.name} stays removed; book.restore_student({id!r}) undoes it."
            for id, submissions in by_student.items()
            if id not in shown
        ]
        self._changed()
        unloaded = sum(bool(submissions[-1].problem) for submissions in by_student.values())
        return Added(tuple(by_student), changed, unloaded, len(self.unmatched), tuple(notices))

    def _file(
        self, submissions: list[Submission], stored: list[Attempt], *, insist: bool
    ) -> tuple[bool, str]:
        """Stores one student's attempts. Returns whether the graded work changed, or why not."""
        people = self._store.people
        known = {(a.digest, a.submission.submitted, a.submission.link): a.id for a in stored}
        links = {key[1:] for key in known if key[2]}
        for submission in submissions:
            key = (work_digest(submission), submission.submitted, submission.link)
            if new := key not in known:
                known[key] = people.add_attempt(submission, key[0])
        graded = graded_of(stored)
        if graded and not insist:
            # Running an old `add` cell again must not put old work in place of a resubmission.
            older = (
                bool(submission.submitted) and submission.submitted < graded.submission.submitted
            )
            revived = key[1:] in links and submission.link != graded.submission.link
            if not new or older or revived:
                notice = (
                    f"{submission.student.name}: {submission.source or 'this'} is an earlier"
                    " attempt, so the later one is still graded."
                )
                return False, notice if key[0] != graded.digest else ""
        people.grade_attempt(known[key])
        return not graded or graded.digest != key[0], ""
