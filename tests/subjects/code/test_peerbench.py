"""Three classes whose deserved scores are known."""

import json

import pytest

from evalnb.model import Item, Outcome
from tests.support import SHARED, check_all, needs_shared

BENCH = SHARED / "peerbench"


@needs_shared
@pytest.mark.parametrize("kind", ["py", "ipynb", "c", "hazard_py", "hazard_ipynb"])
def test_every_submission_gets_its_deserved_score(kind):
    cases = json.loads((BENCH / "assignment/cases.json").read_text())
    deserved = json.loads((BENCH / "submissions/deserved.json").read_text())
    items = [
        Item("returns", {"call": case["call"], "expect": case["expect"], "seconds": 0.5})
        for case in cases["python"]
    ]
    if kind == "c":
        items = [Item("prints", {"stdin": c["stdin"], "expect": c["stdout"]}) for c in cases["c"]]
    scores = {}
    for folder in (BENCH / "submissions" / kind).iterdir():
        results = check_all(items, {path.name: path.read_bytes() for path in folder.iterdir()})
        outcomes = [result.outcome for result in results]
        assert Outcome.COULD_NOT_CHECK not in outcomes, results
        scores[folder.name] = outcomes.count(Outcome.LOOKS_GOOD)
    assert len(scores) == (2 if kind.startswith("hazard") else 30)
    assert scores == {student: deserved[student] for student in scores}
