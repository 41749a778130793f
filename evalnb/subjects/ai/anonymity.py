"""Taking a student's name, address and ids out of a text."""

import re
import unicodedata

from evalnb.model import Student

_STAND_IN = "student"
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b(?![(\w])")
_LETTERS = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-zß-ÿ])(?=[A-Z])")  # so also in myAda
_CALLS = ("max(", "min(", "sum(", "len(", "abs(")  # Max's max(a, b) is not his name
# A folder named "ada" or "alovelace" tells only part of what the work is signed with.
_SIGNED = re.compile(
    r"""^([ \t]*(?:\#|//|/?\*+|<!--|\"{3})[ \t]*(?:@author|(?:author|name|student|by)[ \t]*:)[ \t]*
    | __author__[ ]*=[ ]*['"])[^\n'"*>]+""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def without(student: Student, text: str) -> str:
    text = _EMAIL.sub(_STAND_IN, unicodedata.normalize("NFC", text))
    ids = [student.email.partition("@")[0], student.id, *student.accounts.values()]
    for id in sorted({student.email, *ids}, key=len, reverse=True):
        if len(id) > 2 and not id.isalpha():
            text = re.sub(rf"(?<![^\W_]){re.escape(id)}(?![^\W_])", _STAND_IN, text, flags=re.I)
    names = _names(student, ids)
    if unspaced := sorted(filter(_is_unspaced, names), key=len, reverse=True):
        text = re.sub("|".join(map(re.escape, unspaced)), _STAND_IN, text)
    names = set(map(_plain, names))
    written = {_plain(part) for word in _LETTERS.findall(text) for part in _HUMP.split(word)}
    # Canvas and usernames run a name together: "lovelaceada".
    halves = [(name[:n], name[n:]) for name in names for n in range(2, len(name) - 1)]
    names |= {half for pair in halves if written.issuperset(pair) for half in pair}
    if len(_LETTERS.findall(student.name)) == 1:
        name = _plain(student.name)
        ends = {end for n in range(3, len(name)) for end in (name[:n], name[-n:])}
    else:
        ends = set()

    def hidden(part: str) -> str:
        is_name = _plain(part) in names or (part.istitle() and _plain(part) in ends)
        return _STAND_IN if is_name else part

    def word(found: re.Match[str]) -> str:
        if text.startswith(_CALLS, found.start()):
            return found[0]
        whole = hidden(found[0])
        return whole if whole != found[0] else "".join(map(hidden, _HUMP.split(found[0])))

    return _SIGNED.sub(rf"\1{_STAND_IN}", _LETTERS.sub(word, text))


def _names(student: Student, ids: list[str]) -> set[str]:
    words = _LETTERS.findall(unicodedata.normalize("NFC", student.name))
    initial = "".join(word[0] for word in words[:1])
    joined = ["".join(words), "".join(words[::-1]), initial + "".join(words[1:])]
    # "ada.lovelace7" holds names; the letters of a fingerprint such as "3fe9a1" are none.
    spelt = (id for id in ids if not re.search(r"\d[^\W\d_]", id))
    in_ids = (word for id in spelt for word in _LETTERS.findall(id))
    return {name for name in (*words, *joined, *in_ids) if len(name) > 1}


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.casefold())
    return unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))


def _is_unspaced(name: str) -> bool:
    """Chinese, Japanese and Korean put nothing between a name and the next word."""
    return unicodedata.east_asian_width(name[0]) == "W"
