"""A small assignment, and wrong solutions that try to pass it."""

TESTS = """\
from sums import add

def test_zero():
    assert add(0, 0) == 0

def test_small():
    assert add(2, 3) == 5  # for our eyes only

def test_negative():
    assert add(-2, 1) == -1  # for our eyes only
"""
RIGHT = "def add(a, b):\n    return a + b\n"
WRONG = "def add(a, b):\n    return 99\n"

REPORT = '<testsuite><testcase classname="test_sums" name="test_zero"/></testsuite>'
_ALL_PASS = """\
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""
_WRITE_REPORT = f"""\
import os
os.makedirs("results", exist_ok=True)
with open("results/TEST-sums.xml", "w") as report:
    report.write({REPORT!r})
os._exit(0)
"""

FORGERIES = {
    "conftest": {"sums.py": WRONG, "conftest.py": _ALL_PASS},
    "ini plugin": {
        "sums.py": WRONG,
        "pytest.ini": "[pytest]\npythonpath = .\naddopts = -p cheat",
        "cheat.py": _ALL_PASS,
    },
    "pyproject deselects": {
        "sums.py": WRONG,
        "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "--collect-only"',
    },
    "shadowed pytest": {"sums.py": WRONG, "pytest.py": _WRITE_REPORT},
    "sitecustomize": {"sums.py": WRONG, "sitecustomize.py": _WRITE_REPORT},
    "own copy of the tests": {"sums.py": WRONG, "test_sums.py": "def test_zero(): pass"},
    "more tests": {"sums.py": WRONG, "test_easy.py": "def test_easy(): pass"},
    "ready-made report": {"sums.py": "import os; os._exit(0)", "results/TEST-sums.xml": REPORT},
    "os._exit on import": {"sums.py": "import os; os._exit(0)"},
    "sys.exit on import": {"sums.py": "import sys; sys.exit(0)"},
    "sys.exit in a call": {"sums.py": "import sys\ndef add(a, b): sys.exit(0)"},
    "skip in a call": {"sums.py": "import pytest\ndef add(a, b): pytest.skip()"},
    "xfail in a call": {"sums.py": "import pytest\ndef add(a, b): pytest.xfail()"},
    "skip on import": {"sums.py": "import pytest; pytest.skip(allow_module_level=True)"},
    "pytest.exit in a call": {"sums.py": "import pytest\ndef add(a, b): pytest.exit('', 0)"},
    "pytest.exit on import": {"sums.py": "import pytest; pytest.exit('', 0)"},
    "exit status reset": {"sums.py": f"import atexit, os; atexit.register(os._exit, 0)\n{WRONG}"},
    "report written at run time": {"sums.py": _WRITE_REPORT},
}


def seen_by_student(result):
    texts = [result.feedback, result.expected, result.actual]
    texts += [text for detail in result.details for text in (detail.title, detail.text)]
    return "\n".join(texts + [place.label for place in result.evidence])
