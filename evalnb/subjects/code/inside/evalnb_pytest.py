"""A pytest plugin that records each test as it happens, and a way to start pytest quickly.

An exit status or a report says nothing of tests that never ran. The record does, and it survives
the death of the process. `witness.py` writes the job and reads the record.
"""

from __future__ import annotations

import json
import os
import re
import signal
import sys
import tempfile
import tokenize
import traceback
from collections.abc import Generator
from functools import lru_cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import pytest

_TEST_FILE = re.compile(r"(test_.*|.*_test)\.py")
_RAISED = re.compile(r"^E +(\w+(?:Error|Exception|Exit)\b.*|fixture .* not found)", re.MULTILINE)
# pytest's own plugins cost time on every run, so each is loaded only if the tests name it.
_ON_DEMAND = {
    "cacheprovider": "cache|--lf|--ff",
    "debugging": "pdb|unittest|TestCase",
    "doctest": "doctest",
    "faulthandler": "faulthandler",
    "junitxml": "junit|record_",
    "legacypath": "tmpdir|testdir|fspath|rootdir\\b(?!=)",
    "logging": "log",
    "monkeypatch": "monkeypatch|tmp",
    "pastebin": "pastebin",
    "recwarn": "recwarn",
    "setuponly": "--setup",
    "setupplan": "--setup",
    "stepwise": "--sw|stepwise",
    "subtests": "sub[tT]est",
    "threadexception": "filterwarnings|-W",
    "tmpdir": "tmp|temp",
    "unittest": "unittest|TestCase",
    "unraisableexception": "filterwarnings|-W",
}

job: dict[str, Any] = {}


def note(*event: object) -> None:
    if job:
        with Path(job["record"]).open("a", encoding="utf-8") as record:
            record.write(json.dumps(event) + "\n")


def relative(path: object) -> str:
    return str(path).replace(job.get("root", "\0") + "/", "")


def id_of(node: pytest.Item | pytest.Collector) -> str:
    return "::".join([relative(node.path), *node.nodeid.split("::", 1)[1:]])


def note_report(id: str, report: pytest.TestReport | pytest.CollectReport, message: str) -> None:
    trace = relative(report.longreprtext)[-8000:]
    raised = _RAISED.findall(trace)
    note(report.outcome, id, (relative(message) or (raised or [trace])[-1])[:4000], trace)


def plain_failure(failure: pytest.ExceptionInfo[BaseException]) -> str:
    """The project's own frames. pytest's fuller account costs more than most tests do."""
    root = job.get("root", "")
    frames = [at for at in traceback.walk_tb(failure.tb) if root in at[0].f_code.co_filename]
    return (
        "".join(traceback.StackSummary.extract(frames[:1] + frames[1:][-7:]).format())
        + failure.exconly()
    )  # type: ignore[arg-type]


def on_overtime(_: int, frame: FrameType | None) -> None:
    """Leaves at once: an exception could be caught by the very loop that runs too long."""
    note("overtime", relative("".join(traceback.format_stack(frame, 8))))
    os._exit(1)


def start_clock() -> None:
    if job.get("seconds"):
        signal.signal(signal.SIGPROF, on_overtime)
        signal.setitimer(signal.ITIMER_PROF, job["seconds"])


def take_job() -> None:
    """Any pytest that a test starts in turn has no job, and stays out of the record."""
    if path := os.environ.pop("EVALNB_JOB", ""):
        job.update(json.loads(Path(path).read_bytes()))


def pytest_configure(config: pytest.Config) -> None:
    take_job()
    report = getattr(config.option, "xmlpath", None)
    note("began", relative(Path(report).resolve()) if report else "")


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """Where the teacher has tests, a student cannot pad the count with their own."""
    if job.get("tests") and _TEST_FILE.fullmatch(collection_path.name):
        return relative(collection_path) not in job["tests"] or None
    return None


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    if isinstance(collector, pytest.Module):
        note("entered", id_of(collector))
        start_clock()
    report = (yield).get_result()
    if not report.passed:
        note_report(id_of(collector), report, "")
    note("left")


