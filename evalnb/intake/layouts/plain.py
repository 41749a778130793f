"""A folder with no system behind it: each sub-folder or loose file is a student."""

from evalnb.intake import names
from evalnb.intake.handin import Context, Handin, files_of
from evalnb.intake.tree import Folder
from evalnb.model import Student


def read(folder: Folder, context: Context) -> list[Handin]:
    if folder.file("pxt.json"):
        return [Handin(Student(folder.name, folder.name), folder.source, files_of(folder))]
    handins: dict[str, Handin] = {}
    for entry in folder.entries:
        name = entry.name if isinstance(entry, Folder) else entry.stem
        titled = names.is_title(name) or names.is_stock(name, context.expected_stems)
        handin = handins.setdefault(name, Handin(Student(name, name), entry.source, titled=titled))
        handin.files += files_of(entry)
    return list(handins.values())
