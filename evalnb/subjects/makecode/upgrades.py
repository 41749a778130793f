"""Blocks saved by older editors, made into what today's editor makes of them."""

from evalnb.subjects.makecode.metadata import SPECS
from evalnb.subjects.makecode.program import Block, number, pin

_PIN_INPUTS = {
    spec.id: pins
    for spec in SPECS.values()
    if (pins := [slot for slot in spec.slots.values() if slot.shadow.endswith("pin_shadow")])
}


def upgrade(block: Block, version: str) -> None:
    fields = block.fields
    match block.type:
        case "basic_show_icon" | "builtin_image" if fields.get("i") == "IconNames.EigthNote":
            fields["i"] = "IconNames.EighthNote"
        case "device_note" if "note" in fields:
            fields["name"] = fields.pop("note")
        case "device_get_acceleration":
            block.type = "device_acceleration"
        case "device_print_message" if "message" in block.inputs:
            block.inputs["text"] = block.inputs.pop("message")
        case _ if "LED00" in fields:
            block.fields = {"LEDS": _picture(fields)}
        case kind if kind in _PIN_INPUTS and version:
            for slot in _PIN_INPUTS[kind]:
                if slot.name in fields:
                    block.inputs = {slot.name: pin(fields.pop(slot.name), slot)} | block.inputs
        case _ if version.startswith("0."):
            _from_first_editor(block)


def _picture(fields: dict[str, str]) -> str:
    columns = range(10 if "LED50" in fields else 5)
    rows = (
        " ".join("#" if fields.get(f"LED{x}{y}") == "TRUE" else "." for x in columns)
        for y in range(5)
    )
    return "\n".join(rows)


def _from_first_editor(block: Block) -> None:
    inputs = block.inputs
    if block.type == "device_random" and "min" not in inputs:
        block.inputs = {"min": number("0")} | inputs
    elif block.type == "math_arithmetic" and block.fields.get("OP") == "DIVIDE":
        block.type, block.fields = "math_js_op", {"OP": "idiv"}
        block.inputs = {
            new: inputs[old] for old, new in (("A", "ARG0"), ("B", "ARG1")) if old in inputs
        }
    elif block.type == "radio_on_packet":
        received = block.mutation.get("callbackproperties", "")
        text, numeric = "receivedString" in received, "receivedNumber" in received
        block.type = "radio_on_" + ("value" if text and numeric else "string" if text else "number")
        names = [
            block.fields.get(n, n) for n in ("receivedString", "receivedNumber") if n in received
        ]
        receives = SPECS[block.type].receives
        block.fields = {f"HANDLER_{p}": name for (p, _), name in zip(receives, names, strict=False)}
