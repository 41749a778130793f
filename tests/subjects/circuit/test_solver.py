import json
import random
import re
import shutil
import subprocess

import pytest

from evalnb.model import Outcome
from evalnb.subjects.circuit.nodes import references
from evalnb.subjects.circuit.reading import Circuit
from evalnb.subjects.circuit.solver import MAX_UNKNOWNS, solve
from tests.subjects.circuit.samples import circuit, rail, random_network, resistor
from tests.support import SHARED, check, needs_shared, unavailable

CORPUS = SHARED / "lessons/data/circuits"
FIVE = rail("v", 5)
NPN = "0 1 0 0 100"


def out(volts, *parts):
    return check(
        "node_voltage", {"c.txt": circuit(*parts)}, label="out", volts=volts, tolerance=0.01
    )


@needs_shared
@pytest.mark.parametrize("path", sorted(CORPUS.glob("[tx]*/*")), ids=lambda path: path.name)
def test_posts_and_voltages_are_those_of_circuitjs(path):
    expected = json.loads((CORPUS / "expected" / f"{path.stem}.json").read_text())
    read = Circuit.parse(path.name, path.read_text())
    solution = solve(read, references(read)[0])
    posts = [[list(post) for post in element.posts] for element in read.elements]
    assert posts == [element["posts"] for element in expected["elements"] if element["posts"]]
    volts = {f"{x},{y}": solution.volts[node] for (x, y), node in solution.node_at.items()}
    assert volts == pytest.approx(expected["volts_at"], abs=expected["tolerance"])


@pytest.mark.parametrize("seed", range(12))
def test_random_networks_agree_with_ngspice(seed):
    if not shutil.which("ngspice"):
        unavailable("ngspice is not installed")
    text, netlist = random_network(random.Random(seed), 15)
    printed = subprocess.run(
        ["ngspice", "-b"], input=netlist, text=True, capture_output=True
    ).stdout
    expected = {name: float(v) for name, v in re.findall(r"^\s+(n\d+)\s+(\S+)$", printed, re.M)}
    read = Circuit.parse("", text)
    solution = solve(read)
    volts = {e.words["te"]: solution.volts[solution.node_at[e.a]] for e in read.named("label")}
    assert volts == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize(
    ("volts", "parts"),
    [
        (2, ["i 0 out: 0 0.002", resistor("out", 0, 1000)]),
        (9, ["i 0 out: 0 1 9", resistor("out", 0, 1000)]),
        (0, [FIVE, "i nowhere out: 0 1", resistor("out", 0, 1000)]),
        (5, [FIVE, "l v out: 0 1", resistor("out", 0, 100), "c out 0: 0 1e-6"]),
        (0, [FIVE, "s v out: 0 1 false", resistor("out", 0, 100)]),
        (5, [FIVE, "s v out: 0 false false", resistor("out", 0, 100)]),
        (5, [FIVE, "S out 0 v: 0 1 false 0 2"]),
        (2.5, [FIVE, resistor("v", "out", 1e7), "p out 0: 0 0 0 1e7"]),
        (2.5, [FIVE, resistor("v", "out", 1e6), "M out: 4 2.5"]),
        (5, [FIVE, "370 v out"]),
        (3.7375, [FIVE, "174 v 0 out: 0 1000 0.25 Knob"]),
        (1.5, ["172 out: 0 7 1.54 5 0 0 0.5 Slider"]),
        (5.6, [rail("v", 10.6), resistor("v", "out", 1000), "z 0 out: 2 default-zener"]),
        (0.6, ["i 0 out: 0 1", "d out 0: 1 0.6"]),
        (4, [FIVE, rail("g", 2.5), resistor("v", "out", 100), "f g 0 out: 0 1.5 0.02"]),
        (5, [FIVE, resistor("out", 0, 1e6), "f 0 out v: 1 1.5 0.02"]),
        (-0.58, [rail("v", -5), resistor("v", "out", 350), "f 0 0 out: 32 9 0.02"]),
        (-3, [rail("v", 1), resistor("v", "m", 1e3), resistor("m", "out", 3e3), "a m 0 out: 8"]),
        (-15, [FIVE, "a v 0 out: 8"]),
        (0, ["L a: 0 1 false 5 0", "I a out"]),
        (5, ["L a: 0 1 false 5 0", "431 a a out: 0 2"]),
        (5, [FIVE, "150 0 0 out: 4 2"]),
        (0, [FIVE, "151 0 v q: 0 2", "151 q v out: 0 2"]),
        # A comparator with hysteresis, driven past its threshold.
        (15, [FIVE, resistor("v", "p", 1e3), resistor("p", "out", 1e4), "a 0 p out: 8"]),
        (-15, [FIVE, resistor(0, "p", 1e3), resistor("p", "out", 1e4), "a v p out: 8"]),
    ],
)
def test_each_element(volts, parts):
    result = out(volts, *parts)
    assert result.outcome == Outcome.LOOKS_GOOD, (result.feedback, result.actual)


