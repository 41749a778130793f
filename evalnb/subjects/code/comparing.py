"""Comparing a program's output with what was expected, and showing where they part."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import unified_diff
from itertools import zip_longest

_SIGNS = {" ": "·", "\t": "→"}
_DIFF_LINES = 40
_WIDTH = 100


@dataclass(frozen=True)
class Comparison:
    """Line ends, spaces at the end of a line, and blank lines before and after never count."""

    ignore_case: bool = False
    ignore_spacing: bool = False
    anywhere: bool = False

    def agree(self, actual: str, expected: str) -> bool:
        got, wanted = ("\n".join(map(self._plain, self._lines(t))) for t in (actual, expected))
        if not self.anywhere:
            return got == wanted
        # 5 is not found in 15, -5 or 5.5.
        before = r"(?<!\w)" * wanted[:1].isalnum() + r"(?<!-)(?<!\d\.)" * wanted[:1].isdigit()
        after = r"(?!\w)" * wanted[-1:].isalnum() + r"(?!\.\d)" * wanted[-1:].isdigit()
        return bool(re.search(before + re.escape(wanted) + after, got))

    def difference(self, actual: str, expected: str) -> str:
        """The first difference, in a sentence."""
        got, wanted = self._lines(actual), self._lines(expected)
        if not got:
            return f"The program printed nothing, but should print “{_excerpt(wanted[0])}”."
        if self.anywhere:
            return f"The output does not contain “{_excerpt('⏎'.join(wanted))}”."
        for number, (line, right) in enumerate(zip_longest(got, wanted), 1):
            if line is None:
                return f"The output ends too soon: line {number} should be “{_excerpt(right)}”."
            if right is None:
                return f"The output goes on too long: line {number} is “{_excerpt(line)}”."
            if self._plain(line) != self._plain(right):
                start = max(0, in_common(line, right) - _WIDTH // 2)
                return (
                    f"Line {number} of the output is “{_excerpt(line, start)}”,"
                    f" but should be “{_excerpt(right, start)}”.{_hint(actual, expected)}"
                )
        return ""

    def diff(self, actual: str, expected: str) -> str:
        got, wanted = self._lines(actual), self._lines(expected)
        start = max(0, in_common(got, wanted) - 2)
        old, new = ([*map(_excerpt, side[start:][:_DIFF_LINES])] for side in (wanted, got))
        return "\n".join(list(unified_diff(old, new, n=_DIFF_LINES, lineterm=""))[3:])

    def _lines(self, text: str) -> list[str]:
        lines = [line.rstrip() for line in unicodedata.normalize("NFC", text).split("\n")]
        text = "\n".join(filter(None, lines) if self.ignore_spacing else lines).strip("\n")
        return text.split("\n") if text else []

    def _plain(self, line: str) -> str:
        if self.ignore_spacing:  # "1 23" is still not "12 3"
            line = re.sub(r"(?<!\w) | (?!\w)", "", " ".join(line.split()))
        return line.casefold() if self.ignore_case else line


def in_common(first: Sequence[str], second: Sequence[str]) -> int:
    """How far two texts, or lists of lines, start alike."""
    unlike = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(unlike, min(len(first), len(second)))


def _hint(actual: str, expected: str) -> str:
    if Comparison(ignore_case=True).agree(actual, expected):
        return " Only capital letters differ."
    if actual.split() == expected.split() or Comparison(ignore_spacing=True).agree(
        actual, expected
    ):
        return " Only the spacing differs (· is a space, → a tab)."
    return ""


def _excerpt(line: str, start: int = 0) -> str:
    """With every character visible."""
    shown = "".join(
        _SIGNS.get(sign) or (sign if sign.isprintable() else ascii(sign)[1:-1])
        for sign in line[start : start + _WIDTH]
    )
    return "…" * (start > 0) + shown + "…" * (len(line) > start + _WIDTH)
