"""A command is a function of the desk and named arguments, and returns JSON or a document."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

Act = TypeVar("Act", bound=Callable[..., object])


class Command(NamedTuple):
    act: Callable[..., object]
    slow: bool


COMMANDS: dict[str, Command] = {}


def command(act: Act) -> Act:
    """Answered at once, in the order asked."""
    COMMANDS[act.__name__] = Command(act, slow=False)
    return act


def slow_command(act: Act) -> Act:
    """Answered from a thread of its own."""
    COMMANDS[act.__name__] = Command(act, slow=True)
    return act
