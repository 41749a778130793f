"""The words and slots of one block, in reading order."""

import re
from collections.abc import Iterator

from evalnb.subjects.makecode.metadata import SPECS, Slot, Spec
from evalnb.subjects.makecode.program import Block

Part = str | Slot

OPTIONAL = "||"


def parts(block: Block) -> list[Part]:
    """Everything that the block holds has a slot here, whether or not its spec foresees it."""
    spec = SPECS.get(block.type)
    if spec is None:
        return list(_unknown(block))
    if block.type == "controls_if":
        return list(_branches(block))
    if block.type == "lists_create_with" and not block.inputs:
        return ["empty array"]
    if block.type in ("lists_create_with", "text_join"):
        return [spec.parts[0], *(Slot(name, "value") for name in block.inputs)]
    shown = _unfolded(block, spec) if OPTIONAL in spec.parts else list(spec.parts)
    head = len(shown) - (isinstance(shown[-1], Slot) and shown[-1].kind == "body")
    shown[head:head] = [Slot(name, "value") for name in block.inputs if name not in spec.slots]
    shown[head:head] = [Slot(name, "field") for name in block.fields if _is_parameter(name, block)]
    return shown + [Slot(name, "body") for name in block.bodies if name not in spec.slots]


def _is_parameter(name: str, block: Block) -> bool:
    """The older radio events keep their parameters in fields."""
    return block.type.startswith("radio_on_") and name.lower().count("received") > 0


def _branches(block: Block) -> Iterator[Part]:
    names = (re.fullmatch(r"(?:IF|DO)(\d{1,6})", name) for name in (*block.inputs, *block.bodies))
    for number in sorted({0, *(int(name[1]) for name in names if name)}):
        yield from ("else if" if number else "if", Slot(f"IF{number}", "value", "boolean"), "then")
        yield Slot(f"DO{number}", "body")
    if "ELSE" in block.bodies or block.mutation.get("else") == "1":
        yield from ("else", Slot("ELSE", "body"))


def _unfolded(block: Block, spec: Spec) -> list[Part]:
    """Optional slots stay folded, as in the editor, unless the student opened or filled them."""
    fold = spec.parts.index(OPTIONAL)
    optional = [n for n, part in enumerate(spec.parts) if n > fold and isinstance(part, Slot)]
    expanded = block.mutation.get("_expanded", "")
    opened = optional[: int(expanded)] if re.fullmatch(r"\d\d?", expanded) else []
    filled = [
        n
        for n, part in enumerate(spec.parts)
        if isinstance(part, Slot) and part.name in block.inputs
        if not (expanded and block.inputs[part.name].shadow)
    ]
    last = max([fold, *opened, *filled])
    return [part for part in spec.parts[: last + 1] if part != OPTIONAL]


def _unknown(block: Block) -> Iterator[Part]:
    """An extension's block: its id and the names of its inputs are all the words there are."""
    yield _words(block.type)
    yield from (Slot(name, "field", "leds" * (name == "LEDS")) for name in block.fields)
    for name, value in block.inputs.items():
        if not (name.startswith("HANDLER_") or value.type == "variables_get"):
            yield _words(name)
        yield Slot(name, "value")
    yield from (Slot(name, "body") for name in block.bodies)


def _words(name: str) -> str:
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", name).lower().strip()
