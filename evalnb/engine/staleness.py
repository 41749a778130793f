"""What a result depends on, and so when it can be reused."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType

from evalnb.model import Criterion, Item, Outcome, Submission
from evalnb.model.files import fingerprint
from evalnb.model.record import Cell

_PACKAGE = Path(__file__).parent.parent
_first_seen: dict[int, tuple[object, str]] = {}


@cache
def build() -> str:
    """evalnb's version, taken from the code that decides results, so no fix can be missed."""
    paths = (p for part in ("model", "sandbox", "subjects") for p in (_PACKAGE / part).rglob("*.*"))
    sources = sorted(p for p in paths if p.suffix in (".py", ".json", ".c", ".cpp"))
    return fingerprint(*(path.read_bytes().replace(b"\r", b"") for path in sources))


def basis_of(item: Item, criterion: Criterion | None) -> str:
    """Typing 2 for "2", or spelling out a default, changes nothing."""
    blanks = dict(item.blanks)
    if criterion and criterion.built_in and not criterion.faults(blanks):
        values = criterion.values(blanks)
        blanks = {b.name: values[b.name] for b in criterion.blanks if values[b.name] != b.default}
    return fingerprint(item.use, json.dumps(blanks, sort_keys=True))


def tools_of(criterion: Criterion) -> str:
    return fingerprint(build(), *(() if criterion.built_in else _traits(criterion.check, set())))


def is_stale(submission: Submission, cell: Cell, criterion: Criterion, tools: str) -> bool:
    if cell.tools != tools:
        return True
    if cell.result.outcome is not Outcome.COULD_NOT_CHECK or submission.problem:
        return False
    # A missing compiler or a crash may be gone by now. An unreadable file stays unreadable.
    return bool(criterion.at_once or not criterion.built_in or cell.result.private)


def _traits(value: object, seen: set[int]) -> Iterator[str | bytes]:
    """A teacher's function with the helpers and constants that it uses, wherever it stands."""
    if isinstance(value, FunctionType):
        if id(value) in seen:
            return
        seen.add(id(value))
        used = [value.__code__, *(value.__defaults__ or ()), value.__kwdefaults__]
        used += [value.__globals__.get(name) for name in _names(value.__code__)]
        for variable in value.__closure__ or ():
            with suppress(ValueError):  # not assigned yet
                used.append(variable.cell_contents)
        for part in used:
            if not isinstance(part, FunctionType) or part.__module__ == value.__module__:
                yield from _traits(part, seen)
    elif isinstance(value, CodeType):
        yield value.co_code
        yield from value.co_names
        for constant in value.co_consts:
            yield from _traits(constant, seen)
    elif isinstance(value, set | frozenset | list | dict):
        # As first seen: a check that keeps a cache or a tally is still the same check.
        text = repr(sorted(map(repr, value)) if isinstance(value, set | frozenset) else value)
        yield _first_seen.setdefault(id(value), (value, text))[1]
    elif isinstance(value, str | bytes | int | float | tuple) or type(value).__module__ == "re":
        yield repr(value)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
