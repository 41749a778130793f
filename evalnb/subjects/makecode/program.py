"""A program as a tree of blocks, whether it was written in blocks, JavaScript or Python."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from evalnb.model import CouldNotCheck
from evalnb.subjects.makecode.metadata import OPTIONS, Slot

Language = Literal["blocks", "javascript", "python"]

MAX_DEPTH = 150
PLAIN_TYPES = ("number", "string", "boolean")


@dataclass(slots=True, eq=False)
class Block:
    type: str
    fields: dict[str, str] = field(default_factory=dict)  # a variable's field holds its name
    inputs: dict[str, "Block"] = field(default_factory=dict)  # a function's, by parameter name
    bodies: dict[str, list["Block"]] = field(default_factory=dict)
    mutation: dict[str, str] = field(default_factory=dict)
    shadow: bool = False  # a default value, not a block that the student dragged in
    comment: str = ""
    line: int = 0  # in a text project
    last_line: int = 0
    # Set by the program:
    enabled: bool = True
    index: int = 0  # in `Program.blocks`, where all that it holds follows it, up to `end`
    end: int = 0

    @property
    def part(self) -> str:
        """What evidence calls it."""
        return f"block-{self.index}"

    def children(self) -> Iterator["Block"]:
        yield from self.inputs.values()
        for body in self.bodies.values():
            yield from body


@dataclass(slots=True, eq=False)
class Script:
    """An event, a function or a loose stack: whatever stands by itself on the canvas."""

    blocks: list[Block]
    x: float = 0
    y: float = 0
    disabled: Literal["", "loose", "duplicate"] = ""


@dataclass(frozen=True, slots=True)
class Comment:
    """A comment that belongs to no block."""

    text: str
    part: str = ""
    x: float = 0
    y: float = 0
    line: int = 0
    last_line: int = 0


class Program:
    def __init__(self, scripts: list[Script], comments: list[Comment]) -> None:
        self.scripts = scripts
        self.comments = comments
        self.blocks: list[Block] = []  # disabled ones too
        for script in scripts:
            for block in script.blocks:
                self._number(block, not script.disabled)

    def _number(self, block: Block, enabled: bool) -> None:
        block.enabled = enabled
        block.index = len(self.blocks)
        self.blocks.append(block)
        if block.inputs or block.bodies:
            for child in block.children():
                self._number(child, enabled)
        block.end = len(self.blocks)

    def inside(self, block: Block) -> list[Block]:
        """All that a block holds, at any depth."""
        return self.blocks[block.index + 1 : block.end]


def too_deep() -> CouldNotCheck:
    return CouldNotCheck(
        f"The program is nested more than {MAX_DEPTH} deep. Ask the student to simplify it."
    )


def number(digits: str) -> Block:
    return Block("math_number", {"NUM": digits}, shadow=True)


def reporter(name: str, type: str) -> Block:
    """The block that stands for a parameter."""
    kind = type if type in PLAIN_TYPES else "array" if type.endswith(("Array", "[]")) else "custom"
    return Block(f"argument_reporter_{kind}", {"VALUE": name})


def pin(member: str, slot: Slot) -> Block:
    """The dropdown that names a pin, such as `DigitalPin.P0`, in the input of a pin block."""
    readable = member.replace("AnalogPin", "AnalogReadWritePin")
    if slot.shadow == "analog_read_write_pin_shadow" and readable in OPTIONS["AnalogReadWritePin"]:
        return Block(slot.shadow, {"pin": readable}, shadow=True)
    kind = "digital" if member.startswith("Digital") else "analog"
    return Block(f"{kind}_pin_shadow", {"pin": member}, shadow=True)
