import random

import pytest

from evalnb import EvalnbError
from evalnb.formats.lesson import read
from evalnb.formats.lesson.blocks import MAX_BLOCKS, MAX_CHARACTERS
from evalnb.model import Outcome
from tests.support import ROOT, check_all

LESSONS = ROOT / "notebooks/lessons"
NODES = '{"nodes": {"Out": {"voltage": 5}}}'
CIRCUIT = "$ 1 5e-6 10 50 5\nR 0 0 0 -32 0 0 40 {} 0 0 0.5\n207 0 0 32 0 4 Out"
QUESTIONS = "".join(f"### Question {word}?\n- [x] yes\n- [ ] no\n" for word in "abcdef")


def written(**blocks):
    return "".join(f"---{name}---\n{text}\n---END_{name}---\n" for name, text in blocks.items())


def lesson(before="", **blocks):
    return read(before + written(**blocks), "name")


def points(checklist):
    return {item.id: item.points for item in checklist.items}


def outcomes(checklist, files):
    return [result.outcome for result in check_all(checklist.items, files)]


def test_a_hybrid_composite_lesson_shares_out_100_points():
    checklist = read((LESSONS / "divider.md").read_text("utf-8"), "divider")
    assert checklist.name == "From 9 volts to 3"
    assert "Predict the voltage" in checklist.description
    assert points(checklist) == {
        "c-output": 18.67,
        "c-keys": 4.66,
        "python-output": 18.67,
        "python-keys": 4.67,
        "circuit-sensor": 23.33,
        "quiz": 0,
        "quiz-score": 30,
    }


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ({}, {"reading": 0}),
        ({"QUIZ_MCQ": QUESTIONS}, {"quiz": 0, "quiz-score": 100}),
        ({"EXPECTED_OUTPUT": "1"}, {"c-output": 100}),
        ({"EXPECTED_OUTPUT_PYTHON": "1"}, {"python-output": 100}),
        ({"INITIAL_PYTHON": "", "EXPECTED_OUTPUT": "1"}, {"python-output": 100}),
        ({"EXPECTED_OUTPUT": "1", "FLASHCARD": "# A\nB"}, {"c-output": 100, "quiz-score": 0}),
        ({"EXPECTED_FLOWCHART": "a --> b"}, {"flowchart": 100}),
        ({"INITIAL_CODE": "", "INITIAL_CODE_ARDUINO": "", "KEY_TEXT": "a"}, {"arduino-keys": 100}),
    ],
)
def test_blocks_switch_on_their_parts(blocks, expected):
    assert points(lesson(**blocks)) == expected


def test_slides_are_never_graded():
    checklist = lesson("---slide-start---\nOne\n---\nTwo\n---slide-end---")
    assert outcomes(checklist, {}) == [Outcome.NOT_APPLICABLE]


@pytest.mark.parametrize("text", ["---EXERCISE---\nDo it.", written(INITIAL_FLOWCHART="a --> b")])
def test_an_exercise_with_no_check_is_left_to_the_teacher(text):
    checklist = lesson(text)
    assert [(item.use, item.points) for item in checklist.items] == [("teacher_judges", 100)]
    assert "nothing to check" in checklist.notices[0]


def test_expected_output_keeps_its_first_lines_indentation():
    assert lesson(EXPECTED_OUTPUT="\n *\n***\n").items[0].blanks["expect"] == " *\n***"


def test_older_markers():
    checklist = lesson("Goals\n---LESSON_INFO---\n# Title\n---QUIZ_TOKEN---\n", INITIAL_QUIZ="?")
    assert (checklist.description, checklist.name) == ("Goals", "Title")
    assert "INITIAL_QUIZ (line 6) gives no questions" in checklist.notices[0]


def test_each_language_is_asked_only_for_its_own_keys():
    checklist = lesson(
        INITIAL_CODE='int main() { if (1) printf("for"); }',
        INITIAL_PYTHON="if 1: print(1)  # printf",
        KEY_TEXT="if\nprintf\nprint\nfor",
    )
    assert {item.blanks["language"]: item.blanks["keys"] for item in checklist.items} == {
        "c": "if\nprintf",
        "python": "if\nprint",
        "any": "for",
    }


