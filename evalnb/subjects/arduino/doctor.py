"""Whether sketches can be compiled and run here."""

from evalnb.model import Capability, EvalnbError
from evalnb.sandbox import SandboxError
from evalnb.subjects.arduino import toolchain

NAME = "Arduino sketches"


def capabilities() -> list[Capability]:
    try:
        toolchain.simulator()
    except (EvalnbError, SandboxError) as cause:
        return [Capability(NAME, False, f"{cause} (wiring is graded without this)")]
    compiler = toolchain.versions().splitlines()[0]
    return [Capability(NAME, True, f"{compiler} and libsimavr, for the Uno, Nano and Mega")]
