"""From sources to a delivery."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from evalnb.intake import tree
from evalnb.intake.contents import contents_of, unwrapped
from evalnb.intake.handin import Context, files_of
from evalnb.intake.identity import PROJECT, WORK, Claim, Register
from evalnb.intake.layouts import plain
from evalnb.intake.tree import File, Folder, Upload
from evalnb.model import Delivery, EvalnbError, Files, Student, Submission
from evalnb.model.files import digest_of, fingerprint

Source = str | Path | Upload | Submission


def _folder(source: str | Path | Upload, ignored: list[str]) -> Folder:
    if isinstance(source, Upload):
        entry = tree.from_uploads([source], ignored).entries[0]
    else:
        entry = tree.from_path(Path(source), ignored)
    if isinstance(entry, File):
        return tree.from_zip(entry, ignored) if entry.suffix == ".zip" else Folder("", "", [entry])
    return entry


def read(
    sources: Iterable[Source],
    known: Sequence[Student],
    *,
    expected_names: Collection[str] = (),
    assignment: str = "",
) -> Delivery:
    register = Register(known)
    context = Context(register.knows, expected_names, assignment)
    submissions = []
    for source in sources:
        if isinstance(source, Submission):
            submissions.append(source)
            continue
        loaded = []
        for handin in plain.read(_folder(source, context.ignored), context):
            contents = contents_of(handin.files, context.ignored)
            mark = fingerprint(handin.student.name, digest_of(contents.files))
            student = replace(handin.student, accounts={PROJECT if handin.titled else WORK: mark})
            loaded.append((Claim(student, handin.source, True), contents))
        register.place([claim for claim, _ in loaded])
        submissions += [
            Submission(
                register.students[claim.found],
                contents.files,
                problem=" ".join(contents.faults),
                source=claim.source,
            )
            for claim, contents in loaded
        ]
    return Delivery(tuple(submissions), ignored=tuple(context.ignored))


def read_folder(source: str | Path | Upload) -> Files:
    contents = contents_of(files_of(unwrapped(_folder(source, []))), [])
    if contents.faults:
        raise EvalnbError(contents.faults[0])
    return contents.files
