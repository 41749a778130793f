"""CPU time to run a pytest suite on a class: `evalnb grade` beside a shell loop over pytest.

evalnb's figure holds its start-up, its sandbox and its gradebook. The loop has no sandbox, loads
no third-party plugin and finds its bytecode cached, which is pytest at its fastest.
"""

import argparse
import csv
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from evalnb.subjects.code.suites.reports import Status, cases_in

TESTS = """\
import pytest
from homework import clamp, initials, longest


@pytest.mark.parametrize(("n", "want"), [(5, 5), (-3, 0), (40, 10), (10, 10)])
def test_clamp(n, want):
    assert clamp(n, 0, 10) == want


def test_initials():
    assert initials("Grace Hopper") == "GH"


def test_initials_are_capitals():
    assert initials("alan turing") == "AT"


def test_no_name():
    assert initials("") == ""


def test_longest():
    assert longest(["a", "ccc", "bb"]) == "ccc"


def test_longest_is_the_first():
    assert longest(["aa", "bb"]) == "aa"


def test_nothing_is_longest():
    with pytest.raises(ValueError):
        longest([])
"""
BODIES = {
    "clamp({0}, low, high)": [
        "return max(low, min({0}, high))",
        "return sorted([low, {0}, high])[1]",
        "return min({0}, high)",
    ],
    "initials({0})": [
        "return ''.join(word[0] for word in {0}.upper().split())",
        "return ''.join(word[:1].upper() for word in {0}.split(' '))",
        "return ''.join(word[0] for word in {0}.split(' '))",
    ],
    "longest({0})": [
        "return max({0}, key=len)",
        "return min({0}, key=lambda word: -len(word))",
        "return sorted({0}, key=len)[-1]",
    ],
}
TASK = """\
title: Homework
hidden: [test_homework.py]
evaluation:
  - step: junit
    options:
      results-path: results
      commands:
        - pip install pytest
        - pytest --junitxml=results/TEST-homework.xml
"""


def write_class(folder, students, seed):
    rng = random.Random(seed)
    for number in range(students):
        name = f"value_{rng.randrange(10**6)}"
        functions = [f"def {head}:\n    {rng.choice(BODIES[head])}\n" for head in BODIES]
        rng.shuffle(functions)
        path = folder / "class" / f"student-{number:04}" / "homework.py"
        path.parent.mkdir(parents=True)
        path.write_text("\n\n".join(functions).format(name))
    (folder / "task").mkdir()
    (folder / "task/test_homework.py").write_text(TESTS)
    return folder / "class"


def with_checklist(name, text):
    def make_class(folder, students, seed):
        work = write_class(folder, students, seed)
        (folder / "task" / name).write_text(text)
        return folder / "task" / name, work

    return make_class


def native(use, **more):
    return with_checklist("checklist.json", json.dumps({"criteria": [{"use": use}], **more}))


KINDS = {
    "pytest suite": native("pytest_suite", files=["test_homework.py"]),
    "Code FREAK pytest step": with_checklist("codefreak.yml", TASK),
    "code quality": native("code_quality"),
}


def cpu_of(commands):
    """Seconds of CPU in the commands and in everything that they start."""
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "EVALNB_SANDBOX": "native"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for command, folder in commands:
        subprocess.run(command, cwd=folder, env=env, capture_output=True, check=False)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def loop(folder, students, seed):
    folders = sorted(write_class(folder, students, seed).iterdir())
    tests = folder / "task/test_homework.py"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests]
    seconds = cpu_of(([*command, "--junitxml=report.xml"], student) for student in folders)
    reports = [cases_in((student / "report.xml").read_bytes()) for student in folders]
    return seconds, [sum(case.status == Status.PASSED for case in cases) for cases in reports]


def ours(kind, folder, students, seed):
    evalnb = Path(sys.executable).with_name("evalnb")
    command = [evalnb, "grade", *KINDS[kind](folder, students, seed), "--csv", "grades.csv"]
    seconds = cpu_of([(command, folder)])
    with (folder / "grades.csv").open(encoding="utf-8-sig") as grades:
        return seconds, [round(10 * float(row["points"])) for row in csv.DictReader(grades)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    students, seed = parser.parse_args().students, random.randrange(10**6)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        loop(root / "cache-1", 1, seed)
        ours("pytest suite", root / "cache-2", 1, seed)
        peer, deserved = loop(root / "loop", students, seed)
        print(f"{students} submissions, 10 tests each, seed {seed}; CPU per submission")
        print(f"{'pytest loop':24}{1000 * peer / students:7.1f} ms")
        for kind in ("pytest suite", "Code FREAK pytest step"):
            seconds, scores = ours(kind, root / kind, students, seed)
            same = sum(a == b for a, b in zip(scores, deserved, strict=True))
            print(
                f"{kind:24}{1000 * seconds / students:7.1f} ms  {peer / seconds:4.1f} times"
                f" cheaper; same score for {same}"
            )


if __name__ == "__main__":
    main()
