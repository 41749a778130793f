"""What a teacher puts in a block blank: `device_button_event=A|device_gesture_event=shake`."""

from dataclasses import dataclass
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

    def matches(self, block: Block) -> bool:
        if not self.values or not self.values.isdisjoint(block.fields.values()):
            return True
        typed_in = (value for value in block.inputs.values() if not value.inputs)
        return any(not self.values.isdisjoint(value.fields.values()) for value in typed_in)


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
    id = name if name in SPECS else _by_name().get(_plain(name), name)
    if id not in SPECS and len(id.split()) != 1:
        raise ValueError(f"must be a block, such as “show number”, not “{name}”")
    if not choice:
        return Wanted(frozenset([id]), frozenset(), label(id))
    slots = SPECS[id].slots.values() if id in SPECS else ()
    for slot in slots:
        if slot.kind == "field" and (values := _chosen(slot.type, choice)):
            return Wanted(
                frozenset([id]), frozenset(values), describe(Block(id, {slot.name: values[0]}))
            )
    if slots and all(slot.kind == "body" or slot.type in OPTIONS for slot in slots):
        offered = ", ".join(
            words for slot in slots for words in OPTIONS.get(slot.type, {}).values()
        )
        raise ValueError(f"has no choice “{choice}”: “{label(id)}” offers {offered or 'none'}")
    # A pin or a note sits in a dropdown of its own, inside the block.
    values = [
        choice,
        *(value for type in OPTIONS for value in _chosen(type, choice) if "." in value),
    ]
    shown = values[-1].rpartition(".")[2] if choice in values[1:] else choice
    return Wanted(frozenset([id]), frozenset(values), f"{label(id)} ({shown})")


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
        for name in (
            spec.id,
            label(spec.id),
            label(spec.id).split(" (")[0],
            spec.typescript,
            spec.python,
        ):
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
