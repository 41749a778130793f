"""A source file as a flat list of syntax nodes, so that no depth of nesting can overflow a walk."""

import time
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from evalnb.model import CouldNotCheck

MAX_SECONDS = 5.0  # of parsing one file

_SUFFIXES = {
    "python": ".py .ipynb",
    "c": ".c",
    "cpp": ".cc .cpp .cxx .h .hh .hpp .ino",
    "java": ".java",
    "javascript": ".js .jsx .mjs .cjs",
    "typescript": ".ts",
    "csharp": ".cs",
}
LANGUAGES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


@dataclass(eq=False, slots=True)
class Part:
    node: Node
    kind: str
    parent: "Part | None"
    children: "list[Part]" = field(default_factory=list)

    @property
    def lines(self) -> range:
        return range(self.node.start_point[0] + 1, self.node.end_point[0] + 2)


@dataclass(frozen=True)
class Tree:
    path: str
    language: str
    parts: list[Part]  # each before its children, with no comments


def parse(path: str, text: str) -> Tree:
    language = LANGUAGES["." + path.lower().rpartition(".")[2]]
    root = root_of(text.encode(), language, time.thread_time() + MAX_SECONDS)
    parts = []
    waiting = [Part(root, root.type, None)]
    while waiting:
        parts.append(part := waiting.pop())
        part.children = [
            Part(child, child.type if child.is_named else "", part)
            for child in part.node.children
            if not child.type.endswith("comment")
        ]
        waiting += reversed(part.children)
    return Tree(path, language, parts)


def root_of(data: bytes, language: str, deadline: float) -> Node:
    """Some nonsense, such as thousands of unclosed comments, would take the parser minutes."""

    def read(at: int, _: object) -> bytes:
        return data[at : at + 1024] if time.thread_time() < deadline else b""

    tree = Parser(grammar(language)).parse(read)
    if time.thread_time() >= deadline:
        raise CouldNotCheck("The code is too tangled to be read: look at it yourself.")
    return tree.root_node


@cache
def grammar(language: str) -> Language:
    package = import_module(f"tree_sitter_{language.replace('csharp', 'c_sharp')}")
    return Language(
        package.language_typescript() if language == "typescript" else package.language()
    )
