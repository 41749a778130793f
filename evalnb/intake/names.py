"""People's names, as different systems spell them."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_EDITORS_PREFIX = re.compile(r"(?:microbit|arcade)-", re.IGNORECASE)
_STOCK_WORD = re.compile(
    r"""main|index|app|program|code|script|source|src|lib|include|utils?|helpers?|tests?|readme
    |makefile|sketch|diagram|circuit|flowchart|solution|answers?|untitled\d*|project|new|my|copy|of
    |final|late|work|submissions?|downloads?|files?|folder|archive|document|notebook|link|text""",
    re.VERBOSE,
)
_TASK = re.compile(r"(?:lab|hw|homework|assignment|exercise|ex|task|lesson|week|part)[\W_]*\d*")


@lru_cache(maxsize=16_384)
def words(name: str) -> tuple[str, ...]:
    """Given name first, without case or punctuation: "Lovelace, Ada" is ("ada", "lovelace")."""
    surname, _, given = _EDITORS_PREFIX.sub("", name, count=1).partition(",")
    plain = unicodedata.normalize("NFC", f"{given} {surname}".casefold())
    # Vowel signs in many scripts are marks, which `\w` would split a word at.
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in re.sub("['’]", "", plain))
    return tuple("".join(kept).split()) or (name,)


def spellings(name: str) -> set[str]:
    """The name run together from each of its words in turn, without accents, as in `lovelaceada`."""
    parts = words(name)
    if len(parts) > 8 or any(character.isdigit() for character in name):
        return set()
    bare = [re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", part)) for part in parts]
    return {"".join(bare[n:] + bare[:n]) for n in range(len(bare))}


def resemble(one: str, other: str) -> bool:
    """Whether two names could be one person's. A missing name could be anyone's."""
    if not one or not other or "@" in one + other:
        return True
    return bool(set(words(one)) & set(words(other)) or spellings(one) & spellings(other))


def better(known: str, offered: str) -> str:
    """The spelling that a teacher would rather read."""

    def merit(name: str) -> tuple[bool, ...]:
        made_up = "@" in name or bool(_EDITORS_PREFIX.match(name))
        return bool(name), not made_up, " " in name, name != name.lower(), "," not in name

    return max(known, offered, key=merit)


def email_in(text: str) -> str:
    found = _EMAIL.search(text)
    return found[0].lower() if found else ""


def is_stock(stem: str, expected_stems: Collection[str]) -> bool:
    """Whether any student might give a file this name, such as `main` or `lab 2 (1)`."""
    stem = _COPY_NUMBER.sub("", stem).casefold()
    if stem in expected_stems or _TASK.fullmatch(stem):
        return True
    return all(_STOCK_WORD.fullmatch(word) for word in words(stem))


def is_title(stem: str) -> bool:
    """Whether an editor named the file after its project, as in `microbit-Dice`."""
    return bool(_EDITORS_PREFIX.match(stem))
