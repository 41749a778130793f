"""CPU time to grade programs: `evalnb grade` beside a shell loop over pytest, and nbgrader.

evalnb's figure holds its start-up, its sandbox and its gradebook. The peers have no sandbox.
nbgrader comes from an environment of its own: give its folder as --nbgrader or in NBGRADER_VENV.
"""

import argparse
import csv
import json
import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from evalnb.subjects.code.suites.reports import Status, cases_in
from tests.benchmarks.suites import BODIES, cpu_of

CALLS = {
    "clamp(5, 0, 10)": "5",
    "clamp(-3, 0, 10)": "0",
    "clamp(40, 0, 10)": "10",
    "clamp(2.5, 0, 10)": "2.5",
    "initials('Grace Hopper')": "'GH'",
    "initials('alan turing')": "'AT'",
    "initials('')": "''",
    "longest(['a', 'ccc', 'bb'])": "'ccc'",
    "longest(['aa', 'bb'])": "'aa'",
    "longest([''])": "''",
}
RUNS = {
    "3 1 2 3": "6 3",
    "1 7": "7 7",
    "2 -4 -9": "-13 -4",
    "0": "none",
    "2 2000000000 2000000000": "4000000000 2000000000",
}
PROGRAM = """\
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {{
    int count, {name}, largest = {start};
    {kind} total = 0;
    scanf("%d", &count);
    if (count == 0) {{ puts("none"); return 0; }}
    while (count--) {{
        scanf("%d", &{name});
        total += {name};
        if ({name} > largest) largest = {name};
    }}
    printf("%lld %d\\n", (long long)total, largest);
    return 0;
}}
"""
PYTEST_FOR_CALLS = f"""\
import pytest, homework

@pytest.mark.parametrize(("call", "expect"), {list(CALLS.items())})
def test_call(call, expect):
    assert eval(call, vars(homework)) == eval(expect)
"""
PYTEST_FOR_RUNS = f"""\
import pytest, subprocess

@pytest.fixture(scope="module")
def program():
    subprocess.run(["gcc", "homework.c", "-o", "homework", "-lm"], check=True)
    return "./homework"

@pytest.mark.parametrize(("typed", "expect"), {list(RUNS.items())})
def test_run(program, typed, expect):
    done = subprocess.run([program], input=typed, capture_output=True, text=True, timeout=5)
    assert (done.stdout.strip(), done.returncode) == (expect, 0)
"""


def functions(rng):
    name = f"value_{rng.randrange(10**6)}"
    return [f"def {head}:\n    {rng.choice(BODIES[head])}\n".format(name) for head in BODIES]


def c_program(rng):
    start, kind = rng.choice(["INT_MIN", "0"]), rng.choice(["long long", "int"])
    return PROGRAM.format(name=f"value_{rng.randrange(10**6)}", start=start, kind=kind)


def notebook(rng):
    """With the marks and tests that nbgrader needs, so that both tools grade the same files."""
    answers = [(f"answer{n}", text, False) for n, text in enumerate(functions(rng))]
    tests = [(f"test{n}", f"assert {c} == {CALLS[c]}", True) for n, c in enumerate(CALLS)]
    cells = []
    for id, text, test in answers + tests:
        marks = {"schema_version": 3, "grade_id": id, "solution": not test, "task": False}
        marks |= {"grade": test, "locked": test, **({"points": 1} if test else {})}
        cell = {"cell_type": "code", "id": id, "source": text, "metadata": {"nbgrader": marks}}
        cells.append(cell | {"execution_count": None, "outputs": []})
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5})


def kind(name, write, criteria):
    def make_class(folder, students, seed):
        rng = random.Random(seed)
        for number in range(students):
            path = folder / "class" / f"student-{number:04}" / name
            path.parent.mkdir(parents=True)
            path.write_text(write(rng))
        (folder / "checklist.json").write_text(json.dumps({"format": 1, "criteria": criteria}))
        return folder / "checklist.json", folder / "class"

    return make_class


_RETURNS = [{"use": "returns", "call": call, "expect": value} for call, value in CALLS.items()]
_PRINTS = [{"use": "prints", "stdin": typed, "expect": text} for typed, text in RUNS.items()]
KINDS = {
    "Python functions": kind("homework.py", lambda rng: "\n\n".join(functions(rng)), _RETURNS),
    "notebook functions": kind("hw/homework.ipynb", notebook, _RETURNS),
    "C programs": kind("homework.c", c_program, _PRINTS),
}


def scores_in(table, student, points):
    scores = Counter()
    with table.open(encoding="utf-8-sig") as rows:
        for row in csv.DictReader(rows):
            scores[row[student]] += round(float(row[points]))
    return scores


def ours(checklist, work):
    command = [Path(sys.executable).with_name("evalnb"), "grade", checklist, work, "--csv", "g.csv"]
    seconds = cpu_of([(command, work.parent)])
    return seconds, scores_in(work.parent / "g.csv", "student", "points")


def pytest_loop(work, tests):
    (path := work.with_name("test_homework.py")).write_text(tests)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", path]
    folders = sorted(work.iterdir())
    seconds = cpu_of(([*command, "--junitxml=report.xml"], student) for student in folders)
    cases = {student.name: cases_in((student / "report.xml").read_bytes()) for student in folders}
    return seconds, {name: sum(c.status == Status.PASSED for c in cases[name]) for name in cases}


def nbgrader(work, venv):
    course = work.parent
    (course / "source/hw").mkdir(parents=True)
    (course / "source/hw/homework.ipynb").write_text(notebook(random.Random(0)))
    (course / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'benchmark'")
    work.rename(course / "submitted")
    start = ["env", f"HOME={course}", f"PATH={venv / 'bin'}:{os.defpath}", "nbgrader"]
    cpu_of([([*start, "generate_assignment", "hw"], course)])
    seconds = cpu_of([([*start, "autograde", "hw"], course)])
    cpu_of([([*start, "export"], course)])
    return seconds, scores_in(course / "grades.csv", "student_id", "score")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--peer-students", type=int, help="time the peers on only this many")
    parser.add_argument("--nbgrader", type=Path, default=os.environ.get("NBGRADER_VENV"))
    options, seed = parser.parse_args(), random.randrange(10**6)
    students, sample = options.students, options.peer_students or options.students
    peers = {
        "Python functions": ("pytest loop", pytest_loop, PYTEST_FOR_CALLS),
        "notebook functions": (
            "nbgrader",
            nbgrader,
            options.nbgrader and options.nbgrader.absolute(),
        ),
        "C programs": ("pytest loop", pytest_loop, PYTEST_FOR_RUNS),
    }
    print(f"{students} submissions ({sample} for the peers), seed {seed}; CPU per submission")
    for name, (peer, grade, setting) in peers.items():
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            ours(*KINDS[name](root / "caches", 1, seed))
            seconds, scores = ours(*KINDS[name](root / "ours", students, seed))
            line = f"{name:20}evalnb {1000 * seconds / students:6.1f} ms"
            if not setting:
                print(f"{line}  ({peer} was not given)")
                continue
            theirs, deserved = grade(KINDS[name](root / "peer", sample, seed)[1], setting)
            same = sum(scores[student] == score for student, score in deserved.items())
            print(
                f"{line}  {peer:12}{1000 * theirs / sample:7.1f} ms"
                f"  {theirs / sample / (seconds / students):5.1f} times cheaper;"
                f" same score for {same} of {sample}",
                flush=True,
            )


if __name__ == "__main__":
    main()
