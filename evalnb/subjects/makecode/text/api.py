"""The blocks that stand for calls, constants and operators, the same in both languages."""

import re
from collections import defaultdict
from collections.abc import Sequence

from evalnb.subjects.makecode.metadata import (
    MEMBER_BLOCKS,
    OPTIONS,
    PYTHON_MEMBERS,
    SPECS,
    Slot,
    Spec,
)
from evalnb.subjects.makecode.program import CODE, Block, pin

_CONSTANT = f"{CODE}constant"
_LITERALS = {"math_number": "number", "text": "string", "logic_boolean": "boolean"}
_MEMBERS = PYTHON_MEMBERS | {
    name: name for names in OPTIONS.values() for name in names if "." in name
}
_FUNCTIONS = {
    name: spec for spec in SPECS.values() for name in (spec.typescript, spec.python) if name
}
_FUNCTIONS |= {name: _FUNCTIONS[f"basic.{name}"] for name in ("forever", "pause")}
_FUNCTIONS |= {"Array.insert": SPECS["array_insertAt"], "Array.index": SPECS["array_indexof"]}
_METHODS: dict[str, dict[str, Spec]] = defaultdict(dict)  # by name, then by the object's class
for _name, _spec in _FUNCTIONS.items():
    if any(slot.argument == 0 for slot in _spec.slots.values()):
        _METHODS[_name.rpartition(".")[2]][_spec.typescript.rpartition(".")[0]] = _spec
NAMESPACES = {name.partition(".")[0] for name in _FUNCTIONS if "." in name} | {"console", "Buffer"}

# Functions whose blocks are built into the editor: the block, and the choice in its dropdown.
_BUILT_IN = {
    "Math.abs": ("math_op3", ""),
    "abs": ("math_op3", ""),
    "Math.pow": ("math_arithmetic", "POWER"),
    "int": ("math_js_round", "trunc"),
    "round": ("math_js_round", "round"),
    **{f"{home}{name}": ("math_op2", name) for home in ("", "Math.") for name in ("min", "max")},
    **{f"Math.{name}": ("math_js_op", name) for name in OPTIONS["function"]},
    **{f"Math.{name}": ("math_js_round", name) for name in OPTIONS["rounding"]},
}
_OPERATORS = {
    sign: (id, choice)
    for id, signs in {
        "math_arithmetic": {
            "ADD": "+",
            "MINUS": "-",
            "MULTIPLY": "*",
            "DIVIDE": "/",
            "POWER": "**",
        },
        "math_modulo": {"": "%"},
        "math_js_op": {"idiv": "//"},
        "logic_compare": {
            "EQ": "== === is",
            "NEQ": "!= !==",
            "LT": "<",
            "LTE": "<=",
            "GT": ">",
            "GTE": ">=",
        },
        "logic_operation": {"AND": "&& and", "OR": "|| or"},
    }.items()
    for choice, spellings in signs.items()
    for sign in spellings.split()
}


def other(name: str, values: Sequence[Block]) -> Block:
    """Code for which there is no block. What it holds still counts."""
    return Block(CODE + name, inputs=numbered("ARG", values))


def numbered(prefix: str, values: Sequence[Block]) -> dict[str, Block]:
    return {f"{prefix}{place}": value for place, value in enumerate(values)}


def built_in(id: str, values: Sequence[Block], choice: str = "") -> Block:
    """A block of the editor's own, with its dropdown's choice and its values in order."""
    slots = SPECS[id].slots.values()
    block = Block(id, {slot.name: choice for slot in slots if slot.kind == "field"})
    holes = [slot for slot in slots if slot.kind == "value"]
    block.inputs = {s.name: _fitted(value, s) for s, value in zip(holes, values, strict=False)}
    block.inputs |= {f"ARG{place}": values[place] for place in range(len(holes), len(values))}
    return block


def operation(sign: str, left: Block, right: Block) -> Block:
    if sign not in _OPERATORS:
        return other("operator", [left, right])
    id, choice = _OPERATORS[sign]
    return built_in(id, [left, right], choice)


def constant(name: str) -> Block | None:
    """A member of one of MakeCode's enums, such as `Button.A`."""
    if (member := _MEMBERS.get(name)) is None:
        return None
    id = MEMBER_BLOCKS.get(member.rpartition(".")[0], _CONSTANT)
    return Block(id, {next(iter(SPECS[id].slots)) if id in SPECS else "NAME": member})


def function(name: str, arguments: Sequence[Block]) -> Block | None:
    if name in _BUILT_IN:
        id, choice = _BUILT_IN[name]
        return built_in(id, arguments, choice)
    if name in ("pauseUntil", "pause_until"):
        return Block("pxt_pause_until", inputs=numbered("ARG", arguments))
    if name in _FUNCTIONS:
        return _filled(_FUNCTIONS[name], dict(enumerate(arguments, 1)))
    if name == "print":
        return other("console.log", arguments)
    return other(camel_case(name), arguments) if name.partition(".")[0] in NAMESPACES else None


def method(type: str, name: str, arguments: Sequence[Block]) -> Block:
    """`arguments` begin with the object. Where its type is not known, the name decides."""
    owner = "Array" if type.endswith("[]") else "String" if type == "string" else type
    specs = _METHODS.get(name, {})
    if spec := next(iter(specs.values()), None) if type in ("", "any") else specs.get(owner):
        return _filled(spec, dict(enumerate(arguments)))
    return other(f"{owner}.{camel_case(name)}", arguments)


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda found: found[1].upper(), name)


def returns(block: Block) -> str:
    return SPECS[block.type].returns if block.type in SPECS else "any"


def _filled(spec: Spec, arguments: dict[int, Block]) -> Block:
    block = Block(spec.id)
    for slot in spec.slots.values():
        if (value := arguments.pop(slot.argument, None)) is None:
            continue
        if slot.kind == "field" and _is_fixed(value):
            [block.fields[slot.name]] = value.fields.values()
        else:
            block.inputs[slot.name] = _fitted(value, slot)
    block.inputs |= {f"ARG{n}": value for n, value in arguments.items() if not _is_fixed(value)}
    return block


def _is_fixed(value: Block) -> bool:
    return value.type in (_CONSTANT, *_LITERALS) or (
        value.type in MEMBER_BLOCKS.values() and len(value.fields) == 1
    )


def _fitted(value: Block, slot: Slot) -> Block:
    """A literal takes the form of the input's own default: a slider, a time or a pin, say."""
    if value.type == "text_join" and len(value.inputs) == 1:  # `"" + x` only changes the type
        return value.inputs["ADD0"]
    if not _is_fixed(value) or slot.shadow not in SPECS:
        return value
    [typed] = value.fields.values()
    shadow = SPECS[slot.shadow]
    if "Pin." in typed and slot.shadow.endswith("pin_shadow"):
        fitted = pin(typed, slot)
    elif shadow.returns == _LITERALS.get(value.type) and [
        (part.kind, part.type in OPTIONS) for part in shadow.slots.values()
    ] == [("field", False)]:
        fitted = Block(shadow.id, dict.fromkeys(shadow.slots, typed), shadow=True)
    else:
        return value
    fitted.line, fitted.last_line = value.line, value.last_line
    return fitted
