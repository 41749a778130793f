"""The work as a model reads it, with the student taken out."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from evalnb.model import CouldNotCheck, Files, Student, Work
from evalnb.subjects.makecode import sources
from evalnb.subjects.makecode.labels import describe
from evalnb.subjects.makecode.program import Block, Program
from evalnb.subjects.source import lines_of

# Some servers cut a longer prompt short without saying so, and answer about the rest.
MAX_CHARACTERS = 24_000
_STAND_IN = "student"
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b(?![(\w])")
_NO_CASE_BEFORE = r"(?:(?<![^\W\d_])|(?<=[a-zß-ÿ])(?=[A-Z]))"  # so also in myAda and ada_score
_NO_CASE_AFTER = r"(?:(?![^\W\d_])|(?<=[a-zß-ÿ])(?=[A-Z]))"


def anonymous_text(work: Work) -> str:
    parts = [f"--- {PurePosixPath(path).name} ---\n{text}" for path, text in _texts(work.files)]
    if not parts:
        raise CouldNotCheck("The work holds no text or program that an AI could read.")
    text = "\n\n".join(parts)
    if len(text) > MAX_CHARACTERS:
        raise CouldNotCheck(
            f"The work is too long to send: it has over {MAX_CHARACTERS:,} characters."
        )
    return without(work.student, text)


def without(student: Student, text: str) -> str:
    text = _EMAIL.sub(_STAND_IN, unicodedata.normalize("NFC", text))
    for id in {student.email, *student.accounts.values(), student.id}:
        if len(id) > 2 and not id.isalpha():
            text = re.sub(rf"(?<![^\W_]){re.escape(id)}(?![^\W_])", _STAND_IN, text, flags=re.I)
    logins = [student.email.partition("@")[0], student.id, *student.accounts.values()]
    name = unicodedata.normalize("NFC", student.name)
    words = re.findall(r"[^\W\d_]+", name)
    joined = [
        "".join(words),
        "".join(words[::-1]),
        "".join(w[0] for w in words[:1]) + "".join(words[1:]),
    ]
    names = {name for name in (*words, *joined, *logins) if len(name) > 1 and not name.isdigit()}
    names |= {_unaccented(name) for name in names}
    if unspaced := [re.escape(name) for name in names if _is_unspaced(name)]:
        text = re.sub("|".join(sorted(unspaced, key=len, reverse=True)), _STAND_IN, text)
    if not names:
        return text
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    # Max's max(a, b) is a call, not his name.
    pattern = rf"{_NO_CASE_BEFORE}(?!(?:max|min|sum|len|abs)\()(?i:{any_name}){_NO_CASE_AFTER}"
    return re.sub(pattern, _STAND_IN, text)


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFD", name)
    return unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))


def _is_unspaced(name: str) -> bool:
    """Chinese, Japanese and Korean put nothing between a name and the next word."""
    return unicodedata.east_asian_width(name[0]) == "W"


def _texts(files: Files) -> Iterator[tuple[str, str]]:
    projects = sources.find(files)
    for project in projects:
        if project.problem:
            continue
        in_blocks = project.language == "blocks"
        yield project.file, "\n".join(_outline(project.program())) if in_blocks else project.text
    claimed = {path for project in projects for path in project.paths}
    for path, data in files.items():
        if path not in claimed and data.strip() and b"\0" not in data:
            yield path, "\n".join(lines_of(path, data))


def _outline(program: Program) -> Iterator[str]:
    yield "A MakeCode micro:bit program in blocks, written out:"
    for script in program.scripts:
        if script.disabled:
            yield "# The next blocks are disabled and never run."
        yield from _stack(script.blocks, "")
    yield from (f"# {comment.text}" for comment in program.comments)


def _stack(blocks: list[Block], indent: str) -> Iterator[str]:
    for block in blocks:
        yield indent + _phrase(block) + (f"  # {block.comment}" if block.comment else "")
        for name, body in block.bodies.items():
            if len(block.bodies) > 1:
                yield f"{indent}  {name}:"
            yield from _stack(body, indent + "    ")


def _phrase(block: Block) -> str:
    words = describe(block)
    extra = [
        value.strip("` \n") for value in block.fields.values() if "#" in value or "\n" in value
    ]
    values = ", ".join([*extra, *(f"{name}={_phrase(v)}" for name, v in block.inputs.items())])
    return f"{words} ({values})" if values else words
