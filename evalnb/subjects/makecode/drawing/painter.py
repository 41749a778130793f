"""One block, with all that it holds, as HTML."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from evalnb.model import MARKED
from evalnb.subjects.makecode.drawing import colours, fields, layout
from evalnb.subjects.makecode.drawing.fields import text
from evalnb.subjects.makecode.drawing.layout import Part
from evalnb.subjects.makecode.metadata import OPTIONS, SPECS
from evalnb.subjects.makecode.program import Block

MAX_BLOCKS = 3000  # drawn in one picture
MAX_DEPTH = 40

_LITERALS = {
    id: slot
    for id, spec in SPECS.items()
    if len(spec.parts) == 1 and spec.category not in ("variables", "functions", "grey")
    for slot in spec.slots.values()
    if slot.kind == "field" and slot.type not in OPTIONS
}
_TALL = {id for id, spec in SPECS.items() if spec.columns}


class Painter:
    """Draws the scripts of one picture. `marks` holds the labels of each part to be marked."""

    def __init__(self, marks: Mapping[str, Sequence[str]]) -> None:
        self.marks = marks
        self.room = MAX_BLOCKS

    def script(self, blocks: Sequence[Block], *, event: bool) -> str:
        first = blocks[0]
        if first.type in SPECS and SPECS[first.type].shape == "value":
            return self._value(first, 0)
        return self._stack(blocks, 0, hat=event)

    def note(self, words: str, part: str = "") -> str:
        self.room -= 1
        marked, flag = self._mark(part)
        return f'<span class="evalnb-mc-note{marked}">{text(words)}{flag}</span>'

    def _stack(self, blocks: Sequence[Block], depth: int, *, hat: bool = False) -> str:
        drawn = []
        for block in blocks:
            if self.room <= 0 or depth > MAX_DEPTH:
                drawn.append(_left_out(blocks[-1].end - block.index))
                break
            drawn.append(self._statement(block, depth, hat))
        return "".join(drawn)

    def _statement(self, block: Block, depth: int, hat: bool) -> str:
        marked, tail = self._begin(block)
        row = f"evalnb-mc-row{' evalnb-mc-tall' * (block.type in _TALL)}{marked}"
        line: list[Part] = []
        drawn = []
        for part in layout.parts(block):
            if isinstance(part, str) or part.kind != "body":
                line.append(part)
                continue
            drawn.append(f'<div class="{row}">{self._line(block, line, depth)}{tail}</div>')
            held = self._stack(block.bodies.get(part.name, ()), depth + 1)
            drawn.append(f'<div class="evalnb-mc-mouth">{held}</div>')
            line, row, tail = [], "evalnb-mc-row", ""
        last = self._line(block, line, depth) + tail
        if not drawn:
            return f'<div class="{row}" {_fill(block)}>{last}</div>'
        return (
            f'<div class="evalnb-mc-c{" evalnb-mc-hat" * hat}" {_fill(block)}>'
            f'{"".join(drawn)}<div class="{row}">{last}</div></div>'
        )

    def _value(self, block: Block, depth: int) -> str:
        if self.room <= 0 or depth > MAX_DEPTH:
            return _left_out(block.end - block.index)
        marked, tail = self._begin(block)
        if slot := _LITERALS.get(block.type):
            words = fields.literal(block.type, next(iter(block.fields.values()), slot.default))
            return f'<span class="evalnb-mc-typed{marked}">{words}</span>{tail}'
        boolean = block.type in SPECS and SPECS[block.type].returns == "boolean"
        shape = "hex" if boolean else "round evalnb-mc-tall" if block.type in _TALL else "round"
        line = self._line(block, layout.parts(block), depth)
        return f'<span class="evalnb-mc-{shape}{marked}" {_fill(block)}>{line}{tail}</span>'

    def _line(self, block: Block, parts: Sequence[Part], depth: int) -> str:
        drawn = []
        for part in parts:
            if isinstance(part, str):
                drawn.append(_label(part))
            elif part.name in block.inputs:
                drawn.append(self._value(block.inputs[part.name], depth + 1))
            elif part.kind == "field" or part.name in block.fields:
                drawn.append(fields.field(part, block.fields.get(part.name, part.default)))
            else:
                shape = " evalnb-mc-hex" * (part.type == "boolean")
                drawn.append(f'<span class="evalnb-mc-hole{shape}"></span>')
        return "".join(drawn)

    def _begin(self, block: Block) -> tuple[str, str]:
        """Count a block as drawn. Gives its extra class, and what follows its words."""
        self.room -= 1
        marked, flag = self._mark(block.part)
        return marked, (self.note(block.comment) if block.comment else "") + flag

    def _mark(self, part: str) -> tuple[str, str]:
        if part not in self.marks:
            return "", ""
        flags = (f'<mark class="evalnb-mc-flag">{text(label)}</mark>' for label in self.marks[part])
        return f" {MARKED}", "".join(flags)


@lru_cache(maxsize=2048)
def _label(words: str) -> str:
    """A break is left to the browser, and a loop's "do" to its shape."""
    return "" if words in ("|", "do") else f" {text(words.removesuffix(' do'))}"


def _fill(block: Block) -> str:
    return f'style="{colours.style(block.type) if block.enabled else colours.DISABLED}"'


def _left_out(count: int) -> str:
    return f'<span class="evalnb-mc-note">… and {count:,} more</span>'
