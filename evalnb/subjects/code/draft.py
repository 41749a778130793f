"""A checklist from a model solution: what it prints for some inputs, and returns for some calls."""

from collections.abc import Sequence

from evalnb.model import EvalnbError, Item, NeedsWork, Work
from evalnb.subjects.code import calls, values
from evalnb.subjects.code.execution import execute
from evalnb.subjects.code.programs import Source, all_sources, has_main, programs_among
from evalnb.subjects.code.running import SECONDS, shortened


def draft(work: Work, examples: Sequence[str]) -> list[Item]:
    """An example that calls something the solution defines is a call; any other is an input."""
    sources = [s for s in work.once(all_sources) if s.language == "python" or has_main(s)]
    if not sources:
        return []
    items = (
        _from_call(work, sources, example) or _from_input(work, sources, example)
        for example in dict.fromkeys(examples or [""])
    )
    return [item for item in items if item]


def _from_call(work: Work, sources: list[Source], example: str) -> Item | None:
    try:
        call = calls.parse(example)
    except ValueError:
        return None
    homes = [s for s in sources if s.language == "python" and calls.definition(s, call)]
    if not homes or "(" not in call.text:
        return None
    session = work.once(calls.Session, homes[0], "", SECONDS)
    session.ask([call.text])
    answer = session.answers[call.text]
    if answer.ending or answer.raised:
        ending = answer.ending or f"stopped with {answer.raised}"
        raise EvalnbError(f"In the solution, {shortened(call.text, 80)} {ending}.")
    expect = values.shown(answer.value)
    try:
        values.parse(expect)
    except ValueError:
        raise EvalnbError(
            f"In the solution, {shortened(call.text, 80)} returns {shortened(expect, 80)}. Only"
            " numbers, text, lists and the like can be compared: use a part of it, or str()."
        ) from None
    return Item("returns", {"call": call.text, "expect": expect})


def _from_input(work: Work, sources: list[Source], stdin: str) -> Item | None:
    causes = []
    for source in programs_among(sources):
        try:
            ran = execute(work, source, stdin, SECONDS, "")
        except NeedsWork as fault:
            raise EvalnbError(f"The solution cannot be used. {fault}") from None
        if ran.crash or not ran.unprompted.strip():
            causes.append(ran.crash or "printed nothing")
        elif execute(work, source, stdin, SECONDS, "").output != ran.output:
            causes.append("prints something different each time")
        else:
            blanks = {"stdin": stdin, "expect": ran.unprompted.rstrip(), "status": ran.status}
            blanks["language"] = source.language
            return Item("prints", {name: value for name, value in blanks.items() if value})
    if not stdin:  # it needs examples, or is only a part of other work
        return None
    raise EvalnbError(f"Given {shortened(stdin, 80)!r}, the solution {causes[0]}.")
