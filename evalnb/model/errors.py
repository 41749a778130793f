"""The failures that evalnb explains to a person."""

from evalnb.model.result import Evidence


class EvalnbError(Exception):
    """Something the teacher can put right. The message is one line and names the cause."""


class CouldNotCheck(EvalnbError):
    """Raised while checking, when the work is not at fault: no compiler, an unreadable file."""


class NeedsWork(EvalnbError):
    """Raised while checking, when the work is at fault: it is missing or does not compile."""

    def __init__(self, feedback: str, *, evidence: tuple[Evidence, ...] = ()) -> None:
        super().__init__(feedback)
        self.evidence = evidence