def coupled(coupling, second_ohms):
    """Two transistors, each driving the other's base."""
    return [
        *(FIVE, resistor("v", "out", 1000), resistor("v", "c", second_ohms)),
        *(f"t a out 0: {NPN}", f"t b c 0: {NPN}", *coupling),
    ]


CROSSED = [resistor("out", "b", 1e4), resistor("c", "a", 1e4)]
TIMED = ["c out b: 0 1e-5", "c c a: 0 1e-5", resistor("v", "a", 8e4), resistor("v", "b", 8e4)]
UNSTEADY = {
    "sine source": ["R out: 0 1 40 5 0"],
    "ring of inverters": [FIVE, "I out a", "I a b", "I b out"],
    "gate latch": [FIVE, "151 v a out: 0 2", "151 v out a: 0 2"],
    "Schmitt input between thresholds": [rail("v", 2.2), "150 v v out: 2 2"],
    "even transistor latch": coupled(CROSSED, 1000),
    "uneven transistor latch": coupled(CROSSED, 4700),
    "multivibrator": coupled(TIMED, 470),
    "op-amp with its inputs exchanged": [
        *(rail("v", 1), resistor("v", "m", 1e3), resistor("m", "out", 3e3), "a 0 m out: 8")
    ],
    "relaxation oscillator": [
        *(FIVE, "a m p out: 8", resistor("out", "m", 1e4), "c m 0: 0 1e-6"),
        *(resistor("out", "p", 1e4), resistor("p", 0, 1e4)),
    ],
}


@pytest.mark.parametrize("parts", UNSTEADY.values(), ids=UNSTEADY)
def test_a_circuit_with_no_steady_state_gets_no_voltage(parts):
    result = out(0, *parts)
    assert (result.outcome, result.actual) == (Outcome.COULD_NOT_CHECK, "")
    assert "no steady state" in result.feedback


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([rail("out", 5), "165 a b"], "cannot solve (CircuitJS's “165”)"),
        ([rail("out", 5), "d out 0: 2 mystery"], "does not know the diode model “mystery”"),
        ([FIVE, "c v out: 0 1e-6", "c out 0: 0 1e-6"], "only capacitors"),
        ([rail("out", 5), "t out out 0: 0 1 0 0 0"], "impossible value"),
        (
            [rail("out", 5), *(resistor("out", f"n{n}", 1) for n in range(MAX_UNKNOWNS))],
            "more than",
        ),
    ],
)
def test_what_cannot_be_solved_is_not_the_students_fault(parts, cause):
    result = out(5, *parts)
    assert result.outcome == Outcome.COULD_NOT_CHECK
    assert cause in result.feedback


def test_a_shorted_source_needs_work():
    result = out(5, rail("out", 5), "w out 0")
    assert result.outcome == Outcome.NEEDS_WORK
    assert "short-circuited" in result.feedback
    assert [place.label for place in result.evidence] == ["shorted"]
