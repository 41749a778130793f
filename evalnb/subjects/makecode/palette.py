"""Every block that a teacher can pick, drawn with its defaults, in the order of the toolbox."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from evalnb.subjects.makecode import drawing, kinds
from evalnb.subjects.makecode.drawing import colours
from evalnb.subjects.makecode.labels import describe, label
from evalnb.subjects.makecode.metadata import CATEGORIES, OPTIONS, SPECS, Slot, Spec
from evalnb.subjects.makecode.program import Block, reporter

# The toolbox offers these only around a melody or tone, yet they are what plays it.
_WRAPPERS = ("music_playable_play", "music_playable_play_default_bkg")
# Events that a lesson names by their dropdown: "on shake", "on button B pressed".
_BY_CHOICE = ("device_button_event", "device_gesture_event", "device_pin_event", "input_on_sound")
_EXTENSIONS = ("bluetooth", "datalogger", "devices", "record", "servos")


@cache
def palette() -> list[dict[str, Any]]:
    """`[{"name", "colour", "blocks": [{"id", "label", "html"}]}]`, a drawer each."""
    drawers = []
    for name in sorted(CATEGORIES, key=lambda name: name in _EXTENSIONS):
        offered = [
            spec
            for spec in SPECS.values()
            if spec.category == name and (not spec.hidden or spec.id in _WRAPPERS)
        ]
        if blocks := [entry for spec in sorted(offered, key=_rank) for entry in _entries(spec)]:
            colour = colours.of_category(name)
            drawers.append({"name": CATEGORIES[name].label, "colour": colour, "blocks": blocks})
    families = [
        {"id": name, "label": words, "html": drawing.specimen(Block(words))}
        for name, (words, _) in kinds.FAMILIES.items()
    ]
    return [*drawers, {"name": "Any of a kind", "colour": colours.EXTENSION, "blocks": families}]


def _rank(spec: Spec) -> tuple[bool, int, str, float]:
    groups = ["", *CATEGORIES[spec.category].groups]
    place = groups.index(spec.group) if spec.group in groups else len(groups)
    return spec.advanced, place, spec.group, -spec.weight


def _entries(spec: Spec) -> Iterator[dict[str, str]]:
    block = _fresh(spec)
    if spec.id not in _BY_CHOICE:
        yield {"id": spec.id, "label": label(spec.id), "html": drawing.specimen(block)}
        return
    dropdown = next(iter(spec.slots.values()))
    block.fields[dropdown.name] = "any"
    yield {"id": spec.id, "label": label(spec.id), "html": drawing.specimen(block)}
    for choice in OPTIONS[dropdown.type]:
        block.fields[dropdown.name] = choice
        html = drawing.specimen(block)
        yield {"id": f"{spec.id}={choice}", "label": describe(block), "html": html}


def _fresh(spec: Spec, value: str = "") -> Block:
    """A block as it leaves the toolbox. `value` is for its field, where it is another's default."""
    block = Block(spec.id, mutation={"_expanded": "0"})
    for slot in spec.slots.values():
        if slot.kind == "field":
            block.fields[slot.name] = "." * 5 * spec.columns or _default(slot, value)
        elif slot.shadow in SPECS:
            block.inputs[slot.name] = _fresh(SPECS[slot.shadow], slot.default)
            block.inputs[slot.name].shadow = True
    block.inputs |= {name: reporter(name, type) for name, type in spec.receives}
    return block


def _default(slot: Slot, given: str) -> str:
    if options := OPTIONS.get(slot.type):
        known = (value for value in (given, given.upper(), slot.default) if value in options)
        return next(known, next(iter(options)))
    return slot.default if not given or given.startswith("Note.") else given  # notes are in hertz
