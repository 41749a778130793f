"""The teacher's own files, which often lie in the class's folder and are nobody's work."""

import re
from contextlib import suppress

from evalnb.intake import names
from evalnb.intake.handin import Context, files_of
from evalnb.intake.tree import Entry, File, Folder
from evalnb.model import EvalnbError
from evalnb.model.files import ZIP_COMMENT

_REPORT = rb'\A<!DOCTYPE html>[^{]{0,400}<meta name="generator" content="evalnb">'
_MARKS = {
    ".html": _REPORT,
    ".htm": _REPORT,
    ".csv": rb"\A\W{0,3}student,(?:item,criterion,outcome|email,total,max_points),",
    ".json": rb'"(?i:criteria)"\s*:\s*\[\s*\{[^{}]{0,2000}"(?i:use|catalogCriteriaId)"',
    ".md": rb"\n---(?:INITIAL_|EXPECTED_|KEY_TEXT|QUIZ_)\w*---",
    ".ipynb": rb"evalnb\.Gradebook\(",
}


def leave_out(folder: Folder, context: Context) -> None:
    own = [entry for entry in folder.entries if _is_own(entry, context)]
    folder.remove(set(own))
    context.ignored += [entry.source for entry in own]
    if own:
        listed = ", ".join(entry.source for entry in own)
        context.notices.append(f"Left out, as your own checklist, notebook or export: {listed}.")


def _is_own(entry: Entry, context: Context) -> bool:
    with suppress(EvalnbError):  # then it is some student's bad file
        return _is_in_checklist(entry, context) or (isinstance(entry, File) and _is_marked(entry))
    return False


def _is_in_checklist(entry: Entry, context: Context) -> bool:
    """Only under a name such as `tests`: a task's patterns may have matched a student's folder."""
    if not context.teacher_files or not names.is_part(entry.stem, context.expected_stems):
        return False
    files = entry.walk(f"{entry.name}/") if isinstance(entry, Folder) else files_of(entry)
    held = [(context.teacher_files.get(path), file) for path, file in files]
    return bool(held) and all(data is not None and data == file.read() for data, file in held)


def _is_marked(file: File) -> bool:
    if file.suffix in _MARKS:
        return bool(re.search(_MARKS[file.suffix], file.read()))
    if file.suffix in (".zip", ".xlsx"):
        return file.read().endswith(ZIP_COMMENT)
    return file.name.lower() in ("codefreak.yml", "codefreak.yaml")
