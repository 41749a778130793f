"""From a text's statements to a program: on start, the events, the functions and the comments."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from tree_sitter import Node

from evalnb.subjects.makecode import kinds
from evalnb.subjects.makecode.metadata import SPECS
from evalnb.subjects.makecode.program import (
    CODE,
    Block,
    Comment,
    Program,
    Script,
    disable_duplicates,
    reporter,
)
from evalnb.subjects.makecode.text.nodes import text_in

_FUNCTION = f"{CODE}function"
_EMPTY_VALUES: tuple[dict[str, str], ...] = ({}, {"NUM": "0"}, {"TEXT": ""}, {"BOOL": "FALSE"})
_NOT_WORDS = re.compile(r"""^(?://%|#%).*|@highlight|@validate-\S+|@collapsed|[/*#"'\s]""")


class Assembly:
    """Names are resolved at the end, since a function may be used above its definition."""

    def __init__(self, inlines_handlers: bool, outside: Collection[str]) -> None:
        self.inlines_handlers = inlines_handlers
        self.declarations: list[Block] = []  # of the variables at the top
        self.scope: Node | None = None  # the body of the function being read
        self._scopes: dict[Block, Node | None] = {}
        self._functions: list[Block] = []
        self._outside = outside
        self._defined: set[tuple[str, bool]] = set()
        self._mentions: list[tuple[Block, str, bool]] = []

    def define(self, name: str, function: Block, *, member: bool) -> None:
        function.type, function.fields = "function_definition", {"function_name": name}
        self._functions.append(function)
        self._scopes[function] = self.scope
        self._defined |= {(name, False), (name, member)}

    def may_name(self, block: Block, name: str, *, member: bool = False) -> None:
        """The block becomes a call if the student defines a function (or method) of that name."""
        self._mentions.append((block, name, member))
        self._scopes[block] = self.scope

    def program(self, top: list[Block], comment_nodes: list[Node], lines: list[bytes]) -> Program:
        references = {block for block, _, _ in self._mentions if block.type == "variables_get"}
        calls = [
            (block, name)
            for block, name, member in self._mentions
            if (name, member) in self._defined or (not member and name in self._outside)
        ]
        for block, name in calls:
            block.type, block.fields = "function_call", {"function_name": name}
        references = {block for block in references if block.type == "function_call"}
        if self.inlines_handlers:
            self._inline(top, references, Counter(name for _, name in calls))
        blocks = [block for head in (*top, *self._functions) for block in head.walk()]
        empty = {kinds.function_name(f) for f in self._functions if not f.bodies["STACK"]}
        for block in blocks:
            _take_handler(block, references, empty)
            for value in block.inputs.values():
                if value.type == "function_call":
                    value.type = "function_call_output"
        comments = _unattached(_comments(comment_nodes, lines), self._functions)
        program = Program(self._scripts(top, blocks), comments)
        for block in program.blocks:  # those that the text only implies have no line
            for child in block.children():
                if not child.line:
                    child.line = child.last_line = block.line
        return program

    def _inline(self, top: list[Block], references: set[Block], uses: Counter[str]) -> None:
        """A function defined only to be handed to an event is no function of the student's own."""
        named = {kinds.function_name(function): function for function in self._functions}
        inlined = set()
        for block in [block for head in (*top, *self._functions) for block in head.walk()]:
            for slot, value in block.inputs.items():
                name = kinds.function_name(value)
                if (
                    value in references
                    and uses[name] == 1
                    and self._scopes[value] == self._scopes[named[name]]
                ):
                    block.inputs[slot] = function = named[name]
                    function.type, function.fields = _FUNCTION, {}
                    inlined.add(function)
        self._functions = [function for function in self._functions if function not in inlined]

    def _scripts(self, top: list[Block], blocks: list[Block]) -> list[Script]:
        sets = Counter(block.fields["VAR"] for block in blocks if block.type == "variables_set")
        for block in self.declarations:
            value = block.inputs["VALUE"]
            block.implied = value.implied = sets[block.fields["VAR"]] > 1 and _is_empty(value)
        heads = [block for block in top if "HANDLER" in block.bodies] + self._functions
        if body := [block for block in top if "HANDLER" not in block.bodies]:
            start = Block("pxt-on-start", bodies={"HANDLER": body}, line=body[0].line)
            start.last_line, start.implied = start.line, all(block.implied for block in body)
            heads.append(start)
        scripts = [Script([head]) for head in sorted(heads, key=lambda head: head.line)]
        disable_duplicates(reversed(scripts))  # in text, a later handler replaces an earlier one
        return scripts


def _is_empty(value: Block) -> bool:
    return (
        not value.inputs
        and value.fields in _EMPTY_VALUES
        and (value.shadow or value.type in ("lists_create_with", f"{CODE}value"))
    )


def _take_handler(event: Block, references: set[Block], empty: set[str]) -> None:
    """Make the function that was passed to an event into its body."""
    slot = next(reversed(event.inputs), "") if kinds.is_extension(event) else "HANDLER"
    function = event.inputs.get(slot)
    if function is None:
        return
    if function.type != _FUNCTION and function not in references:
        if function.type == "function_call" and not kinds.is_extension(event):
            # As in on_shake(roll()): it is called once, there and then, and nothing is handed over.
            event.type = f"{CODE}call"
        return
    del event.inputs[slot]
    if function in references:
        event.bodies["HANDLER"] = [] if kinds.function_name(function) in empty else [function]
        return
    event.bodies["HANDLER"] = function.bodies["STACK"]
    event.line = min(event.line, function.line)
    spec = SPECS.get(event.type)
    for name, (given_as, type) in zip(function.inputs, spec.receives if spec else (), strict=False):
        as_variable = event.type in kinds.READS  # as the oldest radio events have it
        made = Block("variables_get", {"VAR": name}) if as_variable else reporter(name, type)
        for block in function.walk():
            if block.type.startswith("argument_reporter") and block.fields["VALUE"] == name:
                block.type, block.fields = made.type, made.fields
        if as_variable:
            event.fields[f"HANDLER_{given_as}"] = name
        else:
            event.inputs[f"HANDLER_DRAG_PARAM_{given_as}"] = made


def _comments(nodes: list[Node], lines: list[bytes]) -> Iterator[tuple[Comment, bool]]:
    """Each, and whether it is a docstring. Lines of comment that adjoin are one, as on a block."""
    runs: list[list[Node]] = []
    for node in sorted(nodes, key=lambda node: node.start_byte):
        if runs and _continues(runs[-1][-1], node, lines):
            runs[-1].append(node)
        else:
            runs.append([node])
    for run in runs:
        texts = [text_in(node) for node in run]
        if any(_NOT_WORDS.sub("", text) for text in texts):
            line, last_line = run[0].start_point.row + 1, run[-1].end_point.row + 1
            yield Comment("\n".join(texts), line=line, last_line=last_line), run[0].type == "string"


def _continues(above: Node, below: Node, lines: list[bytes]) -> bool:
    (row, column), one_line = above.start_point, ("//", "#")
    if below.start_point != (row + 1, column):
        return False
    after_code = lines[row][:column].strip()
    return (
        not after_code
        and text_in(above).startswith(one_line)
        and text_in(below).startswith(one_line)
    )


def _unattached(comments: Iterator[tuple[Comment, bool]], functions: list[Block]) -> list[Comment]:
    """A function takes the comment above it or on its first line, or its docstring."""
    by_line = {function.line: function for function in functions}
    left = []
    for comment, docstring in comments:
        owner = by_line.get(comment.line - 1) if docstring else by_line.get(comment.line)
        owner = owner or by_line.get(comment.last_line + 1)
        if owner and not owner.comment:
            owner.comment = comment.text
        else:
            left.append(comment)
    return left
