"""A folder with no system behind it: each sub-folder or loose file is a student."""

from collections import Counter

from evalnb.intake import names
from evalnb.intake.handin import Context, Handin, files_of, stray
from evalnb.intake.tree import Entry, File, Folder
from evalnb.model import Student

_PROJECT_FILES = {"pxt.json", "main.blocks", "diagram.json", "pom.xml", "build.gradle"}


def read(folder: Folder, context: Context) -> list[Handin]:
    if holds_one_project(folder, context) and (folder.name or len(folder.entries) > 1):
        return [_handin(folder.name or "project", folder, context)]
    copies = Counter(names.before_clash(file.stem) + file.suffix for file in folder.files)
    handins: dict[str, Handin] = {}
    strays = []
    for entry in folder.entries:
        name = _name(entry)
        if name.startswith(".") or name.casefold() in ("readme", "license"):
            context.ignored.append(entry.source)
        elif isinstance(entry, File) and copies[names.before_clash(name) + entry.suffix] > 1:
            strays.append(stray(entry, "Several files had this name, so it names no student."))
        else:
            _merge(handins, _handin(name, entry, context))
    return [*handins.values(), *strays]


def holds_one_project(folder: Folder, context: Context) -> bool:
    """Whether its entries are the parts of a program, where a class's would be people."""
    if any(file.name in _PROJECT_FILES for file in folder.files):
        return True
    stems = [_name(entry) for entry in folder.entries if not entry.name.startswith(".")]
    if len(stems) > 1 and context.knows(folder.name) and not any(map(context.knows, stems)):
        return True
    return bool(stems) and all(names.is_part(stem, context.expected_stems) for stem in stems)


def _name(entry: Entry) -> str:
    return entry.name if isinstance(entry, Folder) else entry.stem


def _handin(name: str, entry: Entry, context: Context) -> Handin:
    titled = names.is_title(name) or names.is_stock(name, context.expected_stems)
    student = Student(entry.source if titled else name, name.strip() or entry.name)
    return Handin(student, entry.source, files_of(entry), titled=titled)


def _merge(handins: dict[str, Handin], handin: Handin) -> None:
    """`ada.py` and `ada.png` are one student's."""
    first = handins.setdefault(handin.student.id, handin)
    if first is not handin:
        first.files += handin.files
