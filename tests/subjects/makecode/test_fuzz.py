"""Damaged files get a verdict or a cause, never a crash."""

import json
import random
import re

import pytest

from evalnb.model import Item
from tests.subjects.makecode.test_containers import CONTAINERS
from tests.subjects.makecode.test_criteria import WITHOUT_BLOCK_BLANKS
from tests.subjects.makecode.test_text import CLASS_PY, CLASS_TS
from tests.support import ROOT, check_all

ITEMS = [Item(use) for use in WITHOUT_BLOCK_BLANKS]
PROGRAMS = [
    json.loads(path.read_text("utf-8"))
    for path in sorted((ROOT / "tests/subjects/makecode/programs").iterdir())
]
PROGRAMS.append(PROGRAMS[0] | {"main.ts": CLASS_TS, "main.py": CLASS_PY})
ROUNDS = 150


def jumbled(rng, text, token):
    """Some tokens dropped, or swapped for others of the file: most results still parse."""
    pieces = re.split(f"({token})", text)
    for _ in range(rng.randint(1, 6)):
        pieces[rng.randrange(1, len(pieces), 2)] = rng.choice([*rng.sample(pieces[1::2], 3), ""])
    return "".join(pieces)


def assert_no_crash(files):
    for result in check_all(ITEMS, files):
        assert not result.private, (result.private, files)


@pytest.mark.parametrize(
    ("file", "token"),
    [
        ("main.blocks", r'(?<==")[^"]*|(?<=>)[^<]+'),
        ("main.ts", r"[\w.]+"),
        ("main.ts", r"\w+|\([^()]*\)"),
        ("main.py", r"[\w.]+"),
        ("main.py", r"\w+|\([^()]*\)"),
    ],
)
def test_jumbled_programs(file, token):
    rng = random.Random(token)
    for _ in range(ROUNDS):
        assert_no_crash({file: jumbled(rng, rng.choice(PROGRAMS)[file], token), "pxt.json": "{}"})


def test_settings_of_any_shape():
    for key in ("files", "dependencies", "targetVersions", "preferredEditor", "name"):
        for value in (None, 1, "x", [[]], {"target": [], "targetId": None}):
            assert_no_crash(PROGRAMS[0] | {"pxt.json": json.dumps({key: value})})


@pytest.mark.parametrize("name", CONTAINERS)
def test_damaged_containers(name):
    rng = random.Random(name)
    for _ in range(ROUNDS // 5):
        data = bytearray(CONTAINERS[name])
        at = rng.randrange(len(data))
        data[at : at + rng.choice([1, 1, 2, len(data)])] = rng.randbytes(rng.randrange(3))
        assert_no_crash({name: bytes(data)})
