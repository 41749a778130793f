"""What every part of a gradebook shares: the store, the present state, and word of changes."""

import os
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from evalnb import engine, model, sandbox, subjects
from evalnb.gradebook.anchors import follow
from evalnb.gradebook.cells import cell_of, labels_of
from evalnb.gradebook.checklist import Checklist
from evalnb.model import EvalnbError, Item, Student
from evalnb.model.record import Column, Record, Snapshot
from evalnb.store import Attempt, Store, graded_of

Watcher = Callable[[frozenset[str] | None], object]


class Reading:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._open(None if path is None else Path(path).expanduser().absolute())
        self._watchers: list[Watcher] = []
        self._running: dict[str, set[str]] = {}
        self._checklist = ("", Checklist())

    def _open(self, path: Path | None) -> None:
        self._store = Store(path)
        if path:
            sandbox.protect(path)

    @property
    def path(self) -> Path | None:
        return self._store.path

    @property
    def revision(self) -> int:
        """Rises with every change, also one made by another notebook."""
        return self._store.revision

    def watch(self, watcher: Watcher) -> Callable[[], None]:
        """After each change, on its thread, `watcher` gets the ids of the students it touched.

        It gets None when the checklist or the class itself changed. Returns a way to stop.
        """
        self._watchers.append(watcher)
        return lambda: self._watchers.remove(watcher)

    def _changed(self, students: Iterable[str] | None = None) -> None:
        touched = None if students is None else frozenset(students)
        for watcher in list(self._watchers):
            watcher(touched)

    def _stored_checklist(self) -> Checklist:
        with self._store.reading():
            stamp = self._store.get("checklist_stamp", str, "")
            if stamp != self._checklist[0]:
                data = self._store.get("checklist", model.Checklist, model.Checklist())
                self._checklist = (stamp, Checklist.of(data))
            return self._checklist[1]

    @property
    def columns(self) -> tuple[Column, ...]:
        checklist = self._stored_checklist()
        kept = self._store.get("sentences", dict[str, str], {})
        return tuple(column_of(item, checklist, kept.get(item.id, "")) for item in checklist.items)

    @property
    def students(self) -> list[Student]:
        return self._store.people.students()

    def snapshot(self, students: Collection[str] | None = None) -> Snapshot:
        """Everything as it stands, in order of name; or only some students, by id."""
        store = self._store
        with store.reading():
            checklist, columns, everyone = self._stored_checklist(), self.columns, self.students
            attempts, comments = (
                store.people.attempts(students),
                store.marks.line_comments(students),
            )
            results, edits = store.marks.results(students), store.marks.edits(students)
        labels = labels_of(everyone)
        chosen = labels.keys() if students is None else set(students)
        records = []
        for student in everyone:
            id = student.id
            if id not in chosen:
                continue
            graded = graded_of(attempts.get(id, ()))
            work, files = (graded.digest, graded.submission.files) if graded else ("", {})
            running = self._running.get(id, ())
            cells = tuple(
                cell_of(column, work, results.get(key), edits.get(key), key[1] in running)
                for column in columns
                for key in [(id, column.item.id)]
            )
            overall = edits.get((id, ""))
            records.append(
                Record(
                    student=student,
                    label=labels[id],
                    submission=graded.submission if graded else None,
                    attempts=len(attempts.get(id, ())),
                    cells=cells,
                    comment=overall["note"].value if overall else "",
                    line_comments=tuple(
                        line if on == work else follow(line, store.people.files(on), files)
                        for on, line in comments.get(id, ())
                    ),
                )
            )
        records.sort(key=lambda record: record.label.casefold())
        return Snapshot(checklist, columns, tuple(records))

    def record(self, student: str) -> Record:
        """One student's results, by id or by name."""
        return self.snapshot(self._ids([student])).records[0]

    def _attempts(self, id: str) -> list[Attempt]:
        return self._store.people.attempts([id]).get(id, [])

    def _ids(self, students: str | Iterable[str]) -> list[str]:
        labels = labels_of(self.students)
        ids = {label: id for id, label in labels.items()} | {id: id for id in labels}
        try:
            return [ids[name] for name in ([students] if isinstance(students, str) else students)]
        except KeyError as unknown:
            raise EvalnbError(f"The gradebook has no single student named {unknown}.") from None


def column_of(item: Item, checklist: model.Checklist, kept_sentence: str = "") -> Column:
    """A teacher's own criterion may not be defined in this process; its sentence was kept."""
    criterion = subjects.find(item.use)
    sentence = criterion.sentence(item.blanks) if criterion else kept_sentence or item.use
    try:
        engine.prepare(item)
        fault = ""
    except EvalnbError as error:
        fault = str(error)
    basis = engine.basis_of(item, criterion)
    return Column(item, item.title or sentence, fault, basis, checklist.files_digest)
