"""The eight default checks of size and complexity, for every language by the same rules."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from evalnb.subjects.code.quality.tree import Part, Tree
from evalnb.subjects.code.suites.reports import Issue

_FUNCTIONS = {
    *("function_definition", "function_declaration", "function_expression", "arrow_function"),
    *("generator_function_declaration", "method_declaration", "method_definition"),
    *("constructor_declaration", "local_function_statement"),
}
_CLASSES = {
    *("class_definition", "class_declaration", "class_specifier", "struct_specifier", "class"),
    *("interface_declaration", "enum_declaration", "record_declaration", "struct_declaration"),
}
_CONTROL = {
    *("if_statement", "switch_statement", "switch_expression", "match_statement"),
    *("for_statement", "for_in_statement", "enhanced_for_statement", "for_range_loop"),
    *("foreach_statement", "while_statement", "do_statement"),
}
_BRANCHES = _CONTROL | {
    "except_clause",
    "catch_clause",
    "conditional_expression",
    "ternary_expression",
}
_GROUPING = {"parenthesized_expression", "not_operator", "unary_expression"}
_NOT_PARAMETERS = (b"self", b"cls", b"void", b"*", b"/")
_MESSAGES = {
    "argument-count": "{name} has {count} parameters (at most {limit}). Pass fewer, or group them.",
    "complex-logic": "This condition has {count} and/or operators (at most {limit}). Split it up.",
    "file-lines": "This file has {count} lines of code (at most {limit}). Split it up.",
    "method-complexity": "{name} has a cognitive complexity of {count} (at most {limit}). "
    "Move some of its branches and loops into functions of their own.",
    "method-count": "{name} has {count} methods (at most {limit}). Split it up.",
    "method-lines": "{name} has {count} lines of code (at most {limit}). Split it up.",
    "nested-control-flow": "This is nested {count} deep (at most {limit}). Move it to a function.",
    "return-statements": "{name} has {count} return statements (at most {limit}).",
}


@dataclass(frozen=True, slots=True)
class _Context:
    """What surrounds a part."""

    scope: Part | None = None  # the nearest function or class
    nesting: int = 0  # of branches, within the scope
    depth: int = 0  # of control statements, within the scope
    condition: Part | None = None  # the outermost of a run of and/or operators


@dataclass
class _Counts:
    of: Counter[tuple[str, Part]] = field(default_factory=Counter)

    def add(self, check: str, part: Part | None, amount: int = 1) -> None:
        if part:
            self.of[check, part] += amount


def issues(tree: Tree, thresholds: Mapping[str, int]) -> Iterator[Issue]:
    root = tree.parts[0]
    if root.node.has_error and tree.language not in ("c", "cpp"):  # where macros hide the syntax
        fault = next((p for p in tree.parts if p.node.is_error or p.node.is_missing), root)
        message = "This has a syntax error, so it could not be measured. Fix that first."
        yield Issue("syntax-error", message, tree.path, fault.lines[0], severity="major")
        return
    for (check, part), count in measures(tree).items():
        limit = thresholds.get(check)
        if (
            limit is None
            or count <= limit
            or (check == "nested-control-flow" and count > limit + 1)
        ):
            continue
        message = _MESSAGES[check].format(name=_name(part.node), count=count, limit=limit)
        yield Issue(check, message, tree.path, 0 if part is root else part.lines[0])


def measures(tree: Tree) -> Counter[tuple[str, Part]]:
    """The number that each check compares with its threshold, for each part that it applies to."""
    counts = _Counts()
    code = _code_lines(tree)
    counts.add("file-lines", tree.parts[0], len(code))
    inside: dict[Part | None, _Context] = {None: _Context()}
    for part in tree.parts:
        if not part.kind:
            continue
        around = inside.get(part.parent) or _Context()
        if part.kind in _FUNCTIONS:
            counts.add("argument-count", part, _parameters(part.node))
            counts.add("method-lines", part, _body_lines(part.node, code))
            if around.scope and around.scope.kind in _CLASSES:
                counts.add("method-count", around.scope)
        is_scope = part.kind in _FUNCTIONS or part.kind in _CLASSES
        inside[part] = _Context(part) if is_scope else _count_flow(part, around, counts)
    return counts.of


def _count_flow(part: Part, around: _Context, counts: _Counts) -> _Context:
    """Cognitive complexity: 1 for each break in the flow, plus 1 for each level it is nested."""
    function = around.scope if around.scope and around.scope.kind in _FUNCTIONS else None
    nesting, depth, condition = around.nesting, around.depth, None
    if part.kind == "return_statement":
        counts.add("return-statements", function)
    elif operator := _operator(part):
        condition = around.condition or part
        counts.add("complex-logic", condition)
        counts.add("method-complexity", function, operator != _operator(part.parent))
    elif part.kind in _GROUPING:
        condition = around.condition
    elif part.kind in _BRANCHES and not _is_else_if(part):
        counts.add("method-complexity", function, 1 + nesting)
        nesting += 1
        if part.kind in _CONTROL:
            depth += 1
            counts.add("nested-control-flow", part, depth)
    if part.kind == "if_statement":
        alternatives = part.node.children_by_field_name("alternative")
        counts.add("method-complexity", function, len(alternatives))
    return _Context(around.scope, nesting, depth, condition)


def _operator(part: Part | None) -> str:
    if part is None or part.kind not in ("boolean_operator", "binary_expression"):
        return ""
    operator = part.node.child_by_field_name("operator")
    return operator.type if operator and operator.type in ("and", "or", "&&", "||") else ""


def _is_else_if(part: Part) -> bool:
    parent = part.parent
    if part.kind != "if_statement" or parent is None:
        return False
    return parent.kind == "else_clause" or (
        parent.kind == "if_statement"
        and parent.node.child_by_field_name("alternative") == part.node
    )


def _code_lines(tree: Tree) -> list[int]:
    """The lines that hold more than comments and docstrings."""
    prose: set[Part | None] = set()
    lines = set()
    for part in tree.parts[1:]:
        alone = part.kind == "expression_statement" and len(part.children) == 1
        if part.parent in prose or (alone and part.children[0].kind == "string"):
            prose.add(part)
        elif not part.children:
            lines.add(part.lines[0])
    return sorted(lines)


def _body_lines(function: Node, code: list[int]) -> int:
    body = function.child_by_field_name("body")
    if body is None:
        return 0
    braces = body.child_count > 0 and body.children[0].type == "{"
    first, last = body.start_point[0] + 1 + braces, body.end_point[0] + 1 - braces
    return bisect_left(code, last + 1) - bisect_left(code, first)


def _declarators(node: Node | None) -> Iterator[Node]:
    """A function and, in C and C++, the nodes within it that hold its parameters and its name."""
    while node:
        yield node
        by_reference = node.type == "reference_declarator"
        node = node.children[-1] if by_reference else node.child_by_field_name("declarator")


def _parameters(function: Node) -> int:
    for node in _declarators(function):
        if listed := node.child_by_field_name("parameters"):
            return sum(
                not child.type.endswith("comment") and child.text not in _NOT_PARAMETERS
                for child in listed.named_children
            )
    return 0


def _name(node: Node) -> str:
    *_, inner = _declarators(node)
    name = node.child_by_field_name("name") or (inner if inner is not node else None)
    return f"“{name.text[:80].decode(errors='replace')}”" if name and name.text else "This function"
