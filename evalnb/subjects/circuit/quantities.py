"""Values as they are printed on parts: 4.7 kΩ, 4k7, 100 nF."""

import math
import re

_PREFIXES = {"p": -12, "n": -9, "µ": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9}
_SPELLINGS = {"u": "µ", "μ": "µ", "K": "k", "R": "", "r": ""}
_QUANTITY = re.compile(
    r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?) ?([pnuµμmkKMGRr]?)(\d*) ?"
    r"(?:[ΩΩVvAFH]|[Oo]hms?)?"
)


def quantity_in(text: str) -> float | None:
    found = _QUANTITY.fullmatch(text.strip()) if len(text) < 50 else None
    if found is None or (found[3] and not (found[1].isdecimal() and found[2])):
        return None
    number = float(f"{found[1]}.{found[3]}" if found[3] else found[1])
    number *= 10.0 ** _PREFIXES[_SPELLINGS.get(found[2], found[2])]
    return number if math.isfinite(number) else None


def in_words(value: float, unit: str) -> str:
    power = 3 * math.floor(math.log10(abs(value)) / 3 + 1e-9) if value else 0
    prefix = next((name for name, known in _PREFIXES.items() if known == power), "")
    return f"{value / 10.0 ** _PREFIXES[prefix]:.4g} {prefix}{unit}".replace("-", "−")


def volts_in_words(volts: float) -> str:
    return f"{round(volts, 3) + 0:.6g} V".replace("-", "−")
