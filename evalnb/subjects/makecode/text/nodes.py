"""Small questions about tree-sitter's nodes."""

from tree_sitter import Node

from evalnb.subjects.makecode.program import Block


def text_in(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def children(node: Node | None) -> list[Node]:
    """Without punctuation and comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def part(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def located(block: Block, node: Node) -> Block:
    if not block.line:
        block.line, block.last_line = node.start_point.row + 1, node.end_point.row + 1
    return block


def first_error(node: Node) -> Node:
    """The innermost, since the parser may give up on a whole function over one token in it."""
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node
