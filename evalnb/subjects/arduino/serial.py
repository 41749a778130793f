"""Finding expected lines, in order, in what a sketch printed."""

import re
from collections.abc import Sequence

_LOOK_BACK = 60
_LABEL = re.compile(r"(?:(?<!\d):|:\s|[=>\]|→]|\s[-–])\s*$")
# Time stamps and decoration: 1200 ms, 00:01.5, (3s), ***
_STAMP = re.compile(r"(?:[\W_]|\d|(?<=\d)\s?(?:ms|us|µs|s|sec)\b)*", re.IGNORECASE)
_TIME = re.compile(r"(?:(?<==)|(?<=: ))\d+(?:\.\d+)? ?(?:ms|us|µs|s|sec)?,? $")  # t=1200 ms
_TOKEN = re.compile(r"(?P<number>\d+(?:\.\d+)?)|(?P<word>[^\W\d]+)|(?P<sign>\S)")
_WORDLESS = re.compile(r"[\W_]*")


def lines_of(text: str) -> list[str]:
    return [line for each in text.splitlines() if (line := " ".join(each.split()))]


def found_in_order(expected: Sequence[str], printed: str, anywhere: bool) -> int:
    """How many of the expected lines appear, counting from the first."""
    text, position = "\n".join(lines_of(printed)), 0
    for count, line in enumerate(expected):
        found = _pattern(line).finditer(text, position)
        match = next((m for m in found if anywhere or _stands_first(text, m, position)), None)
        if match is None:
            return count
        position = match.end()
    return len(expected)


def _pattern(line: str) -> re.Pattern[str]:
    """Whole words and whole numbers: 1 is not in 10, 1.5 or -1, though 25 is in 25.00."""
    before = r"(?<!\w)" if line[0].isalnum() else ""
    after = r"(?!\w)" if line[-1].isalnum() else ""
    if line[0].isdigit():
        before += r"(?<!\d\.)(?<!\W-)(?<!^-)"
    if line[-1].isdigit():
        after = r"(?!\w|\.\d)"
    body, last = "", None
    for token in _TOKEN.finditer(line):
        if last:  # only between two words or two numbers does a space change the meaning
            body += " " if last == token.lastgroup != "sign" else " ?"
        last = token.lastgroup
        body += _number(token[0]) if last == "number" else re.escape(token[0])
    return re.compile(before + body + after, re.IGNORECASE)


def _number(text: str) -> str:
    """Serial.print gives a float two decimals, wanted or not."""
    whole, _, fraction = text.partition(".")
    fraction = fraction.rstrip("0")
    return rf"{whole}\.{fraction}0*" if fraction else rf"{whole}(?:\.0+)?"


def _stands_first(text: str, match: re.Match[str], position: int) -> bool:
    """At the start of a line, or straight after a label, a time stamp or the last match."""
    earliest = max(position, match.start() - _LOOK_BACK)
    _, newline, before = text[earliest : match.start()].rpartition("\n")
    numeric = match[0][0].isdigit()
    if _LABEL.search(before if numeric else _TIME.sub("", before)):
        return True
    lead = _WORDLESS if numeric else _STAMP
    return bool((newline or earliest == position) and lead.fullmatch(before))
