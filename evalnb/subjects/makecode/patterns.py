"""What a teacher puts in a block blank: `device_button_event=A|device_gesture_event=shake`."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Annotated

from evalnb.model import Blank
from evalnb.subjects.makecode.kinds import FAMILIES
from evalnb.subjects.makecode.labels import describe, label
from evalnb.subjects.makecode.metadata import OPTIONS, SPECS
from evalnb.subjects.makecode.program import Block


@dataclass(frozen=True)
class Wanted:
    """A block or a family, perhaps with one choice in a dropdown, a variable's name or a value."""

    types: frozenset[str]
    values: frozenset[str]  # any of them will do; none means any
    words: str
    in_inputs: bool = False  # the value may be one that is plugged in

    def matches(self, block: Block) -> bool:
        plugged = (value for value in block.inputs.values() if self.in_inputs and not value.inputs)
        return not self.values or any(
            not self.values.isdisjoint(each.fields.values()) for each in (block, *plugged)
        )


@lru_cache(maxsize=1024)
def parse(pattern: str) -> tuple[Wanted, ...]:
    """The alternatives. Raises ValueError, worded to follow the blank's name."""
    return tuple(_wanted(alternative) for alternative in pattern.split("|"))


def words(pattern: str) -> str:
    return " or ".join(wanted.words for wanted in parse(pattern))


def quoted(pattern: str) -> str:
    names = (each.words if len(each.types) > 1 else f"“{each.words}”" for each in parse(pattern))
    return " or ".join(names)


def _wanted(text: str) -> Wanted:
    name, _, choice = (piece.strip() for piece in text.partition("="))
    if name in FAMILIES and not choice:
        return Wanted(FAMILIES[name][1], frozenset(), FAMILIES[name][0])
    id = _id_of(name)
    types = frozenset([id])
    if not choice:
        return Wanted(types, frozenset(), label(id))
    slots = SPECS[id].slots.values() if id in SPECS else ()
    for slot in slots:
        if slot.kind == "field" and (values := _chosen(slot.type, choice)):
            return Wanted(types, frozenset(values), describe(Block(id, {slot.name: values[0]})))
    if slots and all(slot.kind == "body" or slot.type in OPTIONS for slot in slots):
        offered = ", ".join(words for s in slots for words in OPTIONS.get(s.type, {}).values())
        raise ValueError(f"has no choice “{choice}”: “{label(id)}” offers {offered or 'none'}")
    # A pin or an arrow sits in a dropdown of its own, plugged into the block.
    members = [value for type in OPTIONS for value in _chosen(type, choice) if "." in value]
    shown = choice.rpartition(".")[2] if members else choice
    named = any(slot.kind == "field" and slot.type not in OPTIONS for slot in slots)
    return Wanted(types, frozenset([choice, *members]), f"{label(id)} ({shown})", not named)


def _id_of(name: str) -> str:
    """Any other word is taken for an extension's block, unless it looks like a slip of the hand."""
    if name in SPECS:
        return name
    if id := _by_name().get(_plain(name)):
        return id
    if near := get_close_matches(_plain(name), [*_by_name(), *FAMILIES], 1, 0.92):
        raise ValueError(f"must be a block: is “{name}” meant to be “{near[0]}”?")
    if len(name.split()) != 1:
        raise ValueError(f"must be a block, such as “show number”, not “{name}”")
    return name


def _chosen(type: str, choice: str) -> list[str]:
    return [
        value
        for value, words in OPTIONS.get(type, {}).items()
        if choice.lower() in (value.lower(), words.lower(), value.rpartition(".")[2].lower())
    ]


def _plain(name: str) -> str:
    return " ".join(name.lower().replace("…", " ").replace("...", " ").split())


@cache
def _by_name() -> dict[str, str]:
    """A hand-written checklist may name a block by its label, or as in JavaScript or Python."""
    names: dict[str, str] = {}
    for spec in sorted(SPECS.values(), key=lambda spec: spec.hidden):
        words = label(spec.id)
        for name in (spec.id, words, words.split(" (")[0], spec.typescript, spec.python):
            if name:
                names.setdefault(_plain(name), spec.id)
    return names


BlockPattern = Annotated[
    str,
    Blank(
        "block",
        help="A block. Add =A to require a choice in its dropdown, and | between alternatives.",
        check=parse,
        show=words,
    ),
]
