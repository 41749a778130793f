"""The kinds of work. Each is a package, imported only when needed, with any of these parts:

criteria   its decorated functions
view       `views(files, evidence) -> list[View]`, empty for work of another kind
draft      `draft(work, examples) -> list[Item]` from a model solution, empty likewise
doctor     `capabilities() -> list[Capability]`
style.css  for its views
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from evalnb.model import Capability, Criterion, Evidence, Files, Item, View, Work
from evalnb.model.criterion import REGISTRY, C, criterion

_HERE = Path(__file__).parent
# Cheap imports first when looking for a criterion; `code` last when drawing, as it takes any file.
_BY_COST = ("makecode", "general", "code", "ai", "quiz", "circuit", "arduino", "flowchart")
_BY_CLAIM = ("makecode", "arduino", "circuit", "flowchart", "quiz", "code")


def _parts(part: str, order: Sequence[str]) -> Iterator[ModuleType]:
    for subject in order:
        if (_HERE / subject / f"{part}.py").exists() or (_HERE / subject / part).is_dir():
            yield import_module(f"{__name__}.{subject}.{part}")


def find(name: str) -> Criterion | None:
    subjects = _parts("criteria", _BY_COST)
    while name not in REGISTRY and next(subjects, None):
        pass
    return REGISTRY.get(name)


def own_criterion(
    template: str, *, scored: bool = True, at_once: int | None = None
) -> Callable[[C], C]:
    """Makes a function a criterion, under its own name, with its docstring as the description.

    The first parameter is the work. The others are the blanks, `{named}` in the template and
    annotated as int, float, str, bool or Literal. It returns a result, or True or False.
    `at_once` is how many students to check side by side, for a check that mostly waits.
    """
    register = criterion(template, scored=scored, at_once=at_once)

    def register_unless_taken(check: C) -> C:
        earlier = find(check.__name__)
        if earlier and earlier.built_in:
            raise TypeError(f"evalnb has a criterion named {check.__name__}: choose another name")
        return register(check)

    return register_unless_taken


def catalog() -> list[Criterion]:
    """Every criterion, hidden ones too, by subject; the teacher's own come last."""
    packages = [module.__name__.removesuffix("criteria") for module in _parts("criteria", _BY_COST)]

    def rank(entry: Criterion) -> int:
        home = entry.check.__module__
        return next((n for n, name in enumerate(packages) if home.startswith(name)), len(packages))

    return sorted(REGISTRY.values(), key=rank)


def draw(files: Files, evidence: Sequence[Evidence] = ()) -> list[View]:
    views: list[View] = []
    left = dict(files)
    for subject in _parts("view", _BY_CLAIM):
        drawn: list[View] = subject.views(left, evidence) if left else []
        views += drawn
        claimed = {path for view in drawn for path in view.files}
        left = {path: data for path, data in left.items() if path not in claimed}
    return views


def draft(work: Work, examples: Sequence[str]) -> list[Item]:
    """`examples` are what the teacher wants tried: a program's inputs, or calls of functions."""
    return [
        item for subject in _parts("draft", _BY_CLAIM) for item in subject.draft(work, examples)
    ]


def capabilities() -> list[Capability]:
    return [found for subject in _parts("doctor", _BY_COST) for found in subject.capabilities()]


@cache
def style() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(_HERE.rglob("*.css")))
