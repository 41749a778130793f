"""A source file as a flat list of syntax nodes, so that no depth of nesting can overflow a walk."""

from dataclasses import dataclass, field

from tree_sitter import Node

from evalnb.subjects.syntax import root_of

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
    root = root_of(text.encode(), language)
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
