"""Criteria for any kind of work."""

from evalnb.model import LongText, Outcome, Result, Work, criterion


@criterion("Teacher's judgement: {question}", group="General")
def teacher_judges(work: Work, question: LongText) -> Result:
    """Something only you can judge, such as creativity. It stays blank until you choose."""
    return Result(Outcome.NOT_STARTED, "The teacher judges this one.")