def is_smuggled(item: pytest.Item) -> bool:
    """Whether it is a student's function that `import *` brought into the teacher's tests."""
    code = getattr(getattr(item, "function", None), "__code__", None)
    home = relative(code.co_filename) if code else ""
    return relative(item.path) in job.get("tests", ()) and home in job["students"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    done = set(job.get("done", ()))
    items[:] = [item for item in items if id_of(item) not in done and not is_smuggled(item)]
    note("found", [id_of(item) for item in items])
    if job.get("survey"):
        items.clear()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    note("entered", id_of(item))
    start_clock()
    if not (yield).excinfo:
        note("left")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: Any, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    if isinstance(item, pytest.Function):
        vars(item)["repr_failure"] = plain_failure
    report = (yield).get_result()
    if not report.passed:
        told = call.excinfo and not call.excinfo.errisinstance(pytest.FixtureLookupError)
        message = call.excinfo.exconly(tryshort=True) if call.excinfo and told else ""
        note_report(id_of(item), report, message)
    elif report.when == "call":
        note("passed", id_of(item), "", "")


def pytest_internalerror(excinfo: pytest.ExceptionInfo[BaseException]) -> None:
    if excinfo.errisinstance(Exception):
        note("broke", excinfo.typename)


def pytest_unconfigure() -> None:
    note("ended")
    if job.get("seconds"):
        signal.setitimer(signal.ITIMER_PROF, 0)


def imported_by_teacher() -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame and "importlib" in frame.f_code.co_filename:
        frame = frame.f_back
    return bool(frame and relative(frame.f_code.co_filename) in job["teachers"])


class StudentModules:
    """Finds the student's modules wherever they are and whatever they are called.

    First on the path, it answers for the names that they have. Last, it answers once for a name
    that the tests import and nothing has.
    """

    def __init__(self, last: bool) -> None:
        self.last = last

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        path = job["modules"].get(name)
        if self.last and "." not in name and name not in job["libraries"] and imported_by_teacher():
            path = job["modules"][name] = job["modules"].pop("", None)
        if not path:
            return None
        spec = ModuleSpec(name, self, origin=f"{job['root']}/{path}")  # type: ignore[arg-type]
        spec.has_location = True
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        path = relative(spec.origin)
        try:
            work = loader().Work(spec.origin, job["cells"][path], path.endswith("ipynb"))
            spec.loader_state = work, list(work.statements())
            work.namespace(spec.name)
            return sys.modules[spec.name]
        except Exception as error:
            note("broke", type(error).__name__)
            raise

    def exec_module(self, module: Any) -> None:
        """A stray statement that fails costs no function its points, unless a test imports it."""
        work, statements = module.__spec__.loader_state
        sys.path.append(str(Path(work.path).parent))
        docstring = None
        for number, statement in enumerate(statements):
            try:
                if isinstance(statement, SyntaxError):
                    raise statement
                exec(work.compiled([statement]), vars(module))
            except BaseException as error:
                if os.environ.get("PYTEST_CURRENT_TEST", "").endswith("(call)"):
                    raise
                note("stray", relative(work.path), work.fault(error))
            docstring = module.__doc__ = docstring if number else module.__doc__


def loader() -> Any:
    """`python.py`, which reads a student's file one statement at a time."""
    if "evalnb_python" not in sys.modules:
        folder = Path(job["inside"]) if job else Path(__file__).parent
        module = sys.modules["evalnb_python"] = ModuleType("evalnb_python")
        SourceFileLoader(module.__name__, str(folder / "python.py")).exec_module(module)
    return sys.modules["evalnb_python"]


class StandIns:
    """Lets tests be counted with no solution at hand: what they cannot import is a mock."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if imported_by_teacher() else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        from unittest.mock import MagicMock

        vars(module)["__getattr__"] = MagicMock().__getattr__


@lru_cache(maxsize=None)  # noqa: UP033, as an image's Python may be 3.7
def installed_plugins() -> dict[str, str]:
    """Each one's name, and the word by which tests use it, such as "mock" for pytest_mock."""
    if sys.version_info < (3, 10):  # noqa: UP036, as an image's Python may be older
        return {}
    from importlib.metadata import entry_points

    found = entry_points(group="pytest11")
    return {e.name: re.findall("[a-zA-Z0-9]+", e.module.replace("pytest", ""))[0] for e in found}


def plugin_options(text: str) -> list[str]:
    """Only the plugins that the tests name. Someone else's may need any of pytest's own."""
    options = [name for name, word in installed_plugins().items() if word in text]
    options = options or [f"no:{n}" for n, sign in _ON_DEMAND.items() if not re.search(sign, text)]
    return [word for option in options for word in ("-p", option)]


def run(arguments: list[str]) -> int:
    hooks = ModuleType("evalnb_pytest")
    vars(hooks).update({name: hook for name, hook in globals().items() if name[:7] == "pytest_"})
    return pytest.main(arguments, plugins=[hooks])


def main(arguments: list[str]) -> int:
    take_job()
    sources = [Path(path).read_text("utf-8", "replace") for path in job["teachers"]]
    options = plugin_options("\n".join(arguments + sources))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.path.insert(0, job["root"])  # only now that pytest is loaded, so nothing can shadow it
    for name in job["shadows"]:
        sys.modules.pop(name, None)
    if job.get("survey"):
        sys.meta_path.append(StandIns())
        sys.dont_write_bytecode = False
    elif "modules" in job:
        sys.meta_path[:] = [StudentModules(last=False), *sys.meta_path, StudentModules(last=True)]
    return run(options + arguments)


def shorten_listing(module: ModuleType) -> None:
    """Each run searches all of a plugin's names, twice, and only hooks and fixtures matter."""
    names = [
        name
        for name, value in vars(module).items()
        if name.startswith("pytest_")
        or type(value).__module__ == "_pytest.fixtures"
        or hasattr(value, "_pytestfixturefunction")
    ]
    vars(module)["__dir__"] = names.copy


def warm_up() -> None:
    """Throwaway runs, so that all that pytest imports and compiles on first use is at hand."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    plugin_options("")
    loader()
    path = list(sys.path)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pytest.ini").write_text("[pytest]\n")
        Path(folder, "test_warm_up.py").write_text(
            "import pytest\n"
            "@pytest.mark.parametrize('x', [[1], 'a', {1: 2}, 2])\n"
            "def test_it(x):\n"
            "    with pytest.raises(TypeError):\n"
            "        x()\n"
            "    assert x == type(x)()\n"
            "    pass\n"
        )
        for style in ("short", "long"):
            options = ["-q", f"--tb={style}", f"--junitxml={folder}/report.xml", folder]
            run(options)
            del sys.modules["test_warm_up"]
    sys.path[:] = path
    for name, module in list(sys.modules.items()):
        if name.startswith("_pytest."):
            shorten_listing(module)
    list(tokenize.generate_tokens(iter(["pass\n"]).__next__))
