"""CircuitJS's elements: their names in both forms, their settings and where their posts lie."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

Point = tuple[int, int]


@dataclass(frozen=True)
class Kind:
    name: str
    code: str  # in the text form
    tag: str  # in the XML form
    settings: Mapping[str, float | str] = field(default_factory=dict)  # defaults, in text order
    value: str = ""  # the setting that is printed beside the part
    unit: str = ""
    posts: int = 2  # how many of its ends are posts; 0 where they lie elsewhere


_SOURCE = {"wf": 0, "fr": 40, "maxv": 5, "bias": 0, "phaseShift": 0, "dutyCycle": 0.5}
_SWITCH: dict[str, float | str] = {"p": 0, "mm": 0, "lab": ""}
_DIODE: dict[str, float | str] = {"mo": "", "drop": 0}
_GATE = {"in": 2, "o": 0, "hi": 5}
_GATE_CODES = {"And": 150, "Nand": 151, "Or": 152, "Nor": 153, "Xor": 154, "Xnor": 431}

KINDS = (
    Kind("wire", "w", "w"),
    Kind("wire", "w", "rw"),
    Kind("resistor", "r", "r", {"r": 1000}, "r", "Ω"),
    Kind("voltage source", "v", "v", _SOURCE | {"ir": 0}, "maxv", "V"),
    Kind("rail", "R", "R", _SOURCE | {"ir": 0}, "maxv", "V", posts=1),
    Kind("slider rail", "172", "VarRail", _SOURCE, "fr", "V", posts=1),
    Kind("ground", "g", "g", posts=1),
    Kind("label", "207", "ln", {"te": ""}, posts=1),
    Kind("switch", "s", "s", _SWITCH | {"r": 0}),
    Kind("two-way switch", "S", "S", _SWITCH | {"li": 0, "th": 2}, posts=0),
    Kind("capacitor", "c", "c", {"c": 1e-5, "vd": 0, "iv": 1e-3, "sr": 0}, "c", "F"),
    Kind("capacitor", "209", "pc", {"c": 1e-5}, "c", "F"),
    Kind("inductor", "l", "l", {"l": 1}, "l", "H"),
    Kind("current source", "i", "i", {"cu": 0.01, "mv": 0}, "cu", "A"),
    Kind("diode", "d", "d", _DIODE),
    Kind("LED", "162", "LED", _DIODE | {"cr": 1, "cg": 0, "cb": 0}),
    Kind("Zener diode", "z", "z", _DIODE | {"breakdown": 5.6}),
    Kind(
        "transistor", "t", "t", {"pn": 1, "vbe": 0, "vbc": 0, "be": 100, "mo": "default"}, posts=0
    ),
    Kind("MOSFET", "f", "f", {"vt": 1.5, "be": 0.02, "mo": ""}, posts=0),
    Kind("potentiometer", "174", "pt", {"ma": 1000, "po": 0.5}, "ma", "Ω", posts=0),
    Kind("op-amp", "a", "a", {"ma": 15, "mi": -15, "gbw": 0, "v0": 0, "v1": 0, "ga": 1e5}, posts=0),
    Kind("voltmeter", "p", "p", {"me": 0, "sc": 0, "re": 0}),
    Kind("ammeter", "370", "Ammeter"),
    Kind("output", "O", "O", posts=1),
    Kind("logic input", "L", "L", _SWITCH | {"hi": 5, "lo": 0}, posts=1),
    Kind("logic output", "M", "M", {"th": 2.5}, posts=1),
    Kind("inverter", "I", "I", {"sl": 0.5, "hi": 5}),
    *(
        Kind(f"{tag.upper()} gate", str(code), tag, _GATE, posts=0)
        for tag, code in _GATE_CODES.items()
    ),
)
SOURCES = ("voltage source", "rail", "slider rail", "logic input", "current source")


@dataclass(eq=False, slots=True)
class Element:
    id: str  # what evidence calls it
    kind: Kind
    a: Point
    b: Point
    flags: int
    numbers: Mapping[str, float]
    words: Mapping[str, str]
    grid: int = 16
    route: tuple[Point, ...] = ()  # of a routed wire
    name: str = field(init=False)
    posts: tuple[Point, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.name = self.kind.name
        self.posts = self._posts()

    def __getitem__(self, setting: str) -> float:
        return self.numbers[setting]

    @property
    def is_gate(self) -> bool:
        return self.name.endswith(" gate") or self.name == "inverter"

    @property
    def value(self) -> float | None:
        """What is printed beside it, in its kind's unit."""
        if self.name == "slider rail":
            low, span = self["bias"], self["maxv"] - self["bias"]
            return low + span * int((self["fr"] - low) * 100 / span) / 100 if span else low
        if self.numbers.get("wf") == 0:
            return self["maxv"] + self["bias"]
        return self.numbers.get(self.kind.value)

    @property
    def length(self) -> float:
        return math.dist(self.a, self.b)

    def _posts(self) -> tuple[Point, ...]:
        a, b = self.a, self.b
        if self.kind.posts:
            return (a, b)[: self.kind.posts]
        side = _sign(b[1] - a[1]) or _sign(b[0] - a[0])
        match self.name:
            case "two-way switch":
                throws = int(self["th"])
                offsets = [-16 * (i - (throws - 1) // 2) for i in range(throws)]
                return (a, *(beside(a, b, 1, g) for g in ([16, -16] if throws == 2 else offsets)))
            case "transistor":
                h = 16 * side * self["pn"] * (-1 if self.flags & 1 else 1)
                return a, beside(a, b, 1, h), beside(a, b, 1, -h)
            case "MOSFET":
                h = 16 * side * (-1 if self.flags & 8 else 1)
                body = [b] if self.has_body_diode and self.flags & 64 else []
                return (a, beside(a, b, 1, -h), beside(a, b, 1, h), *body)
            case "op-amp":
                h = (8 if self.flags & 2 else 16) * side * (-1 if self.flags & 1 else 1)
                return beside(a, b, 0, h), beside(a, b, 0, -h), b
            case "potentiometer":
                return self._potentiometer_posts()
        count, step = int(self["in"]), 8 if self.flags & 1 else 16
        rows = [k for k in range(-(count // 2), count // 2 + 1) if k or count % 2]
        return (*(beside(a, b, 0, step * k) for k in rows), b)

    @property
    def has_body_diode(self) -> bool:
        return bool(self.flags & 32) and not self.flags & (4 | 16)

    def _potentiometer_posts(self) -> tuple[Point, ...]:
        (x, y), dx, dy = self.a, self.b[0] - self.a[0], self.b[1] - self.a[1]
        level = (abs(dx) > abs(dy)) != bool(self.flags & 2)
        along = dx if level else dy
        reach = _sign(along) * 2 * self.grid * math.ceil(abs(along) / (2 * self.grid))
        end = (x + reach, y) if level else (x, y + reach)
        offset = _sign(along) * (-dy if level else dx)
        offset = offset or (-self.grid if self.flags & 4 else self.grid)
        return self.a, end, beside(self.a, end, 0.5, offset)


def beside(a: Point, b: Point, share: float, offset: float) -> Point:
    """The point a share of the way from a to b and then to the left, rounded as CircuitJS does."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    offset /= math.hypot(dx, dy) or 1
    return (
        math.floor(a[0] + share * dx + offset * dy + 0.48),
        math.floor(a[1] + share * dy - offset * dx + 0.48),
    )


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
