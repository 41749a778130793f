"""Running a compiled sketch in virtual time, so that a busy computer changes nothing."""

from dataclasses import dataclass

from evalnb.model import CouldNotCheck, NeedsWork, Work, text_of
from evalnb.subjects.arduino import diagram, stimulus, toolchain
from evalnb.subjects.arduino.firmware import Firmware
from evalnb.subjects.arduino.inputs import inputs_in
from evalnb.subjects.arduino.nets import Nets

_CRASHED = 3  # driver.c's exit status


@dataclass(frozen=True)
class Recording:
    serial: str
    states: list[tuple[float, str]]  # of the watched pin, from when: as driver.c names them


def record(
    work: Work, firmware: Firmware, seconds: float, inputs: str, pin: str = "", since: float = 0
) -> Recording:
    board = firmware.board
    port = board.port(pin) if pin else "-0"
    if port is None:
        raise CouldNotCheck(f"The {board.name} has no digital pin {pin}.")
    wiring = Nets(work.once(diagram.in_work) or diagram.Diagram("", (), ()))
    firmware.box.write({"driver": toolchain.simulator()})
    run = firmware.box.run(
        ["./driver", board.chip, f"{seconds * 1e6:.0f}", *port, f"{since * 1e6:.0f}"],
        stdin=stimulus.script(board, wiring, inputs_in(inputs)),
        seconds=10 + 3 * seconds,
    )
    if run.status == _CRASHED:
        raise NeedsWork("The sketch crashed: look for endless recursion or an index past an array.")
    if not run.ok:
        raise CouldNotCheck(f"The simulator {run.ending.split(':')[0]}.")
    written = firmware.box.read(lambda path: path in ("serial.out", "pin.out"))
    states = (line.split() for line in text_of(written["pin.out"]).splitlines())
    return Recording(
        text_of(written["serial.out"]), [(int(at) / 1e6, state) for at, state in states]
    )
