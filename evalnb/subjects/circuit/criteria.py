"""Criteria for CircuitJS circuits."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from evalnb.model import (
    Blank,
    CouldNotCheck,
    Count,
    NeedsWork,
    Result,
    criterion,
    looks_good,
    needs_work,
)
from evalnb.subjects.circuit import nodes
from evalnb.subjects.circuit.elements import KINDS, SOURCES, Element
from evalnb.subjects.circuit.keys import describes
from evalnb.subjects.circuit.quantities import in_words, quantity_in, volts_in_words
from evalnb.subjects.circuit.reading import Circuit

if TYPE_CHECKING:
    from evalnb.subjects.circuit.solver import Solution

GROUP = "Circuits"
PRECISION = 0.001  # volts

_FAMILIES = {"voltage source": ("voltage source", "rail", "slider rail")}
_NOT_PARTS = ("wire", "ground", "label", "output", "rail", "slider rail")
PARTS = tuple(dict.fromkeys(kind.name for kind in KINDS if kind.name not in _NOT_PARTS))


def _is_quantity(text: str) -> None:
    if quantity_in(text) is None:
        raise ValueError(f"must be a value such as 220, 4.7k or 100 nF, not {text}")


@criterion("The node labelled {label} is at {volts} V", group=GROUP)
def node_voltage(
    circuit: Circuit,
    label: Annotated[str, Blank(help="The text of a labeled node, in any letter case")],
    volts: float,
    tolerance: Annotated[float, Blank(minimum=0, help="How many volts it may be out")] = 0.1,
) -> Result:
    """Solves the circuit and reads a labelled node's steady voltage against ground."""
    label = label.strip()
    labels = _labelled(circuit, label)
    if not circuit.unknown and not circuit.named(*SOURCES):
        return needs_work("The circuit has no source, so nothing in it has a voltage.")
    expected = f"{volts_in_words(volts)} ± {volts_in_words(tolerance)}"
    misses = []
    for reference, readings in _readings(circuit, labels):
        worst = max(readings, key=lambda reading: abs(reading - volts))
        actual = volts_in_words(worst)
        if reference:
            actual += f" from the − end of the {in_words(reference.value or 0, 'V')} source"
        if abs(worst - volts) <= max(tolerance + 1e-6, PRECISION):
            result = looks_good(f"{label} is at {actual}.", map(circuit.evidence, labels))
            return replace(result, expected=expected, actual=actual)
        misses.append(actual)
    evidence = [circuit.evidence(each, f"should be {volts_in_words(volts)}") for each in labels]
    result = needs_work(f"{label} should be at {volts_in_words(volts)}, but is not.", evidence)
    return replace(result, expected=expected, actual=misses[0])


@criterion("The circuit has {keys}", group=GROUP)
def circuit_text(
    circuit: Circuit,
    keys: Annotated[str, Blank("long_text", help="One a line: a label, a part's name or a value")],
) -> Result:
    """Looks for labels, parts and values, or pieces of CircuitJS's text or XML, in either form."""
    elements = circuit.elements + circuit.unknown
    found = {
        key: next((element for element in elements if describes(key, element)), None)
        for key in filter(None, map(str.strip, keys.splitlines()))
    }
    if missing := [f"“{key}”" for key, element in found.items() if element is None]:
        return needs_work(f"The circuit lacks {', '.join(missing)}.")
    evidence = [circuit.evidence(element) for element in found.values() if element]
    return looks_good("The circuit has all that was asked for.", evidence)


@criterion("The circuit has at least {count} connected {part}", group=GROUP)
def circuit_parts(
    circuit: Circuit,
    part: Annotated[str, Blank("choice", choices=PARTS)],
    count: Count = 1,
    value: Annotated[str, Blank(check=_is_quantity, help="Such as 4.7k; empty for any")] = "",
) -> Result:
    """Counts parts of one kind, leaving out any with a loose end or a wire across it.

    Use it beside a voltage, which a source wired straight to the label would also give.
    """
    wanted = quantity_in(value)
    candidates = [
        element
        for element in circuit.named(*_FAMILIES.get(part, (part,)))
        if wanted is None or math.isclose(element.value or 0, wanted, rel_tol=0.01)
    ]
    connected = nodes.connected(circuit)
    working = [element for element in candidates if element in connected]
    name = f"{part} of {value.strip()}" if wanted is not None else part
    if len(working) >= count:
        feedback = f"The circuit has {len(working)} × {name}, connected."
        return looks_good(feedback, map(circuit.evidence, working))
    idle = [circuit.evidence(e, "loose or bypassed") for e in candidates if e not in connected]
    result = needs_work(f"The circuit needs {count} × {name}, connected and not bypassed.", idle)
    return replace(result, expected=str(count), actual=str(len(working)))


def _labelled(circuit: Circuit, label: str) -> list[Element]:
    """The labels with exactly this text or, failing that, with it in another letter case."""
    labels = circuit.named("label")
    for spell in (str, str.casefold):
        if found := [e for e in labels if spell(e.words["te"].strip()) == spell(label)]:
            return found
    raise NeedsWork(f"No node is labelled {label}: add a labeled node with that text.")


def _readings(
    circuit: Circuit, labels: list[Element]
) -> Iterator[tuple[Element | None, list[float]]]:
    """The labels' voltages, for each place where 0 V may be."""
    floats, charged = True, False
    for reference in nodes.references(circuit):
        solution = _solved(circuit, reference)
        at = {solution.node_at[label.a] for label in labels}
        charged |= at <= solution.charged
        if not at & solution.floating:
            floats = False
            yield reference, [solution.volts[node] for node in at]
    text = labels[0].words["te"]
    if floats and charged:
        raise CouldNotCheck(
            f"{text} has no steady voltage, as only capacitors join it to the rest: "
            "check it in CircuitJS."
        )
    if floats:
        raise NeedsWork(
            f"{text} is floating: no path leads from it to ground. Wires join only at their ends.",
            evidence=tuple(circuit.evidence(label, "floating") for label in labels),
        )


@lru_cache(maxsize=nodes.MAX_REFERENCES)
def _solved(circuit: Circuit, reference: Element | None) -> "Solution":
    from evalnb.subjects.circuit.solver import solve  # numpy is slow to import

    return solve(circuit, reference)
