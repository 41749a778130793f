"""Time to grade MakeCode projects, start-up included, beside the real editor's.

    python -m tests.benchmarks.makecode [--students 1000] [--oracle FOLDER]

FOLDER holds an installed `oracle.mjs`, which drives the editor from npm in Chromium.
"""

import argparse
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from evalnb.formats import makecode
from evalnb.model import Checklist, Item
from tests.subjects.makecode import building
from tests.subjects.makecode.building import block, get, number

CHECKLIST = Checklist(
    "Ten criteria",
    (
        Item("block_used_n_times", {"block": "device_show_number", "count": 2}),
        Item("block_used_n_times", {"block": "controls_if", "count": 1}),
        Item("comment_used", {"count": 1}),
        Item("n_loops", {"count": 2}),
        Item("custom_function_called", {"count": 1}),
        Item("variable_usage", {"count": 2}),
        Item("responds_to_events", {"count": 2}),
        Item("uses_input"),
        Item("has_output"),
        Item("sends_radio_message"),
    ),
)
NAMES = ["score", "steps", "level"]
EDITORS = {"blocks": "blocksprj", "ts": "tsprj", "py": "pyprj"}


def statement(rng, depth):
    """The same statement as blocks, JavaScript and Python."""
    name, n = rng.choice(NAMES), rng.randrange(1, 1000)
    simple = [
        (building.show(get(name)), f"basic.showNumber({name})", f"basic.show_number({name})"),
        (block("variables_change", VAR=name, VALUE=number(n)), f"{name} += {n}", f"{name} += {n}"),
        (block("device_pause", pause=number(n)), f"basic.pause({n})", f"basic.pause({n})"),
        (
            block("radio_datagram_send", value=number(n)),
            f"radio.sendNumber({n})",
            f"radio.send_number({n})",
        ),
        (
            block("variables_set", VAR=name, VALUE=block("device_temperature")),
            f"{name} = input.temperature()",
            f"{name} = input.temperature()",
        ),
    ]
    if depth > 2 or rng.random() < 0.75:
        return rng.choice(simple)
    xml, ts, py = body(rng, depth + 1)
    if rng.random() < 0.5:
        test = block("logic_compare", OP="GT", A=get(name), B=number(n))
        xml = block("controls_if", "<comment>Is it enough?</comment>", IF0=test, DO0=xml)
        return xml, f"// Is it enough?\nif ({name} > {n}) {ts}", f"if {name} > {n}:  # Enough?{py}"
    xml = block("controls_repeat_ext", TIMES=number(n), DO=xml)
    return xml, f"for (let i = 0; i < {n}; i++) {ts}", f"for i in range({n}):{py}"


def body(rng, depth=1):
    xml, ts, py = zip(*(statement(rng, depth) for _ in range(rng.randint(1, 5))), strict=True)
    return list(xml), "\n".join(["{", *ts, "}"]), "\n".join(["", *py]).replace("\n", "\n    ")


def program(rng):
    xml, ts, py = [], [f"let {name} = 0" for name in NAMES], [f"{name} = 0" for name in NAMES]
    for button in rng.sample(["A", "B", "AB"], rng.randint(1, 3)):
        blocks, script, python = body(rng)
        xml.append(building.on_button(button, *blocks))
        ts.append(f"input.onButtonPressed(Button.{button}, function () {script})")
        py.append(
            f"def on_{button}():{python}\ninput.on_button_pressed(Button.{button}, on_{button})"
        )
    blocks, script, python = body(rng)
    xml += [building.function("play", *blocks), building.on_start(building.call("play"))]
    ts.append(f"function play() {script}\nplay()")
    py.append(f"def play():{python}\nplay()")
    return {"blocks": building.workspace(*xml), "ts": "\n".join(ts), "py": "\n".join(py)}


def make_class(folder, students, seed, *, language="blocks", as_hex=False):
    rng = random.Random(seed)
    (folder / "class").mkdir(parents=True)
    (folder / "checklist.json").write_text(makecode.write(CHECKLIST)[0])
    firmware = building.FIRMWARE * 1900  # 1.3 MB, as a real download is
    for student in range(students):
        texts = building.project(EDITORS[language], **program(rng))
        path = folder / "class" / f"student-{student:04}.json"
        if as_hex:
            path.with_suffix(".hex").write_bytes(building.hex_file(texts, firmware))
        else:
            path.write_text(json.dumps(texts))
    return folder / "checklist.json", folder / "class"


KINDS = {
    "MakeCode blocks": make_class,
    "MakeCode .hex": partial(make_class, as_hex=True),
    "MakeCode JavaScript": partial(make_class, language="ts"),
    "MakeCode Python": partial(make_class, language="py"),
}


def ours(checklist, projects):
    command = [sys.executable, "-m", "evalnb", "grade", checklist, projects]
    os.sync()  # or the gradebook's first commit waits for the generated class to reach the disk
    start = time.perf_counter()
    subprocess.run(
        [*command, "--book", projects.parent / "class.evalnb"], check=True, capture_output=True
    )
    return time.perf_counter() - start


def editor(oracle, checklist, projects):
    """The median milliseconds a project, with one frame reused and the browser already started."""
    sample = projects.parent / "sample"
    sample.mkdir()
    for path in sorted(projects.iterdir())[:40]:
        shutil.copy(path, sample)
    command = ["node", "oracle.mjs", "time", checklist, sample]
    done = subprocess.run(command, cwd=oracle, check=True, capture_output=True, text=True)
    return json.loads(done.stdout)["total_ms"]["median"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--oracle", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        classes = {
            kind: make(Path(scratch, kind), options.students, random.randrange(2**32))
            for kind, make in KINDS.items()
        }
        costs = {kind: ours(*made) * 1000 / options.students for kind, made in classes.items()}
        for kind, cost in costs.items():
            print(f"{kind:22}{cost:8.2f} ms a project")
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(f"{'Peak memory':22}{peak:8.0f} MB")
        if options.oracle:
            peer = editor(options.oracle, *classes["MakeCode blocks"])
            ratio = peer / costs["MakeCode blocks"]
            print(f"{'The real editor':22}{peer:8.0f} ms a project, {ratio:.0f} times as long")


if __name__ == "__main__":
    main()
