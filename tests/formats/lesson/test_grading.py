"""Whole lessons through the gradebook, with real compilers and simulators."""

import shutil

import pytest

import evalnb
from evalnb.formats.lesson.blocks import cut
from evalnb.model import Outcome
from tests.support import ROOT, SHARED, check_all, needs_shared, unavailable

LESSONS = ROOT / "notebooks/lessons"
CLASS = LESSONS / "invented-class"
EXAMPLES = SHARED / "lessons/data/lessons"


@pytest.fixture(autouse=True)
def compilers():
    if not (shutil.which("gcc") and shutil.which("avr-gcc")):
        unavailable("gcc and avr-gcc are needed")


def failures(book):
    results = book.results
    assert set(results.outcome) <= {"Looks good", "Needs work"}
    failed = results[results.outcome == "Needs work"]
    return {name.split()[0]: set(rows["item"]) for name, rows in failed.groupby("student")}


@pytest.mark.parametrize(
    ("name", "source", "failed"),
    [
        (
            "divider",
            CLASS,
            {
                "Bruno": {"c-output", "circuit-sensor", "quiz", "quiz-score"},
                "Chen": {"python-keys", "quiz-score"},
            },
        ),
        ("beacon", CLASS, {"Bruno": {"arduino-wiring"}, "Chen": {"arduino-serial"}}),
        ("kettle", CLASS, {"Bruno": {"flowchart"}, "Chen": {"flowchart"}}),
        ("bench-rules", LESSONS / "invented-responses.csv", {"Bruno": {"quiz", "quiz-score"}}),
    ],
)
def test_the_invented_class(name, source, failed):
    book = evalnb.grade(LESSONS / f"{name}.md", source)
    assert failures(book) == failed
    assert book.notices == ()


def test_a_pass_does_not_outlive_the_work_that_earned_it(tmp_path):
    chart = tmp_path / "Amara Example/kettle.txt"
    chart.parent.mkdir()
    shutil.copy(CLASS / "Amara Example/kettle.txt", chart)
    book = evalnb.grade(LESSONS / "kettle.md", tmp_path)
    assert failures(book) == {}
    chart.write_text(chart.read_text().replace("d --> e", ""))
    book.add(tmp_path)
    book.run()
    assert failures(book) == {"Amara": {"flowchart"}}


C, PYTHON = "C starter already passes", "Python starter already passes"
SKETCH, NO_RESISTOR, NO_VALUE = "wiring aside, already passes", "name no resistor", "true or false"
FAULTS = {
    "dasar/hello_world": ["C solution fails", PYTHON],
    "dasar/variabel": [C, PYTHON],
    "dasar/composite_test": [C, PYTHON],
    "dasar/latex_test": [C],
    "dasar/flowchart_test": ["does not label the branches", "flowchart already passes"],
    "dasar/quiz_test": [],
    "dasar/test_slides": [],
    "circuit/rangkaian_dasar": [C, PYTHON, "circuit already passes"],
    "arduino/hello_serial_arduino": [],
    "arduino/led_blink_arduino": [NO_VALUE, SKETCH],
    "arduino/traffic_light_arduino": [NO_RESISTOR, NO_VALUE, SKETCH],
    "arduino/button_input_arduino": ["when it is pressed", NO_RESISTOR, SKETCH],
    **{page: ["lists a course's"] for page in ("home", "dasar/sub-home", "arduino/sub-home")},
}


@needs_shared
@pytest.mark.parametrize("name", FAULTS)
def test_an_elemes_example_reports_its_own_faults_and_no_others(name):
    book = evalnb.Gradebook()
    book.checklist = evalnb.Checklist.load(EXAMPLES / f"{name}.md")
    book.run()
    assert len(book.notices) == len(FAULTS[name]), book.notices
    for notice, fault in zip(book.notices, FAULTS[name], strict=True):
        assert fault in notice
    for trial in book.checklist.trials:
        if trial.should_pass and (name, trial.items[0]) != ("dasar/hello_world", "c-output"):
            results = check_all([book.checklist.item(id) for id in trial.items], trial.files)
            assert {result.outcome for result in results} == {Outcome.LOOKS_GOOD}


@needs_shared
def test_the_example_with_no_solution_can_be_solved():
    path = EXAMPLES / "arduino/hello_serial_arduino.md"
    lines = cut(path.read_text("utf-8")).text("EXPECTED_SERIAL_OUTPUT").splitlines()
    *once, again = (f'Serial.println("{line}");' for line in lines)
    sketch = f"void setup() {{ Serial.begin(9600); {''.join(once)} }}\n"
    sketch += f"void loop() {{ {again} delay(1000); }}"
    results = check_all(evalnb.Checklist.load(path).items, {"a.ino": sketch})
    assert {result.outcome for result in results} == {Outcome.LOOKS_GOOD}
