"""Times as sheets and downloads spell them. All are kept as the clock showed them, without zone."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)[/-](\d\d?)[/-]\d{2,4}")
_DOTTED = re.compile(r"(?<![\d/.-])\d\d?\. ?\d\d?\. ?\d{2,4}")
_DATE_AND_TIME = re.compile(r"(\d+[/.-] ?\d+[/.-] ?\d+|.*\b20\d\d\b).*\d[:.]\d\d")
_EXCEL_SERIAL = re.compile(r"[45]\d{4}([.,]\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_LONGEST = 60


def looks_like_time(text: str) -> bool:
    return len(text) < _LONGEST and "://" not in text and bool(_DATE_AND_TIME.match(text))


def moment(text: str, *, day_first: bool = False) -> str:
    """ISO 8601, or nothing where the text cannot be read."""
    from dateutil import parser

    if _EXCEL_SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return (_EXCEL_EPOCH + timedelta(seconds=seconds)).isoformat()
    text = re.sub(r"(?i)\b([ap])\.\s?m\.", r"\1m", " ".join(text[:_LONGEST].split()))
    text = re.sub(r"(?<= )(\d\d?)\.(\d\d)\.(\d\d)$", r"\1:\2:\3", text)
    day_first = bool(_DOTTED.search(text) or (day_first and _DAY_AND_MONTH.search(text)))
    try:
        found = parser.parse(text, default=_EXCEL_EPOCH, dayfirst=day_first, ignoretz=True)
    except (ValueError, ArithmeticError):
        return ""
    return found.isoformat(timespec="seconds") if found.year > _EXCEL_EPOCH.year else ""


def readings(texts: Sequence[str]) -> list[list[str]]:
    """A column's times. Where 3/2 may be March or February there are two, the likelier first."""
    pairs = [(int(m[1]), int(m[2])) for text in texts if (m := _DAY_AND_MONTH.search(text))]
    if any(first > 12 for first, _ in pairs):
        orders = [True]
    elif any(second > 12 for _, second in pairs) or all(a == b for a, b in pairs):
        orders = [False]
    else:
        orders = [False, True]
    return sorted(
        ([moment(text, day_first=order) for text in texts] for order in orders), key=_span
    )


def _span(moments: list[str]) -> timedelta:
    """A class hands in over days, not months."""
    known = [datetime.fromisoformat(text) for text in moments if text]
    return max(known) - min(known) if known else timedelta()
