"""CPU time for a student's report, start-up included, beside `nbgrader generate_feedback`."""

import argparse
import os
import random
import sys
import tempfile
import zipfile
from pathlib import Path

import evalnb
from tests.benchmarks import code, makecode
from tests.benchmarks.suites import cpu_of

EXPORT = "import evalnb; evalnb.Gradebook('class.evalnb').export('reports.zip')"
KINDS = {
    "notebooks": code.KINDS["notebook functions"],
    "MakeCode blocks": makecode.KINDS["MakeCode blocks"],
}


def ours(make_class, folder, students, seed):
    evalnb.grade(*make_class(folder, students, seed), book=folder / "class.evalnb")
    seconds = cpu_of([([sys.executable, "-c", EXPORT], folder)])
    assert len(zipfile.ZipFile(folder / "reports.zip").namelist()) == students
    return seconds / students


def nbgrader(venv, course, students, seed):
    code.nbgrader(KINDS["notebooks"](course, students, seed)[1], venv)
    start = ["env", f"HOME={course}", f"PATH={venv / 'bin'}:{os.defpath}", "nbgrader"]
    seconds = cpu_of([([*start, "generate_feedback", "hw"], course)])
    assert len(list(course.glob("feedback/*/hw/*.html"))) == students
    return seconds / students


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--peer-students", type=int, default=60, help="it must grade them first")
    parser.add_argument("--nbgrader", type=Path, help="an environment that has nbgrader")
    options, seed = parser.parse_args(), random.randrange(10**6)
    with tempfile.TemporaryDirectory() as scratch:
        peer = None
        if options.nbgrader:
            course = Path(scratch, "course")
            peer = nbgrader(options.nbgrader.absolute(), course, options.peer_students, seed)
            print(f"{'nbgrader, notebooks':26}{1000 * peer:7.1f} ms a report")
        for kind, make_class in KINDS.items():
            cost = ours(make_class, Path(scratch, kind), options.students, seed)
            ratio = f", {peer / cost:.1f} times cheaper" if peer else ""
            print(f"{f'evalnb, {kind}':26}{1000 * cost:7.1f} ms a report{ratio}")


if __name__ == "__main__":
    main()
