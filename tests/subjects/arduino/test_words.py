"""What needs no toolchain: finding the sketch, matching serial lines and reading inputs."""

import random
from contextlib import suppress

import pytest

from evalnb.model import CouldNotCheck
from evalnb.subjects.arduino import vlx
from evalnb.subjects.arduino.inputs import MAX_INPUTS, Press, Setting, Typing, inputs_in
from evalnb.subjects.arduino.serial import found_in_order
from evalnb.subjects.arduino.sketch import sources
from tests.subjects.arduino.samples import blink, sketch
from tests.support import as_bytes


@pytest.mark.parametrize(
    ("expected", "printed", "matches"),
    [
        ("Tick", "Tick 3", True),
        ("PRESSED", "Button: PRESSED", True),
        ("PRESSED", "state=pressed!", True),
        ("PRESSED", "[12:00:01] PRESSED", True),
        ("PRESSED", "1200 ms PRESSED", True),
        ("PRESSED", "12:00:01.5 -> PRESSED", True),
        ("PRESSED", "*** PRESSED ***", True),
        ("LED ON", "boot\r\n  led   on\r\n", True),
        ("RED|GREEN", "RED, GREEN", True),
        ("RED|GREEN", "RED\nYELLOW\nGREEN", True),
        ("25", "Temp: 25.00", True),
        ("Temp:", "Temp:25", True),
        ("-3", "x = -3", True),
        ("Count: 1", "Count:1", True),
        ("Count: 1", "Count : 1", True),
        ("Temp: 25.5 C", "Temp: 25.50C", True),
        ("PRESSED", "t=1200 PRESSED", True),
        ("PRESSED", "Time: 1200 ms PRESSED", True),
        ("PRESSED", "t=1200 NOT PRESSED", False),
        ("LED ON", "LEDON", False),
        ("1 2", "12", False),
        ("2.5 V", "2.55 V", False),
        ("PRESSED", "NOT PRESSED", False),
        ("PRESSED", "Button: NOT PRESSED", False),
        ("PRESSED", "UNPRESSED", False),
        ("PRESSED", "NOT-PRESSED", False),
        ("LED ON", "LED ONLY", False),
        ("RED|GREEN", "GREEN\nRED", False),
        ("Tick|Tick", "Tick", False),
        ("1", "10", False),
        ("1", "1.5", False),
        ("5", "1.5", False),
        ("1", "0\n-1", False),
        ("30", "12:30", False),
    ],
)
def test_serial_lines_match_as_whole_words_in_order(expected, printed, matches):
    lines = expected.split("|")
    assert (found_in_order(lines, printed, anywhere=False) == len(lines)) == matches


def test_matching_anywhere_is_an_option_and_still_takes_whole_words():
    assert found_in_order(["on"], "The LED is on now", anywhere=False) == 0
    assert found_in_order(["on"], "The LED is on now", anywhere=True) == 1
    assert found_in_order(["on"], "only", anywhere=True) == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("press pin 2 at 1 s for 0.5 s", [Press(1, 0.5, "2")]),
        ("Hold the button on D4 for 250ms, after 1,5 seconds.", [Press(1.5, 0.25, "4")]),
        ("press every button", [Press(1, 0.5, "")]),
        (
            "set a0 to 2.5V at 2 s\r\n\r\nset pin 3 HIGH",
            [Setting(2, "A0", 2.5), Setting(0, "3", 5)],
        ),
        ("set A1 to 1023; turn A1 to 20%", [Setting(0, "A1", 5), Setting(0, "A1", 1)]),
        ("type “Go; at 9 s” at 3 s; send 42", [Typing(3, "Go; at 9 s"), Typing(1, "42")]),
    ],
)
def test_inputs_as_a_teacher_types_them(text, expected):
    assert list(inputs_in(text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jump at 1 s", "has “jump at 1 s”"),
        ("press pin 2 at 1", "has “press pin 2 at 1”"),
        ("type 5 at 2", "has “type 5 at 2”"),
        ("set A0 to 9 V", "above the most"),
        ("press pin 2;" * (MAX_INPUTS + 1), "at most 200"),
        ("“" * 100_000, "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_other_inputs_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        inputs_in(text)


def test_jumbled_inputs_are_read_or_refused():
    rng = random.Random(0)
    words = [
        "press",
        "set",
        "type",
        "pin",
        "A0",
        "2",
        "to",
        "at",
        "for",
        "s",
        "V",
        '"',
        ";",
        "٣",
        ".",
    ]
    read = []
    for _ in range(3000):
        with suppress(ValueError):
            read += inputs_in(
                " ".join((rng.choice(words[:3]), *rng.choices(words, k=rng.randint(1, 4))))
            )
    assert {type(action) for action in read} == {Press, Setting, Typing}


def test_a_sketch_is_found_by_content_and_leaves_other_work_alone():
    files = {"notes.txt": "hi", "main.c": "int main() {}", "pins.h": "", "homework.txt": blink()}
    assert list(sources(as_bytes(files))) == ["homework.txt", "pins.h"]
    assert sources(as_bytes({"main.c": "int main() {}", "pins.h": ""})) == {}


def test_the_main_tab_comes_first_also_inside_a_velxio_project():
    project = vlx.project({"a.ino": "void help() {}", "z.ino": blink()}, "")
    assert list(sources({"p.vlx": project})) == ["p.vlx/z.ino", "p.vlx/a.ino"]


def test_different_sketches_are_not_guessed_between():
    assert list(sources(as_bytes({"a.ino": blink(), "copy.ino": blink()}))) == ["a.ino"]
    with pytest.raises(CouldNotCheck, match="several sketches"):
        sources(as_bytes({"a.ino": blink(), "b.ino": sketch()}))
