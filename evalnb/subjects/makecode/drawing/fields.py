"""What is set on a block itself: dropdowns, typed values and LED pictures."""

import math
import re
from functools import lru_cache
from html import escape

from evalnb.subjects.makecode.metadata import OPTIONS, PICTURES, Slot

MAX_TEXT = 2000  # characters of one value or comment
MAX_COLUMNS = 10

_NOTES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
_OCTAVES = {3: "Low", 4: "Middle", 5: "High"}
_VARIABLES = ("VAR", "HANDLER_")
_NAMES = ("function_name", "NAME", "VALUE")


def text(words: str) -> str:
    """A student's words, as text and nothing else."""
    return escape(words if len(words) <= MAX_TEXT else words[:MAX_TEXT] + "…", quote=False)


def field(slot: Slot, value: str) -> str:
    if slot.type == "leds":
        return _leds("".join(re.findall("[#.]", value[:MAX_TEXT])))
    if slot.name in ("CODE", "EXPRESSION"):
        return f'<span class="evalnb-mc-script">{text(value)}</span>'
    if options := OPTIONS.get(slot.type):
        value = value or next(iter(options))
        picture = _leds(PICTURES[value]) if value in PICTURES else ""
        return _menu(picture + text(options.get(value) or value.rpartition(".")[2]))
    if slot.name.startswith(_VARIABLES):
        return _menu(text(value))
    if slot.name in _NAMES and not slot.type:
        return f"<span>{text(value)}</span>"
    if member := re.fullmatch(r"(?:[A-Za-z_]\w*\.)+(\w+)", value[:MAX_TEXT]):
        return _menu(member[1])
    return f'<span class="evalnb-mc-typed">{text(value)}</span>'


def literal(id: str, value: str) -> str:
    """What the white pill of a number, a text or a picker says."""
    if id == "text":
        return f'"{text(value)}"'
    if id == "device_note":
        return _note(value)
    if id == "melody_editor":
        return "♫ " + text(value.strip('" '))
    if toggle := re.fullmatch("toggle([A-Z][a-z]+)([A-Z][a-z]+)", id):
        return toggle[1 if value == "true" else 2].upper()
    return text(value)


def _menu(html: str) -> str:
    return f'<span class="evalnb-mc-menu">{html}</span>'


def _note(frequency: str) -> str:
    if re.fullmatch(r"[1-9]\d\d", frequency):
        key = 57 + 12 * math.log2(int(frequency) / 440)  # semitones above C0
        octave, step = divmod(round(key), 12)
        if octave in _OCTAVES and abs(key - round(key)) < 0.1:
            return f"{_OCTAVES[octave]} {_NOTES[step]}"
    return text(frequency)


@lru_cache(maxsize=1024)
def _leds(picture: str) -> str:
    """Five rows of `#` and `.`, run together. Each LED is a line of no length with square ends."""
    columns = min(max(len(picture) // 5, 5), MAX_COLUMNS)
    lit = [divmod(n, columns) for n, led in enumerate(picture[: 5 * columns]) if led == "#"]
    grid = "".join(f"M0 {y}h{columns - 0.9:g}" for y in range(5))
    return (
        f'<svg class="evalnb-mc-leds" viewBox="-.5 -.5 {columns} 5" role="img" '
        f'aria-label="{len(lit)} LEDs lit"><path d="{grid}"/>'
        f'<path d="{"".join(f"M{x} {y}h0" for y, x in lit)}"/></svg>'
    )
