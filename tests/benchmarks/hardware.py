"""Sketches, circuits and wiring, each beside what it replaces."""

import json
import random
import statistics
import subprocess
import time
from pathlib import Path

from evalnb.model import Outcome
from evalnb.subjects.circuit.reading import Circuit
from tests.subjects.arduino.samples import LAMP, blink, crowds, cut, disguised, wokwi
from tests.subjects.circuit.samples import circuit, rail, random_network, resistor
from tests.support import SHARED, check

ELEMES_WAIT = 8  # seconds on the clock, by design


def write_class(folder, criteria, works):
    checklist, students = folder / "checklist.json", folder / "class"
    for number, files in enumerate(works):
        (home := students / f"student-{number:03}").mkdir(parents=True)
        for name, text in files.items():
            (home / name).write_text(text)
    checklist.write_text(json.dumps({"format": 1, "name": "Hardware", "criteria": criteria}))
    return checklist, students


def arduino_class(folder: Path, students: int, seed: int) -> tuple[Path, Path]:
    rng = random.Random(seed)

    def work():
        pause = rng.choice([1000, 1000, 1000, 500]) + rng.randrange(20)
        wiring = wokwi(LAMP) if rng.random() < 0.8 else cut(wokwi(LAMP), rng.randrange(3))
        return {"sketch.ino": blink(pause, pause), "diagram.json": disguised(wiring, rng)}

    criteria = [
        {"use": "serial_output", "expect": "LED ON\nLED OFF"},
        {"use": "pin_blinks", "pin": 13, "every": 1},
        {"use": "wiring", "connections": wokwi(LAMP)},
    ]
    return write_class(folder, criteria, [work() for _ in range(students)])


def circuit_class(folder: Path, students: int, seed: int) -> tuple[Path, Path]:
    rng = random.Random(seed)

    def work():
        ohms, ratio = rng.randrange(100, 100_000), rng.choice([1, 1, 1, 2])
        parts = rail("Vin", 5), resistor("Vin", "Vout", ohms), resistor("Vout", 0, ohms * ratio)
        return {"circuit.txt": circuit(*parts)}

    criteria = [
        {"use": "node_voltage", "label": "Vout", "volts": 2.5},
        {"use": "circuit_parts", "part": "resistor", "count": 2},
    ]
    return write_class(folder, criteria, [work() for _ in range(students)])


KINDS = {"arduino": arduino_class, "circuit": circuit_class}


def seconds(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def verdict(use, files, **blanks):
    result = check(use, files, **blanks)
    assert result.outcome in (Outcome.LOOKS_GOOD, Outcome.NEEDS_WORK), result.feedback


def sketches(rng):
    for board in ("uno", "mega"):
        _, *times = (  # the first builds the core, if the cache lacks it
            seconds(verdict, "serial_output", {"s.ino": code}, expect="LED OFF", board=board)
            for code in (blink(rng.randrange(100, 1000)) for _ in range(8))
        )
        ours = statistics.median(times)
        print(
            f"Sketch built and run for 8 s, {board}: {ours * 1000:.0f} ms; "
            f"elemes waits {ELEMES_WAIT} s ({ELEMES_WAIT / ours:.0f} times)"
        )


def circuits(rng):
    for size in (3, 10, 30):
        ours, theirs = [], []
        for text, netlist in (random_network(rng, size) for _ in range(30)):
            ours.append(seconds(verdict, "node_voltage", {"c": text}, label="n1", volts=1))
            options = {"input": netlist.encode(), "capture_output": True, "check": True}
            theirs.append(seconds(subprocess.run, ["ngspice", "-b"], **options))
        mine, peer = statistics.median(ours), statistics.median(theirs)
        print(
            f"Circuit of {size + 1} nodes and {len(text.splitlines()) - 1} elements, "
            f"read and graded: {mine * 1000:.2f} ms; "
            f"ngspice solves it in {peer * 1000:.1f} ms ({peer / mine:.1f} times)"
        )


def published_circuits(_):
    """CircuitJS's own examples, against ngspice's least possible work: one resistor."""
    options = {"input": b"least\nV1 a 0 5\nR1 a 0 1k\n.op\n.end\n", "capture_output": True}
    ours, theirs = [], []
    for path in sorted(SHARED.glob("lessons/data/circuits/text/*.txt")):
        text = path.read_text()
        x, y = Circuit.parse("c", text).elements[0].posts[0]
        files = {"c": f"{text}\n207 {x} {y} {x} {y + 16} 4 probe"}
        ours.append(seconds(check, "node_voltage", files, label="probe", volts=1))
        theirs.append(seconds(subprocess.run, ["ngspice", "-b"], check=True, **options))
    if ours:
        mine, peer = statistics.median(ours), statistics.median(theirs)
        print(
            f"{len(ours)} published and sample circuits: median {mine * 1000:.2f} ms, slowest"
            f" {max(ours) * 1000:.1f} ms; ngspice {peer * 1000:.1f} ms ({peer / mine:.1f} times)"
        )


def wirings(rng):
    verdict("wiring", {"d": wokwi(LAMP)}, connections=wokwi(LAMP))  # imports networkx
    for name, wires in crowds(60).items():
        key = wokwi(",".join(wires))
        works = [key, *(cut(key, rng.randrange(60)) for _ in range(9))]
        right, *wrong = (
            seconds(verdict, "wiring", {"d": disguised(work, rng)}, connections=key)
            for work in works
        )
        print(
            f"Wiring of 60 parts, {name}: {right * 1000:.0f} ms when right, "
            f"at most {max(wrong) * 1000:.0f} ms with a wire cut"
        )


def main():
    rng = random.Random()
    for part in (sketches, circuits, published_circuits, wirings):
        part(rng)


if __name__ == "__main__":
    main()
