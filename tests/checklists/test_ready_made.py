"""The solutions were written as JavaScript; MakeCode's editor made their blocks and Python."""

import json
from pathlib import Path

import pytest

from evalnb import formats
from evalnb.model import Outcome
from tests.support import ROOT, SHARED, check_all, needs_shared

NAMES = sorted(path.stem for path in (ROOT / "checklists").glob("*.json"))
EMPTY = '<xml xmlns="https://developers.google.com/blockly/xml">{}</xml>'
BRAND_NEW = '<block type="pxt-on-start"/><block type="device_forever" x="205"/>'


def checklist(name):
    text = (ROOT / "checklists" / f"{name}.json").read_text("utf-8")
    return formats.read_text(f"{name}.json", text, dict)


def missed(name, files):
    items = checklist(name).items
    results = dict(zip((item.id for item in items), check_all(items, files), strict=True))
    assert {r.outcome for r in results.values()} <= {Outcome.LOOKS_GOOD, Outcome.NEEDS_WORK}
    return [id for id, result in results.items() if result.outcome is Outcome.NEEDS_WORK]


def test_each_lesson_is_described_and_asks_no_ai():
    assert len(NAMES) >= 19
    for lesson in map(checklist, NAMES):
        assert lesson.name and lesson.description
        assert all(item.title and item.id != item.own_id for item in lesson.items)
        assert "ask_ai" not in {item.use for item in lesson.items}


@pytest.mark.parametrize("editor", ["blocksprj", "tsprj", "pyprj"])
@pytest.mark.parametrize("name", NAMES)
def test_a_model_solution_passes_in_each_language(name, editor):
    files = json.loads((Path(__file__).parent / "solutions" / f"{name}.json").read_bytes())
    files["pxt.json"] = json.dumps(json.loads(files["pxt.json"]) | {"preferredEditor": editor})
    assert missed(name, files) == []


@pytest.mark.parametrize("blocks", ["", BRAND_NEW])
@pytest.mark.parametrize("name", NAMES)
def test_an_untouched_project_meets_nothing(name, blocks):
    everything = [item.id for item in checklist(name).items]
    assert missed(name, {"main.blocks": EMPTY.format(blocks)}) == everything


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("flashing-heart", "basic.forever(() => {basic.showIcon(IconNames.Heart)})", ["flashes"]),
        ("name-tag", 'basic.showString("Robin")', ["repeats"]),
        ("name-tag", 'while (true) {basic.showString("Robin")}', []),
        (
            "smiley-buttons",
            "input.onButtonPressed(Button.A, () => {basic.showIcon(IconNames.Happy)})\n"
            "input.onButtonPressed(Button.AB, () => {basic.showIcon(IconNames.Sad)})",
            ["face-b"],
        ),
        (
            "dice",
            "let n = randint(1, 6)\ninput.onGesture(Gesture.Shake, () => {basic.showNumber(n)})",
            ["rolls-on-shake"],
        ),
        (
            "dice",
            "let n = 0\ninput.onGesture(Gesture.Shake, () => {n = randint(0, 5) + 1})\n"
            "basic.forever(() => {basic.showNumber(n)})",
            [],
        ),
        (
            "dice",
            'basic.showString("Shake")\ninput.onGesture(Gesture.Shake, () => {randint(1, 6)})',
            ["shows-roll"],
        ),
        (
            "micro-chat",
            'radio.sendString("hi")\nradio.onReceivedString(text => {})\nbasic.showString("?")',
            ["sends", "shows"],
        ),
    ],
)
def test_mistakes_fail_and_other_ways_pass(name, code, expected):
    assert missed(name, {"main.ts": code}) == expected


def test_the_demo_class_has_a_spread_of_results():
    found = {}
    for path in (ROOT / "notebooks/demo-class").iterdir():
        files = {path.name: path.read_bytes()}
        if path.suffix == ".hex":
            result = check_all(checklist("dice").items, files)[0]
            assert result.outcome is Outcome.COULD_NOT_CHECK and "MicroPython" in result.feedback
        else:
            found[path.stem.split()[0]] = missed("dice", files)
    no_shake = ["shake", "rolls-on-shake"]
    assert found == {
        **{name: [] for name in ("Ada", "Bo", "Cleo", "Hugo", "Jun")},
        **dict.fromkeys(("Dev", "Effie", "Lulu"), no_shake),
        "Finn": ["random", "rolls-on-shake"],
        "Gia": ["random", "rolls-on-shake", "shows-roll"],
        "Iris": ["shows-roll"],
    }


@needs_shared
@pytest.mark.parametrize(
    "page",
    """coin-flipper compass dice flashing-heart hot-potato level love-meter micro-chat
    rock-paper-scissors snap-the-dot step-counter v2-blow-away v2-clap-lights
    v2-countdown v2-morse-chat v2-pet-hamster""".split(),  # noqa: SIM905
)
def test_makecodes_own_solution_passes(page):
    """The corpus has only a step of the other lessons."""
    files = json.loads((SHARED / f"makecode/corpus/docs/projects-{page}.json").read_bytes())
    assert missed(page.removeprefix("v2-"), files) == []