@pytest.mark.parametrize("name", ["EXPECTED_CIRCUIT_OUTPUT", "EXPECTED_OUTPUT"])
def test_a_circuit_alone_is_checked_under_either_marker(name):
    checklist = lesson(INITIAL_CIRCUIT="", **{name: NODES})
    assert outcomes(checklist, {"a.txt": CIRCUIT.format(5)}) == [Outcome.LOOKS_GOOD]
    assert outcomes(checklist, {"a.txt": CIRCUIT.format(4)}) == [Outcome.NEEDS_WORK]


def test_a_hybrid_lessons_circuit_takes_nothing_meant_for_the_program():
    blocks = {"INITIAL_CODE": "", "INITIAL_CIRCUIT": "", "EXPECTED_OUTPUT": "5", "KEY_TEXT": "int"}
    with_nodes = lesson(**blocks, EXPECTED_CIRCUIT_OUTPUT=NODES)
    assert list(points(with_nodes)) == ["c-output", "c-keys", "circuit-out"]
    with_keys = lesson(**blocks, KEY_TEXT_CIRCUIT="Out")
    assert list(points(with_keys)) == ["c-output", "c-keys", "circuit-keys"]


def test_a_tolerance_of_zero_is_kept():
    checklist = lesson(EXPECTED_CIRCUIT_OUTPUT=NODES.replace("5", '5, "tolerance": 0'))
    assert outcomes(checklist, {"a.txt": CIRCUIT.format(5.05)}) == [Outcome.NEEDS_WORK]


def test_the_arduino_run_follows_the_lessons_settings():
    checklist = lesson(
        VELXIO_CIRCUIT='{"board": "arduino:avr:mega"}',
        EXPECTED_SERIAL_OUTPUT="Hi",
        EVALUATION_CONFIG='{"timeout_ms": 2500, "inputs": "press pin 2 at 1 s"}',
    )
    assert checklist.items[0].blanks == {
        "expect": "Hi",
        "seconds": 2.5,
        "inputs": "press pin 2 at 1 s",
        "board": "mega",
    }


