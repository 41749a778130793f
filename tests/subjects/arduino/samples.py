"""Sketches and Wokwi diagrams in few words."""

import json
import re

_KINDS = {"r": "resistor", "btn": "pushbutton", "pot": "potentiometer", "bb": "breadboard-half"}
_KINDS |= {"sw": "slide-switch", "sr": "74hc595", "uno": "arduino-uno", "mega": "arduino-mega"}
_KINDS |= {"nano": "arduino-nano", "dht": "dht22", "esp": "esp32-devkit-v1"}

LAMP = "uno:13 r1:1, r1:2 led1:A, led1:C uno:GND.1"
BUTTON = "uno:2 btn1:1.l, btn1:2.l uno:GND.2"


def wokwi(wires, **settings):
    """Wires are "id:leg id:leg, ...", and an id's letters give the kind of part."""
    connections = [[*wire.split(), "green", []] for wire in wires.split(",") if wire.strip()]
    ids = dict.fromkeys(end.split(":")[0] for wire in connections for end in wire[:2])
    parts = []
    for id in ids | settings:
        stem = re.sub(r"\d+$", "", id)
        kind = _KINDS.get(stem, stem)
        parts.append({"id": id, "type": f"wokwi-{kind}", "attrs": settings.get(id, {})})
    return json.dumps({"version": 1, "parts": parts, "connections": connections}, indent=1)


def disguised(text, rng):
    """The same diagram with other ids, and its parts, wires and their ends in another order."""
    diagram = json.loads(text)
    rng.shuffle(diagram["parts"])
    rng.shuffle(diagram["connections"])
    names = {part["id"]: f"x{number}" for number, part in enumerate(diagram["parts"])}
    for part in diagram["parts"]:
        part["id"] = names[part["id"]]
    for wire in diagram["connections"]:
        ends = (end.split(":") for end in rng.sample(wire[:2], 2))
        wire[:2] = [f"{names[id]}:{leg}" for id, leg in ends]
    return json.dumps(diagram)


def cut(text, index):
    diagram = json.loads(text)
    del diagram["connections"][index]
    return json.dumps(diagram)


def crowds(parts=60):
    """Wirings of many identical parts, in the shapes that make a search explode."""
    pairs, triples = range(parts // 2), range(parts // 3)
    lamp = "{0} r{2}:1, r{2}:2 led{2}:A, led{2}:C {1}".format
    return {
        "a lamp on each pin": [lamp(f"mega:{n + 2}", "mega:GND.1", n) for n in pairs],
        "lamps in parallel": [lamp("mega:5V", "mega:GND.1", n) for n in pairs],
        "lamps on one switch": ["mega:5V sw1:1", *(lamp("sw1:2", "mega:GND.1", n) for n in pairs)],
        "like branches": [
            f"mega:5V btn{n}:1.l, btn{n}:2.l r{n}:1, btn{n}:2.r led{n}:A, "
            f"r{n}:2 mega:GND.1, led{n}:C mega:GND.1"
            for n in triples
        ],
        "like branches on one switch": [
            "mega:5V sw1:1",
            *(
                f"sw1:2 btn{n}:1.l, btn{n}:2.l r{n}:1, btn{n}:2.r led{n}:A, "
                f"r{n}:2 mega:GND.1, led{n}:C mega:GND.1"
                for n in triples
            ),
        ],
        "a ladder": [
            "mega:A0 r0:1",
            *(f"r{2 * n}:2 r{2 * n + 1}:1, r{2 * n + 1}:2 mega:GND.1" for n in pairs),
            *(f"r{2 * n}:2 r{2 * n + 2}:1" for n in pairs[:-1]),
        ],
        "one long chain": [
            *("mega:5V r0:1", *(f"r{n}:2 r{n + 1}:1" for n in range(parts - 1))),
            f"r{parts - 1}:2 mega:GND.1",
        ],
    }


def sketch(setup="", loop="delay(100);", above=""):
    return f"{above}\nvoid setup() {{ Serial.begin(9600); {setup} }}\nvoid loop() {{ {loop} }}\n"


def blink(on=1000, off=1000, pin=13):
    return sketch(
        f"pinMode({pin}, OUTPUT);",
        f'digitalWrite({pin}, HIGH); Serial.println("LED ON"); delay({on});\n'
        f'digitalWrite({pin}, LOW); Serial.println("LED OFF"); delay({off});',
    )
