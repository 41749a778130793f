"""A lesson's C and Python exercises."""

from dataclasses import dataclass, replace

from evalnb.formats.lesson.blocks import Document
from evalnb.formats.lesson.parts import KEY_TEXT_WEIGHT, Part, check_blanks
from evalnb.subjects.code.tokens import Tokens


@dataclass(frozen=True)
class Language:
    id: str
    name: str
    file: str
    starter: str
    solution: str
    outputs: tuple[str, ...]  # the first of these that the lesson has


C = Language("c", "C", "main.c", "INITIAL_CODE", "SOLUTION_CODE", ("EXPECTED_OUTPUT",))
PYTHON = Language(
    "python",
    "Python",
    "main.py",
    "INITIAL_PYTHON",
    "SOLUTION_PYTHON",
    ("EXPECTED_OUTPUT_PYTHON", "EXPECTED_OUTPUT"),
)
_TITLES = {"prints": "program prints the expected output", "key_text": "code has the key text"}


def languages(lesson: Document, *, other_parts: bool) -> list[Language]:
    """Those with a starter. A lesson with no starter at all is in the language it speaks of."""
    if lesson.has("INITIAL_CODE_ARDUINO"):
        return []
    if (started := [one for one in (C, PYTHON) if lesson.has(one.starter)]) or other_parts:
        return started
    named = [C] * lesson.has(C.solution) + [PYTHON] * lesson.has(PYTHON.solution, PYTHON.outputs[0])
    return named or [C] * lesson.has(*C.outputs, "KEY_TEXT")


def program_parts(lesson: Document, wanted: list[Language]) -> list[Part]:
    """KEY_TEXT serves both languages, so each key is asked of those whose own code uses it."""
    keys = lesson.get("KEY_TEXT")
    lines = filter(None, map(str.strip, lesson.text("KEY_TEXT").split("\n")))
    owners = dict.fromkeys(lines, wanted)
    if keys and owners and len(wanted) > 1:
        check_blanks("key_text", keys, {"keys": keys.text})
        code = {
            one: Tokens(lesson.text(one.solution) or lesson.text(one.starter), one.id)
            for one in wanted
        }
        owners = {key: [one for one in wanted if code[one].line_of(key)] for key in owners}
    parts = []
    for language in wanted:
        parts.append(part := Part(language.name))
        outputs = (block for name in language.outputs if (block := lesson.get(name)))
        if output := next((block for block in outputs if block.text), None):
            part.add(
                f"{language.id}-output", "prints", output, expect=output.text, language=language.id
            )
        if keys and (own := [key for key in owners if language in owners[key]]):
            blanks = {"keys": "\n".join(own), "language": language.id}
            part.add(f"{language.id}-keys", "key_text", keys, KEY_TEXT_WEIGHT, **blanks)
        if len(wanted) > 1:  # or the two languages' entries would read alike
            part.items = [
                replace(item, title=f"The {language.name} {_TITLES[item.use]}")
                for item in part.items
            ]
        solution, starter = lesson.text(language.solution), lesson.text(language.starter)
        part.try_on(f"{language.name} solution", {language.file: solution}, should_pass=True)
        part.try_on(f"untouched {language.name} starter", {language.file: starter})
    if keys and parts and (shared := [key for key in owners if not owners[key]]):
        blanks = {"keys": "\n".join(shared), "language": "any"}
        part.add("code-keys", "key_text", keys, KEY_TEXT_WEIGHT, **blanks)
        if all((solutions := {one.file: lesson.text(one.solution) for one in wanted}).values()):
            part.try_on("pair of solutions", solutions, "code-keys", should_pass=True)
    return parts
