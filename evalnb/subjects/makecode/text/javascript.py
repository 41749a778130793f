"""MakeCode's JavaScript, which is TypeScript."""

import re

from tree_sitter import Node, Query

from evalnb.subjects.makecode.program import CODE, Block, number
from evalnb.subjects.makecode.text import api
from evalnb.subjects.makecode.text.nodes import children, part, text_in
from evalnb.subjects.makecode.text.reader import Reader
from evalnb.subjects.syntax import grammar

_FUNCTIONS = ("arrow_function", "function_expression")
_COUNTING = re.compile(r"(?:let|var)([\w$]+)(?::number)?=0;\1(<=?).*;(?:\1\+\+|\+\+\1|\1\+=1)")


class JavaScript(Reader):
    language = "typescript"
    comments = Query(grammar(language), "(comment) @comment")
    inlines_handlers = False

    def declares(self, node: Node) -> bool:
        values = (part(declarator, "value") for declarator in children(node))
        return node.type in ("lexical_declaration", "variable_declaration") and not any(
            value and value.type in _FUNCTIONS for value in values
        )

    def dotted(self, node: Node) -> tuple[Node, str] | None:
        owner = part(node, "object") if node.type == "member_expression" else None
        return (owner, text_in(part(node, "property"))) if owner else None

    def on_statement_block(self, node: Node) -> list[Block]:
        return self.statements(children(node))

    on_lexical_declaration = on_variable_declaration = on_statement_block
    on_export_statement = on_else_clause = on_class_body = on_statement_block

    def on_enum_declaration(self, node: Node) -> list[Block]:
        return []

    on_interface_declaration = on_type_alias_declaration = on_enum_declaration

    def on_as_expression(self, node: Node) -> Block:
        return self.value(children(node)[0])

    on_non_null_expression = on_as_expression

    def on_string(self, node: Node) -> Block:
        return Block("text", {"TEXT": text_in(node)[1:-1]}, shadow=True)

    def on_template_string(self, node: Node) -> Block:
        holes = [child for child in children(node) if child.type == "template_substitution"]
        if not holes:
            return self.on_string(node)
        return self.join([self.on_string(node), *map(self.on_parenthesized_expression, holes)])

    def on_array(self, node: Node) -> Block:
        return self.array(children(node))

    def on_subscript_expression(self, node: Node) -> Block:
        return self.item(self.value(part(node, "object")), self.value(part(node, "index")))

    def on_member_expression(self, node: Node) -> Block:
        return self.member(node, children(node)[0], text_in(part(node, "property")))

    def on_call_expression(self, node: Node) -> Block:
        return self.call(children(node)[0], self.values(children(part(node, "arguments"))))

    on_new_expression = on_call_expression

    def on_binary_expression(self, node: Node) -> Block:
        left, right = self.value(part(node, "left")), self.value(part(node, "right"))
        return self.operation(text_in(part(node, "operator")), left, right)

    def on_unary_expression(self, node: Node) -> Block:
        sign, value = text_in(part(node, "operator")), self.value(part(node, "argument"))
        if sign == "!":
            return api.built_in("logic_negate", [value])
        return self.negative(value) if sign == "-" else api.other("operator", [value])

    def on_ternary_expression(self, node: Node) -> Block:
        return api.other("conditional", self.values(children(node)))

    def on_variable_declarator(self, node: Node) -> list[Block]:
        name, value = text_in(part(node, "name")), part(node, "value")
        if value and value.type in _FUNCTIONS:
            return self.define(name, self.value(value), node)
        return self.declare(
            name, self.value(value) if value else None, _type(node), self.depth == 2
        )

    def on_assignment_expression(self, node: Node) -> Block:
        sign = text_in(part(node, "operator")).removesuffix("=")
        return self.assign(children(node)[0], sign, self.value(part(node, "right")))

    on_augmented_assignment_expression = on_assignment_expression

    def on_update_expression(self, node: Node) -> Block:
        return self.assign(children(node)[0], text_in(part(node, "operator"))[0], number("1"))

    def on_if_statement(self, node: Node) -> Block:
        tests = []
        rest: Node | None = node
        while rest and rest.type == "if_statement":
            tests.append((part(rest, "condition"), part(rest, "consequence")))
            rest = next(iter(children(part(rest, "alternative"))), None)
        return self.branches(tests, rest)

    def on_switch_statement(self, node: Node) -> Block:
        inputs = {"VALUE": self.value(part(node, "value"))}
        cases = [line for case in children(part(node, "body")) for line in children(case)]
        return Block(f"{CODE}switch", inputs=inputs, bodies={"CASES": self.statements(cases)})

    def on_while_statement(self, node: Node) -> Block:
        return self.loop("device_while", [self.value(part(node, "condition"))], part(node, "body"))

    on_do_statement = on_while_statement

    def on_for_statement(self, node: Node) -> Block:
        start, test, step = (part(node, name) for name in ("initializer", "condition", "increment"))
        header = ";".join(
            "".join(text_in(each).split()).rstrip(";") for each in (start, test, step)
        )
        counting = _COUNTING.fullmatch(header)
        if counting and test and text_in(part(test, "operator")) == counting[2]:
            limit = self.value(part(test, "right"))
            return self.counting_loop(counting[1], limit, part(node, "body"), counting[2] == "<=")
        clauses = [self.value(clause) for clause in (start, test, step)]
        if (
            clauses[0].type == "variables_set"
        ):  # the loop's own index is no variable of the student's
            index = self.index(clauses[0].fields["VAR"], "number")
            own = [c for c in clauses if c.fields.get("VAR") == index.fields["VAR"]]
            clauses = [
                index,
                *(v for c in clauses for v in (c.inputs.values() if c in own else [c])),
            ]
        return self.loop("pxt_controls_for", clauses, part(node, "body"))

    def on_for_in_statement(self, node: Node) -> Block:
        array = self.value(part(node, "right"))
        index = self.index(text_in(part(node, "left")), self.element_type(array))
        return self.loop("pxt_controls_for_of", [index, array], part(node, "body"))

    def on_arrow_function(self, node: Node) -> Block:
        listed = children(part(node, "parameters"))
        parameters = {text_in(part(each, "pattern")): _type(each) or "number" for each in listed}
        if lone := part(node, "parameter"):
            parameters[text_in(lone)] = "number"
        return self.function(parameters, part(node, "body"))

    on_function_expression = on_arrow_function

    def on_function_declaration(self, node: Node) -> list[Block]:
        name = text_in(part(node, "name"))
        if name == "constructor" and node.parent and node.parent.parent:
            name = text_in(part(node.parent.parent, "name"))
        return self.define(name, self.on_arrow_function(node), node)

    on_method_definition = on_function_declaration

    def on_class_declaration(self, node: Node) -> list[Block]:
        return self.members(part(node, "body"))

    on_internal_module = on_abstract_class_declaration = on_class_declaration


def _type(node: Node) -> str:
    return re.sub(r"Array<(.*)>", r"\1[]", text_in(part(node, "type")).lstrip(": "))
