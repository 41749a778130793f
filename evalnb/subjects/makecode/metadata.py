"""What each block looks like and is called. scripts/makecode_metadata.py writes the data."""

import json
from pathlib import Path
from typing import Any, Literal, NamedTuple


class Slot(NamedTuple):
    """A dropdown or typed field, a hole for a value, or a body of statements."""

    name: str  # as in main.blocks
    kind: Literal["field", "value", "body"]
    type: str = ""  # for a dropdown, its key in OPTIONS
    default: str = ""
    shadow: str = ""  # the block that fills an untouched value
    argument: int = 0  # its place in a call, from 1; 0 is the object of a method


class Spec(NamedTuple):
    id: str
    parts: tuple[str | Slot, ...]  # words and slots; "|" may break the line; "||" starts options
    slots: dict[str, Slot]
    category: str
    shape: Literal["event", "statement", "value"]
    returns: str = ""
    group: str = ""
    weight: float = 0  # higher comes first in its category
    advanced: bool = False  # in the category's "more" drawer
    hidden: bool = False  # not in the toolbox
    columns: int = 0  # of its LED picture
    receives: tuple[tuple[str, str], ...] = ()  # the name and type of a handler's parameters
    repeatable: bool = False  # an event of which every copy runs
    handler_key: str = ""  # events that share it replace each other
    typescript: str = ""
    python: str = ""


class Category(NamedTuple):
    label: str
    colour: str
    weight: float
    advanced: bool
    groups: list[str]


def _spec(id: str, row: dict[str, Any]) -> Spec:
    parts = tuple(part if isinstance(part, str) else Slot(**part) for part in row.pop("parts"))
    return Spec(id, parts, {part.name: part for part in parts if isinstance(part, Slot)}, **row)


_DATA = json.loads(Path(__file__).with_suffix(".json").read_bytes())

SPECS = {id: _spec(id, row) for id, row in _DATA["blocks"].items()}
CATEGORIES = {name: Category(*row) for name, row in _DATA["categories"].items()}  # toolbox order
OPTIONS: dict[str, dict[str, str]] = _DATA["options"]  # each dropdown's values and their labels
PICTURES: dict[str, str] = _DATA["pictures"]  # icons and arrows: 25 of "#" and ".", row by row
PYTHON_MEMBERS: dict[str, str] = _DATA["python_members"]  # IconNames.HEART is IconNames.Heart
MEMBER_BLOCKS: dict[str, str] = _DATA["member_blocks"]  # the block for a lone member of an enum
