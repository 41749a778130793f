"""Checklist files. Every spelling is read into the same model."""

import json
from collections.abc import Callable
from pathlib import PurePosixPath

from evalnb.formats import native
from evalnb.model import Checklist, EvalnbError, Files, Item

MAX_BYTES = 100_000_000
TASK_FILES = ("codefreak.yml", "codefreak.yaml")


def read_text(name: str, text: str, beside: Callable[[str], Files]) -> Checklist:
    """A lesson, a pytest file, or JSON in MakeCode's form or evalnb's."""
    if not text.strip():
        raise EvalnbError("it is empty")
    path = PurePosixPath(name)
    if path.suffix.lower() in (".md", ".markdown"):
        from evalnb.formats import lesson

        return lesson.read(text, path.stem)
    if path.suffix.lower() == ".py":
        if "def test" not in text:
            raise EvalnbError("it holds no pytest test; for a model solution, draft from it")
        tests = Item("pytest_suite", points=10.0)
        return Checklist(path.stem, (tests,), files={path.name: text.encode()})
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise EvalnbError(f"it is not valid JSON at {where}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise EvalnbError("it is nested too deeply, or holds an enormous number") from None
    from evalnb.formats import makecode

    return (
        makecode.read(document) if makecode.recognises(document) else native.read(document, beside)
    )


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise EvalnbError(f"it gives {key!r} twice in one place")
        found[key] = value
    return found


def read_task(files: Files, name: str) -> Checklist:
    from evalnb.formats import codefreak

    return codefreak.read(files, name)
