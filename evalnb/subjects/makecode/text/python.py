"""MakeCode's Python, which has its own names for the same functions and imports nothing."""

import re
from itertools import pairwise

from tree_sitter import Node, Query

from evalnb.subjects.makecode.program import Block
from evalnb.subjects.makecode.text import api
from evalnb.subjects.makecode.text.nodes import children, part, text_in
from evalnb.subjects.makecode.text.reader import Reader
from evalnb.subjects.syntax import grammar

_TYPES = {"str": "string", "bool": "boolean", "int": "number", "float": "number", "list": "any[]"}


class Python(Reader):
    language = "python"
    comments = Query(
        grammar(language), "(comment) @comment (expression_statement (string) @comment)"
    )
    inlines_handlers = True

    on_integer = on_float = Reader.on_number

    def declares(self, node: Node) -> bool:
        return node.type == "expression_statement" and children(node)[0].type == "assignment"

    def dotted(self, node: Node) -> tuple[Node, str] | None:
        owner = part(node, "object") if node.type == "attribute" else None
        return (owner, text_in(part(node, "attribute"))) if owner else None

    def lines_in(self, node: Node) -> list[Node]:
        """tree-sitter lets wrong indentation pass, so that is checked here."""
        lines = children(node)
        if not lines and node.parent:
            raise self.syntax_error(node.parent)
        for above, below in pairwise(lines):
            same_row = below.start_point.row == above.end_point.row
            if not same_row and below.start_point.column != lines[0].start_point.column:
                raise self.syntax_error(below)
        return lines

    def on_block(self, node: Node) -> list[Block]:
        return self.statements(self.lines_in(node))

    def on_expression_statement(self, node: Node) -> list[Block]:
        return self.statements(child for child in children(node) if child.type != "string")

    def on_global_statement(self, node: Node) -> list[Block]:
        return []

    on_nonlocal_statement = on_import_statement = on_import_from_statement = on_global_statement
    on_decorator = on_global_statement

    def on_string(self, node: Node) -> Block:
        pieces = children(node)
        words = "".join(text_in(piece) for piece in pieces if piece.type == "string_content")
        text = Block("text", {"TEXT": words}, shadow=True)
        holes = [self.value(part(p, "expression")) for p in pieces if p.type == "interpolation"]
        return self.join([text, *holes]) if holes else text

    def on_list(self, node: Node) -> Block:
        return self.array(children(node))

    def on_list_comprehension(self, node: Node) -> Block:
        item, *clauses = children(node)
        loops = self.statements(clauses)
        return Block("lists_create_with", inputs={"ADD0": self.value(item)}, bodies={"FOR": loops})

    def on_subscript(self, node: Node) -> Block:
        return self.item(self.value(part(node, "value")), self.value(part(node, "subscript")))

    def on_attribute(self, node: Node) -> Block:
        return self.member(node, children(node)[0], text_in(part(node, "attribute")))

    def on_keyword_argument(self, node: Node) -> Block:
        return self.value(part(node, "value"))

    def on_call(self, node: Node) -> Block:
        callee, arguments = children(node)[0], self.values(children(part(node, "arguments")))
        if text_in(callee) == "len" and len(arguments) == 1:
            return self.length(arguments[0])
        return self.join(arguments) if text_in(callee) == "str" else self.call(callee, arguments)

    def on_binary_operator(self, node: Node) -> Block:
        left, right = self.value(part(node, "left")), self.value(part(node, "right"))
        return self.operation(text_in(part(node, "operator")), left, right)

    on_boolean_operator = on_binary_operator

    def on_comparison_operator(self, node: Node) -> Block:
        block, *rest = self.values(children(node))
        if len(rest) > 1:  # a < b < c
            return api.built_in("logic_compare", [block, *rest], "LT")
        return api.operation(text_in(part(node, "operators")), block, rest[0])

    def on_not_operator(self, node: Node) -> Block:
        return api.built_in("logic_negate", [self.value(part(node, "argument"))])

    def on_unary_operator(self, node: Node) -> Block:
        value = self.value(part(node, "argument"))
        return self.negative(value) if text_in(node)[0] == "-" else api.other("operator", [value])

    def on_conditional_expression(self, node: Node) -> Block:
        return api.other("conditional", self.values(children(node)))

    def on_assignment(self, node: Node) -> Block | list[Block]:
        target, right = children(node)[0], part(node, "right")
        name, value = text_in(target), self.value(right) if right else None
        if target.type == "identifier" and name not in self.types and name not in self.parameters:
            return self.declare(name, value, _type(node), self.depth == 2)
        if target.type == "pattern_list" and value:
            names = [text_in(each) for each in children(target) if each.type == "identifier"]
            self.types |= {name: self.types.get(name, "any") for name in names}
            return [value, *(api.built_in("variables_set", [], name) for name in names)]
        return self.assign(target, "", value) if value else []

    def on_augmented_assignment(self, node: Node) -> Block:
        sign = text_in(part(node, "operator")).removesuffix("=")
        return self.assign(children(node)[0], sign, self.value(part(node, "right")))

    def on_if_statement(self, node: Node) -> Block:
        clauses = [node, *node.children_by_field_name("alternative")]
        otherwise = part(clauses.pop(), "body") if clauses[-1].type == "else_clause" else None
        tests = [(part(clause, "condition"), part(clause, "consequence")) for clause in clauses]
        return self.branches(tests, otherwise)

    def on_while_statement(self, node: Node) -> Block:
        return self.loop("device_while", [self.value(part(node, "condition"))], part(node, "body"))

    def on_for_statement(self, node: Node) -> Block:
        name, over, body = text_in(part(node, "left")), part(node, "right"), part(node, "body")
        if over and over.type == "call" and text_in(part(over, "function")) == "range":
            bounds = self.values(children(part(over, "arguments")))
            if len(bounds) == 1 or (len(bounds) == 2 and bounds[0].fields == {"NUM": "0"}):
                return self.counting_loop(name, bounds[-1], body, inclusive=False)
            return self.loop("pxt_controls_for", [self.index(name, "number"), *bounds], body)
        array = self.value(over)
        index = self.index(name, self.element_type(array))
        return self.loop("pxt_controls_for_of", [index, array], body)

    on_for_in_clause = on_for_statement

    def on_lambda(self, node: Node) -> Block:
        parameters = {
            text_in(next(iter(children(each)), each)): _type(each) or "number"
            for each in children(part(node, "parameters"))
        }
        if "self" in parameters:
            parameters["self"] = "any"
        return self.function(parameters, part(node, "body"))

    def on_function_definition(self, node: Node) -> list[Block]:
        name = text_in(part(node, "name"))
        if name == "__init__" and node.parent and node.parent.parent:
            name = text_in(part(node.parent.parent, "name"))
        return self.define(name, self.on_lambda(node), node)

    def on_class_definition(self, node: Node) -> list[Block]:
        is_enum = "Enum" in text_in(part(node, "superclasses"))
        return [] if is_enum else self.members(part(node, "body"))


def _type(node: Node) -> str:
    written = text_in(part(node, "type"))
    if array := re.fullmatch(r"[Ll]ist\[(.*)\]", written):
        return _TYPES.get(array[1], array[1]) + "[]"
    return _TYPES.get(written, written)
