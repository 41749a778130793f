"""Blocks in the words that they show on the canvas."""

import re
from functools import cache

from evalnb.subjects.makecode.metadata import OPTIONS, SPECS, Slot
from evalnb.subjects.makecode.program import CODE, Block

# Blocks whose own words are too few to tell them apart.
_NAMES = {
    "controls_if": "if",
    "controls_repeat_ext": "repeat",
    "device_while": "while",
    "pxt_controls_for": "for index",
    "pxt_controls_for_of": "for element",
    "logic_compare": "comparison",
    "logic_operation": "and / or",
    "logic_boolean": "true / false",
    "math_arithmetic": "arithmetic",
    "math_number": "number",
    "math_op2": "min / max",
    "math_js_op": "math function",
    "math_js_round": "round",
    "Math__constant": "math constant",
    "variables_get": "variable",
    "variables_set": "set variable",
    "variables_change": "change variable",
    "function_call": "call function",
    "function_call_output": "call function (for its value)",
    "lists_create_with": "array",
    "text": "text",
    "typescript_statement": "grey JavaScript statement",
    "typescript_expression": "grey JavaScript value",
    "device_gesture_event": "on gesture",
    "device_random": "pick random",
    "device_note": "note",
    "device_arrow": "arrow direction",
    "control_event_source_id": "event source",
    "control_event_value_id": "event value name",
    "array_indexof": "find index in array",
    "string_indexof": "find index in text",
    "array_unshift": "insert at beginning (for the new length)",
    "math_modulo": "remainder",
    "servoservostop": "stop servo",
    "device_plot": "plot",
    "device_unplot": "unplot",
    "device_point": "point",
    "device_led_toggle": "toggle",
    "game_create_sprite": "create sprite",
    "game_sprite_property": "sprite property",
    "game_sprite_set_property": "set sprite property",
    "game_sprite_change_xy": "change sprite property",
    "game_delete_sprite": "delete sprite",
    "game_pause": "pause game",
    "music_playable_play": "play",
    "music_playable_play_default_bkg": "play in background",
    "radio_on_number_drag": "on radio received number",
    "radio_on_string_drag": "on radio received string",
    "radio_on_value_drag": "on radio received name and value",
    "soundExpression_builtinPlayableSoundEffect": "built-in sound",
    "soundExpression_createSoundExpression": "sound effect",
}


@cache
def label(id: str) -> str:
    """A kind of block: "show number", "on button … pressed". An extension's goes by its id."""
    if id in _NAMES or id not in SPECS:
        return _NAMES.get(id, id.removeprefix(CODE))
    return _words(id, {}) or id


def describe(block: Block) -> str:
    """One block, with the choices in its dropdowns: "on button A pressed", "function jump"."""
    chosen = (block.type in SPECS and block.fields) and _words(block.type, block.fields)
    return chosen or label(block.type)


def _words(id: str, fields: dict[str, str]) -> str:
    words = []
    for part in SPECS[id].parts:
        if part == "||":
            break
        if isinstance(part, Slot):
            value = fields.get(part.name, "…") if part.type != "leds" else "…"
            words.append(OPTIONS.get(part.type, {}).get(value, value))
        elif part != "|":
            words.append(part)
    return re.sub(r"…( …)+", "…", " ".join(words)).strip("… ")