def test_a_passed_exercise_does_not_hide_a_failed_quiz():
    checklist = lesson(EXPECTED_FLOWCHART="a --> b", QUIZ_MCQ=QUESTIONS)
    files = {"f": "a --> b", "q": '[{"question_id": "q-0", "selected_option_id": "q-0-o-0"}]'}
    chart, passed, score = check_all(checklist.items, files)
    assert (chart.outcome, passed.outcome) == (Outcome.LOOKS_GOOD, Outcome.NEEDS_WORK)
    assert score.share * checklist.item("quiz-score").points == pytest.approx(5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n---KEY_TEXT---\na", "line 2: ---KEY_TEXT--- needs a line ---END_KEY_TEXT--- after it"),
        (
            "---KEY_TEXT---\na\n---END_KEYTEXT---\n" + written(INITIAL_CODE=""),
            "1: .* before line 4",
        ),
        ("a\n---END_KEY_TEXT---", "line 2: .* was not started"),
        ("---slide-start---\na", "line 1: .*---slide-end---"),
        ("---LESSON_INFO---\na", "line 1: .*END_LESSON_INFO"),
        (written(EXPECTED_OUPUT="1"), "line 1: .* Did you mean ---EXPECTED_OUTPUT---"),
        (written(HINT="1"), "line 3: ---END_HINT--- is not a marker"),
        (written(KEY_TEXT="a") * 2, "line 4: this is a second KEY_TEXT"),
        ("\n```c\n" + written(KEY_TEXT="a"), "line 2: this code fence is never closed"),
        (
            written(EXPECTED_WIRING='\n[\n["a:1" "b:1"]]'),
            "line 4: EXPECTED_WIRING is not valid JSON",
        ),
        (written(EXPECTED_WIRING="[7]"), "line 2: EXPECTED_WIRING"),
        (written(EXPECTED_WIRING='{"wire": []}'), "line 2: EXPECTED_WIRING"),
        (written(EXPECTED_WIRING="[" * 100_000), "line 2: EXPECTED_WIRING is nested"),
        (written(VELXIO_CIRCUIT='{"components": [1]}'), "line 2: VELXIO_CIRCUIT"),
        (written(EXPECTED_CIRCUIT_OUTPUT="{,}"), "line 2: .* not valid JSON"),
        (written(EXPECTED_CIRCUIT_OUTPUT='{"nodes": {"Out": 5}}'), "line 2: .* must be like"),
        (written(EXPECTED_CIRCUIT_OUTPUT='{"nodes": {"a": {}}}'), "line 2: .*“volts” is empty"),
        (written(EXPECTED_SERIAL_OUTPUT="1", EVALUATION_CONFIG="{"), "line 5: .* not valid JSON"),
        (
            written(EXPECTED_SERIAL_OUTPUT="a", EVALUATION_CONFIG='{"timeout_ms": -1}'),
            "line 5: EVALUATION_CONFIG",
        ),
        (written(EXPECTED_FLOWCHART="a --> b\nb => c"), "line 3: EXPECTED_FLOWCHART has “b => c”"),
        (written(QUIZ_MCQ="# A\n- [x] a\n# B\n- [ ] b"), "line 4: QUIZ_MCQ has a question, “B”"),
        pytest.param("a" * (MAX_CHARACTERS + 1), "at most", id="long"),
        pytest.param("---EXERCISE---\n" * (MAX_BLOCKS + 2), "at most", id="many"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_lesson_is_an_error_that_names_the_line(text, message):
    with pytest.raises(EvalnbError, match=message):
        read(text, "name")


def test_a_quoted_marker_is_only_text():
    prose = "Write ---KEY_TEXT--- first.\n`---KEY_TEXT---`\n```\n" + written(KEY_TEXT="a") + "```\n"
    checklist = lesson(prose, EXPECTED_OUTPUT="--- Exercise ---")
    assert [item.blanks["expect"] for item in checklist.items] == ["--- Exercise ---"]
    assert "KEY_TEXT (line 4) is in a code fence" in checklist.notices[0]


def test_a_check_that_no_exercise_takes_is_told():
    checklist = lesson(INITIAL_CODE="", EXPECTED_OUTPUT="1", EXPECTED_OUTPUT_PYTHON="1")
    assert checklist.notices == (
        "EXPECTED_OUTPUT_PYTHON (line 8) is not checked: no exercise here takes it.",
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff---EXPECTED_OUTPUT---\r\n4\r\n---END_EXPECTED_OUTPUT---\r\n",
        "  --- expected output --- \n\n4\n\n----End_Expected_Output----",
        "—EXPECTED_OUTPUT—\n4\n—END_EXPECTED_OUTPUT—",
        "---EXPECTED_OUTPUT--- 4 ---END_EXPECTED_OUTPUT---",
    ],
)
def test_markers_as_people_type_them(text):
    assert read(text, "name") == lesson(EXPECTED_OUTPUT="4")


@pytest.mark.parametrize("path", sorted(LESSONS.glob("*.md")), ids=lambda path: path.stem)
def test_a_damaged_lesson_is_read_or_refused(path):
    rng, whole = random.Random(2), path.read_text("utf-8")
    junk = ["", "\n", "\n```\n", "null", "[]", "{}", "7", '"', '"a"', "true", "---", "[x]"]
    for _ in range(150):
        at = rng.randrange(len(whole))
        try:
            checklist = read(whole[:at] + rng.choice(junk) + whole[at + rng.randrange(9) :], "name")
        except EvalnbError as error:
            assert str(error).startswith("line ")
        else:
            assert sum(points(checklist).values()) == pytest.approx(100)


def test_a_lesson_in_two_languages_says_which_each_entry_is_about():
    checklist = read((LESSONS / "divider.md").read_text("utf-8"), "divider")
    assert checklist.item("c-output").title == "The C program prints the expected output"
    assert checklist.item("python-keys").title == "The Python code has the key text"
    assert checklist.description.startswith("Learning Objectives:")
