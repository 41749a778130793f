"""A checklist from a model circuit: its labelled voltages, and the parts that make them."""

from collections import Counter
from collections.abc import Sequence

from evalnb.model import EvalnbError, Item, Work
from evalnb.subjects.circuit.criteria import PARTS
from evalnb.subjects.circuit.nodes import connected, references
from evalnb.subjects.circuit.reading import Circuit, texts_in

MOST = 10


def draft(work: Work, examples: Sequence[str]) -> list[Item]:
    if not any(texts_in(work.files)):
        return []
    circuit = Circuit.read(work)
    working = connected(circuit)
    counts = Counter(e.name for e in circuit.elements if e in working and e.name in PARTS)
    parts = [Item("circuit_parts", {"part": name, "count": n}) for name, n in counts.most_common()]
    return (_voltages(circuit)[: MOST - len(parts[:2])] + parts)[:MOST]


def _voltages(circuit: Circuit) -> list[Item]:
    from evalnb.subjects.circuit.solver import solve  # numpy is slow to import

    try:
        solution = solve(circuit, references(circuit)[0])
    except EvalnbError:
        return []  # its parts can still be counted
    nodes = {e.words["te"].strip(): solution.node_at[e.a] for e in circuit.named("label")}
    return [
        Item("node_voltage", {"label": label, "volts": round(solution.volts[node], 2) + 0})
        for label, node in nodes.items()
        if label and node not in solution.floating
    ]
