"""The two default checks for code that is written twice."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from evalnb.subjects.code.quality.tree import Part, Tree
from evalnb.subjects.code.suites.reports import Issue

# The least number of syntax nodes in a duplicate. Code Climate has none for C and C++.
_MASSES = {"python": 32, "java": 40, "javascript": 45, "typescript": 45, "csharp": 60}
_UNITS = ("statement", "definition", "declaration", "block")  # never a mere row of data


@dataclass(frozen=True, slots=True)
class _Print:
    mass: int
    shape: int  # equal where only names and values differ
    text: int


def issues(
    trees: Sequence[Tree], thresholds: Mapping[str, int], masses: Mapping[str, int]
) -> Iterator[Issue]:
    prints = {part: found for tree in trees for part, found in _prints(tree)}
    reported: set[Part] = set()
    for check, likeness in (("identical-code", "text"), ("similar-code", "shape")):
        if check not in thresholds:
            continue
        alike = defaultdict(list)
        for tree in trees:
            least = thresholds[check] or masses.get(tree.language) or _MASSES.get(tree.language)
            for part in tree.parts if least else ():
                if part.kind.endswith(_UNITS) and prints[part].mass >= (least or 0):
                    alike[getattr(prints[part], likeness)].append((tree.path, part))
        for group in sorted(alike.values(), key=lambda group: -prints[group[0][1]].mass):
            fresh = [(path, part) for path, part in group if part not in reported]
            if len(group) > 1 and fresh:
                yield from (_issue(check, path, part, group) for path, part in fresh)
                _cover([part for _, part in fresh], reported)


def _prints(tree: Tree) -> Iterator[tuple[Part, _Print]]:
    known: dict[Part, _Print] = {}
    for part in reversed(tree.parts):
        inner = [known.pop(child) for child in part.children]
        known[part] = _Print(
            bool(part.kind) + sum(child.mass for child in inner),
            hash((tree.language, part.node.type, *(child.shape for child in inner))),
            hash((part.kind, *(child.text for child in inner))) if inner else hash(part.node.text),
        )
        yield part, known[part]


def _cover(parts: list[Part], reported: set[Part]) -> None:
    while parts:
        reported.add(part := parts.pop())
        parts += (child for child in part.children if child not in reported)


def _issue(check: str, path: str, part: Part, group: list[tuple[str, Part]]) -> Issue:
    other_path, other = next(entry for entry in group if entry[1] is not part)
    how = "the same as" if check == "identical-code" else "nearly the same as"
    message = f"This is {how} {other_path}, line {other.lines[0]}. Write it once, as a function."
    return Issue(check, message, path, part.lines[0], part.lines[-1], "major")
