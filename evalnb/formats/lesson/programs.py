"""A lesson's C and Python exercises."""

from dataclasses import dataclass

from evalnb import subjects
from evalnb.formats.lesson.blocks import Document
from evalnb.formats.lesson.parts import KEY_TEXT_WEIGHT, Part
from evalnb.model import NeedsWork, Outcome, Result, Work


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
    owners = {
        key: wanted if len(wanted) == 1 else [one for one in wanted if _uses(lesson, one, key)]
        for key in filter(None, map(str.strip, lesson.text("KEY_TEXT").split("\n")))
    }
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
        solution, starter = lesson.text(language.solution), lesson.text(language.starter)
        part.try_on(f"{language.name} solution", {language.file: solution}, should_pass=True)
        part.try_on(f"untouched {language.name} starter", {language.file: starter})
    if keys and parts and (shared := [key for key in owners if not owners[key]]):
        _ask_of_either(lesson, parts, shared)
    return parts


def _ask_of_either(lesson: Document, parts: list[Part], keys: list[str]) -> None:
    block, part = lesson.get("KEY_TEXT"), parts[-1]
    assert block
    part.add("code-keys", "key_text", block, KEY_TEXT_WEIGHT, keys="\n".join(keys), language="any")
    solutions = {one.file: lesson.text(one.solution) for one in (C, PYTHON)}
    if all(solutions.values()):
        part.try_on("pair of solutions", solutions, "code-keys", should_pass=True)


def _uses(lesson: Document, language: Language, key: str) -> bool:
    criterion = subjects.find("key_text")
    assert criterion
    source = lesson.text(language.solution) or lesson.text(language.starter)
    values = criterion.values({"keys": key, "language": language.id})
    with Work({language.file: source.encode()}) as work:
        try:
            result = criterion.check(work.once(criterion.reader), **values)
        except NeedsWork:
            return False
    return isinstance(result, Result) and result.outcome is Outcome.LOOKS_GOOD
