"""Writing to a terminal: students' text as text, and progress on long work."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


def say(text: str, to: TextIO | None = None) -> None:
    """A name could hold escape codes, or letters that the console's encoding lacks."""
    to = to or sys.stdout
    encoding = to.encoding or "utf-8"
    shown = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    print(shown.encode(encoding, "replace").decode(encoding), file=to)


@contextmanager
def working(what: str, quiet_seconds: float = 2) -> Iterator[None]:
    """For work that has no count: silent if it is quick, and then a sign of life now and again."""
    done, start = threading.Event(), time.monotonic()

    def tell() -> None:
        while not done.wait(max(quiet_seconds, min(time.monotonic() - start, 15))):
            say(f"{what}: {time.monotonic() - start:.0f} s so far", sys.stderr)

    teller = threading.Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield
    finally:
        done.set()
        teller.join()


class Progress:
    """Silent on quick work. It redraws a line on a terminal, and at times adds one to a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._due = time.monotonic() + 1
        self._shown = False

    def __call__(self, done: int, total: int) -> None:
        finished = done == total
        if (finished and self._shown) or (0 < done < total and time.monotonic() >= self._due):
            end = "\r" if self._live and not finished else "\n"
            print(f"Checked {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)
            self._due = time.monotonic() + (0 if self._live else 5)
            self._shown = not finished
