"""Finding the expected wiring inside a student's, whatever the parts are called.

Expected nets map to different nets of the student's, so nothing needed is bridged. The board's
pins fix some of them; what lies between falls into groups that are searched one at a time.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

import networkx as nx

from evalnb.model import CouldNotCheck
from evalnb.subjects.arduino.boards import SUPPLIES
from evalnb.subjects.arduino.nets import Chain, Net, Nets, Step
from evalnb.subjects.arduino.parts import TWO_LEGS, Part

Need = Chain | Part  # parts in series, or one with more than two legs

MAX_TRIES = 200_000
OHMS_TOLERANCE = 0.05

_GUARD = Step(Part("", "resistor"), "1", "2")
_MIRRORED = {"slide-switch": {"1": "3", "3": "1"}}


@dataclass(frozen=True)
class Placing:
    """The student's parts that are spoken for, and the student's net for each expected one."""

    parts: frozenset[Part] = frozenset()
    nets: dict[Net, Net] = field(default_factory=dict)
    taken: frozenset[Net] = frozenset()

    def plus(
        self, parts: Sequence[Part], nets: dict[Net, Net], inner: Sequence[Net] = ()
    ) -> "Placing":
        taken = self.taken.union(nets.values(), inner)
        return Placing(self.parts.union(parts), self.nets | nets, taken)


class Matcher:
    def __init__(self, expected: Nets, actual: Nets, values: bool) -> None:
        self.expected, self.actual, self.values = expected, actual, values
        wanted, had = (Counter(p.colour for p in n.parts if p.colour) for n in (expected, actual))
        # Colour tells LEDs apart only for a student who has the same set of colours.
        self.colours = len(wanted) > 1 and wanted <= had
        self.pins = dict.fromkeys((*SUPPLIES, *expected.joined(None)))
        self.start = Placing().plus(
            (), {expected.of(None, p): actual.of(None, p) for p in self.pins}
        )
        self._tries = count()

    def match(self) -> tuple[Placing, list[list[Need]]]:
        """What could be placed, and the groups that could not."""
        groups = self._groups()
        placing, left = self._place_all(groups)
        if left:  # an earlier group may have taken parts that only these could use
            again = self._place_all(left + [group for group in groups if group not in left])
            if not again[1]:
                return again
        return placing, left

    def ends(self, need: Need) -> list[Net]:
        nets = (
            (need.start, need.end)
            if isinstance(need, Chain)
            else self.expected.joined(need).values()
        )
        return [net for net in nets if not self.expected.is_loose(net)]

    def _groups(self) -> list[list[Need]]:
        """The most demanding first, each ordered outwards from the board."""
        others = [part for part in self.expected.parts if part.kind not in TWO_LEGS]
        chains = [c for c in self.expected.chains() if c.start != c.end or len(c.steps) > 1]
        needs: list[Need] = [need for need in (*others, *chains) if self.ends(need)]
        rank = {need: index for index, need in enumerate(needs)}
        graph: nx.Graph[Hashable] = nx.Graph()
        graph.add_nodes_from(needs)
        graph.add_edges_from(
            (need, net) for need in needs for net in self.ends(need) if net not in self.start.nets
        )
        groups = []
        for members in nx.connected_components(graph):
            first = max(
                (n for n in members if isinstance(n, Need)), key=lambda n: (self._hold(n), -rank[n])
            )
            order = [first, *(node for _, node in nx.bfs_edges(graph, first))]
            groups.append([node for node in order if isinstance(node, Need)])
        return sorted(groups, key=lambda group: -sum(map(self._demands, group)))

    def _hold(self, need: Need) -> int:
        """How far the board's pins decide where it is. Many parts share a supply."""
        fixed = (net for net in self.ends(need) if net in self.start.nets)
        return sum(1 if self.expected.is_supply(net) else 10 for net in fixed)

    def _demands(self, need: Need) -> int:
        parts = [step.part for step in need.steps] if isinstance(need, Chain) else [need]
        return self._hold(need) + sum(2 + (part.ohms is not None) for part in parts)

    def _place_all(self, groups: list[list[Need]]) -> tuple[Placing, list[list[Need]]]:
        placing, left = self.start, []
        for group in groups:
            placed = self._place(group, placing) if self._has_parts(group, placing) else None
            if placed is None:
                left.append(group)
            placing = placed or placing
        return placing, left

    def _has_parts(self, group: list[Need], placing: Placing) -> bool:
        """Counting spares the search from trying every order of too few parts."""
        if len(group) == 1:
            return True
        kinds = Counter(
            s.part.kind for need in group if isinstance(need, Chain) for s in need.steps
        )
        spare = (p for p in self.actual.parts if p not in placing.parts)
        return kinds <= Counter(part.kind for part in spare if self.actual.joined(part))

    def _place(self, group: Sequence[Need], placing: Placing) -> Placing | None:
        if not group:
            return placing
        for option in self.options(group[0], placing):
            if placed := self._place(group[1:], option):
                return placed
        return None

    def options(self, need: Need, placing: Placing) -> Iterator[Placing]:
        if isinstance(need, Chain):
            return self._chain_options(self.from_known_end(need, placing), placing)
        return self._part_options(need, placing)

    def from_known_end(self, chain: Chain, placing: Placing) -> Chain:
        def certainty(net: Net) -> tuple[bool, bool, bool]:
            loose, supply = self.expected.is_loose(net), self.expected.is_supply(net)
            return not loose, net in placing.nets, not supply

        return chain if certainty(chain.start) >= certainty(chain.end) else chain.reversed

    def _chain_options(self, chain: Chain, placing: Placing) -> Iterator[Placing]:
        kinds = {step.part.kind for step in chain.steps}
        recipes = [chain.steps]
        if "led" in kinds and "resistor" not in kinds:
            recipes.append((*chain.steps, _GUARD))  # adding a resistor to an LED is no fault
        starts = [placing.nets[chain.start]] if chain.start in placing.nets else self._nets()
        tried = set()
        for start in starts:
            for path in (p for steps in recipes for p in self._paths(start, steps, (), placing)):
                pairs = [(chain.start, start), (chain.end, self.actual.after(path[-1]))]
                nets = self._bind(pairs, placing)
                inner = [self.actual.after(step) for step in path[:-1]]
                # Paths that differ only in which of several like parts they use are one option.
                shared = tuple(net for net in inner if len(self.actual.legs(net)) > 2)
                look = tuple((nets or {}).values()), shared, tuple(step.part.name for step in path)
                if nets is not None and look not in tried:
                    tried.add(look)
                    yield placing.plus([step.part for step in path], nets, inner)

    def _paths(
        self, net: Net, wanted: tuple[Step, ...], path: tuple[Step, ...], placing: Placing
    ) -> Iterator[tuple[Step, ...]]:
        """Ways onward from a net through the wanted parts, in any order."""
        for step in self.actual.steps(net):
            self._spend()
            onward = self.actual.after(step)
            if step.part in placing.parts or onward == net:
                continue
            if any(s.part is step.part or self.actual.after(s) == onward for s in path):
                continue
            fitting = [want for want in wanted if self.fits(want, step)]
            if not fitting:
                continue
            used = max(fitting, key=lambda want: want.part.ohms is not None)
            rest = tuple(want for want in wanted if want is not used)
            if not rest:
                yield (*path, step)
            elif onward not in placing.taken:
                yield from self._paths(onward, rest, (*path, step), placing)

    def _part_options(self, part: Part, placing: Placing) -> Iterator[Placing]:
        legs = self.expected.joined(part)
        for candidate in self.like(part, placing):
            for turn in ({}, *filter(None, [_MIRRORED.get(part.kind)])):
                self._spend()
                pairs = [
                    (net, self.actual.of(candidate, turn.get(leg, leg)))
                    for leg, net in legs.items()
                ]
                if (nets := self._bind(pairs, placing)) is not None:
                    yield placing.plus([candidate], nets)

    def like(self, part: Part, placing: Placing) -> list[Part]:
        """The student's spare parts of the same kind."""
        spare = (other for other in self.actual.parts if other not in placing.parts)
        return [other for other in spare if part.kind in (other.kind, "")]

    def fits(self, want: Step, step: Step) -> bool:
        return want.part.kind == step.part.kind and not self.difference(want, step)

    def difference(self, want: Step, step: Step) -> str:
        """Why a part of the right kind will not do."""
        wanted, had = want.part, step.part
        if wanted.kind == "led":
            if want.enters != step.enters:
                return "direction"
            return "colour" if self.colours and wanted.colour not in ("", had.colour) else ""
        if not self.values or wanted.ohms is None or had.ohms is None:
            return ""
        return "" if math.isclose(wanted.ohms, had.ohms, rel_tol=OHMS_TOLERANCE) else "value"

    def _bind(self, pairs: list[tuple[Net, Net]], placing: Placing) -> dict[Net, Net] | None:
        """The new correspondences, unless they split an expected net or merge two."""
        new: dict[Net, Net] = {}
        for wanted, net in pairs:
            known = placing.nets.get(wanted, new.get(wanted))
            if self.expected.is_loose(wanted) or known == net:
                continue
            if known is not None or net in placing.taken or net in new.values():
                return None
            if self.actual.is_loose(net):
                return None
            new[wanted] = net
        return new

    def _nets(self) -> list[Net]:
        nets = (net for part in self.actual.parts for net in self.actual.joined(part).values())
        return list(dict.fromkeys(nets))

    def _spend(self) -> None:
        if next(self._tries) > MAX_TRIES:
            raise CouldNotCheck("The wiring is too tangled to compare: check it by eye.")
