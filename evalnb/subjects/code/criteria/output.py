"""What a program prints."""

from typing import Annotated

from evalnb import sandbox
from evalnb.model import (
    Blank,
    Detail,
    NeedsWork,
    Outcome,
    Result,
    Work,
    criterion,
    needs_work,
    text_of,
)
from evalnb.subjects.code.comparing import Comparison, in_common
from evalnb.subjects.code.execution import Execution, execute
from evalnb.subjects.code.programs import Language, Source, programs_among, sources_of
from evalnb.subjects.code.running import SECONDS, File, Given, Seconds, best_of, shortened

_STDIN = Blank("long_text", help="What is typed into the program.", maximum=500_000)
_EXPECT = Blank("long_text", help="Prompts of Python's input() may be left out.", maximum=500_000)
_SPACING = Blank(help="Ignore blank lines, and how many spaces there are.")
_ANYWHERE = Blank(help="Allow other output, such as prompts, before and after.")
_STATUS = Blank(help="The exit status that the program should end with.", minimum=0, maximum=255)


@criterion("Given {stdin}, the program prints {expect}", group="Programs", at_once=sandbox.cores())
def prints(
    work: Work,
    *,
    stdin: Annotated[str, _STDIN] = "",
    expect: Annotated[str, _EXPECT],
    language: Language = "any",
    ignore_case: bool = False,
    ignore_spacing: Annotated[bool, _SPACING] = False,
    anywhere: Annotated[bool, _ANYWHERE] = False,
    status: Annotated[int, _STATUS] = 0,
    seconds: Seconds = SECONDS,
    file: File = "",
    given: Given = "",
) -> Result:
    """Builds and runs a C, C++, Python or Java program, and compares what it prints. Line ends and
    spaces at the end of a line never matter. A crash fails, even after the right output. Use
    several inputs, so that printing one answer outright does not pass."""
    comparison = Comparison(ignore_case, ignore_spacing, anywhere)
    expected = text_of(expect.encode(errors="replace"))

    def judge(source: Source) -> tuple[Result, float]:
        try:
            ran = execute(work, source, stdin, seconds, given)
        except NeedsWork as fault:
            return _not_built(work, fault), 0.5
        nearness = bool(ran.output) + in_common(ran.unprompted, expected)
        return _judged(source, ran, comparison, expected, status), nearness

    return best_of(work, file, programs_among(sources_of(work, language, file)), judge)


def _not_built(work: Work, fault: NeedsWork) -> Result:
    """The compiler's words are given once. Every result points at their line."""
    told = work.once(_told)
    feedback = "The program was not run, as it does not compile." if fault in told else str(fault)
    told.add(fault)
    return needs_work(feedback, fault.evidence)


def _told(_: Work) -> set[NeedsWork]:
    return set()


def _judged(
    source: Source, ran: Execution, comparison: Comparison, expected: str, status: int
) -> Result:
    # With `anywhere`, what was typed could be taken for the answer.
    outputs = dict.fromkeys([ran.unprompted, ran.output] + [ran.echoed] * (not comparison.anywhere))
    right = [output for output in outputs if comparison.agree(output, expected)]
    actual = max(right or outputs, key=lambda output: in_common(output, expected))
    details = []
    if ran.crash:
        feedback = f"The program {ran.crash}."
    elif not right:
        feedback = comparison.difference(actual, expected)
        diff = comparison.diff(actual, expected)
        details.append(Detail("Expected (-) and printed (+)", Outcome.NEEDS_WORK, diff))
    elif ran.status not in (None, status):
        feedback = f"The output is right, but the exit status is {ran.status}, not {status}."
    else:
        feedback = ""
    if feedback and ran.errors.strip():
        details.append(Detail("Error messages", Outcome.NEEDS_WORK, shortened(ran.errors.strip())))
    return Result(
        Outcome.NEEDS_WORK if feedback else Outcome.LOOKS_GOOD,
        feedback or "The program prints what it should.",
        evidence=(source.at(ran.line, feedback if ran.line else ""),),
        expected=shortened(expected),
        actual=shortened(actual),
        details=tuple(details),
    )
