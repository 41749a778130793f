"""Which of a student's files the tests mean when they import a name."""

import re
import sys
from pathlib import PurePosixPath

from evalnb.subjects.code.suites.lacks import LIBRARIES
from evalnb.subjects.code.suites.project import Project
from evalnb.subjects.source import lines_of

_DEFINED = re.compile(r"^(?:(?:async +)?def|class) +(\w+)|^(\w\w+) *=", re.MULTILINE)


def import_plan(project: Project) -> dict[str, object]:
    """For the plugin: files by the name they are imported as, and "" for a misnamed one."""
    paths = [PurePosixPath(path) for path in project.own if path.endswith((".py", ".ipynb"))]
    paths.sort(key=lambda path: (len(path.parts), path.suffix != ".py", path))
    packages = {path.parts[0] for path in paths if path.name == "__init__.py"}
    teachers = {PurePosixPath(path).stem for path in project.teacher if path.endswith(".py")}
    taken = sys.stdlib_module_names | LIBRARIES | packages | teachers
    modules: dict[str, str] = {}
    for path in paths:
        if path.stem not in taken and path.parts[0] not in packages:
            modules.setdefault(path.stem, str(path))
    tests = b"\n".join(data for path, data in project.teacher.items() if path.endswith(".py"))
    words = set(re.findall(r"\w+", tests.decode(errors="replace")))
    texts = {str(path): _text(str(path), project) for path in paths}
    uses = {
        path: len(words & {"".join(names) for names in _DEFINED.findall(texts[path])})
        for name, path in modules.items()
        if not re.search(rb"(import|from|import_module\() *[\"']?%s\b" % _pattern(name), tests)
    }
    if any(uses.values()):
        modules[""] = max(uses, key=uses.__getitem__)
    notebooks = {path: text for path, text in texts.items() if path.endswith(".ipynb")}
    return {"modules": modules, "notebooks": notebooks, "libraries": sorted(LIBRARIES)}


def _pattern(name: str) -> bytes:
    return re.escape(name.encode(errors="replace"))


def _text(path: str, project: Project) -> str:
    return "\n".join(lines_of(path, project.own[path]))
