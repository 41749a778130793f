"""What subjects hand to the workbench, the reports and `evalnb doctor`."""

from dataclasses import dataclass

MARKED = "evalnb-marked"  # the class of whatever evidence points at


@dataclass(frozen=True, slots=True)
class View:
    """One picture of a student's work: static, escaped HTML that loads nothing."""

    title: str
    html: str
    files: tuple[str, ...] = ()  # those it accounts for, which are then not listed as plain text
    aside: bool = False  # only another form of the view before it, so reports leave it out


@dataclass(frozen=True, slots=True)
class Capability:
    name: str
    works: bool
    detail: str  # what was found, or how to get it
