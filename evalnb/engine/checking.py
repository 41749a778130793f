"""Running one criterion on one student's work. Nothing escapes, and no failure is a pass."""

import traceback
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from evalnb import subjects
from evalnb.model import (
    Criterion,
    EvalnbError,
    Item,
    NeedsWork,
    Result,
    Work,
    could_not_check,
    looks_good,
    needs_work,
)
from evalnb.model.blank import Value
from evalnb.sandbox import SandboxError


@dataclass(frozen=True)
class Ready:
    """An entry whose criterion is known and whose blanks are all usable."""

    item: Item
    criterion: Criterion
    values: dict[str, Value]

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker has the built-in criteria; a teacher's own must travel to it.
        if self.criterion.built_in:
            return prepare, (self.item,)
        return Ready, (self.item, self.criterion, self.values)


def prepare(item: Item) -> Ready:
    criterion = subjects.find(item.use)
    if criterion is None:
        raise EvalnbError(f"“{item.use}” is not defined: run the notebook cell that defines it")
    return Ready(item, criterion, criterion.values(item.blanks))


def crashed(what: str, error: BaseException) -> Result:
    result = could_not_check(f"{what} failed ({type(error).__name__}: {error!s:.200}).")
    return replace(result, private="".join(traceback.format_exception(error, limit=-4)))


def _plain(value: Any) -> object:
    """A NumPy number as a number; anything else, such as an exception, as its words."""
    return value.item() if hasattr(value, "item") else str(value)


def check(ready: Ready, work: Work) -> Result:
    try:
        answer = ready.criterion.check(work.once(ready.criterion.reader), **ready.values)
        if isinstance(answer, Result) and not ready.criterion.built_in:
            # Feedback that is no text would be stored, and could never be read back.
            answer = msgspec.convert(msgspec.to_builtins(answer, enc_hook=_plain), Result)
    except NeedsWork as fault:
        return needs_work(str(fault), fault.evidence)
    except (EvalnbError, SandboxError) as cause:
        return could_not_check(str(cause))
    except (Exception, SystemExit) as crash:
        return crashed("The check itself", crash)
    if isinstance(answer, Result):
        return answer
    if answer is True:
        return looks_good("The work meets this.")
    if answer is False:
        return needs_work(f"Not met yet: {ready.criterion.sentence(ready.item.blanks)}")
    return could_not_check(f"The check gave {answer!r:.80} instead of a result, True or False.")
