import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalnb.model import CouldNotCheck
from evalnb.subjects.code.suites import reports
from evalnb.subjects.code.suites.reports import Issue, Status, cases_in, issues_in, worst_attempts
from tests.support import SHARED, needs_shared

JUNIT = b"""
<testsuites tests="99">
  <testcase name="top"/>
  <testsuite name="outer"><testsuite name="inner">
    <testcase name="both"><failure message="f"/><error type="IOError" message="e"/></testcase>
    <testcase name="text"><failure>only text</failure></testcase>
    <testcase name="off" status="notrun"/>
    <testcase name="flaky"><flakyFailure/></testcase>
    <testcase name="retried"/><testcase name="retried"><failure/></testcase>
  </testsuite></testsuite>
</testsuites>"""
CLIMATE = {"check_name": "long", "description": "Too long", "engine_name": "structure"}
LINT = {
    "checkstyle-xml": (
        '<checkstyle><file name="A.java"><error line="3" severity="warning" message="No"'
        ' source="com.x.Tabs"/><exception>boom</exception></file></checkstyle>',
        [
            Issue("Tabs", "No", "A.java", 3, severity="major"),
            Issue("exception", "boom", "A.java", severity="critical"),
        ],
    ),
    "pylint-json": (
        '[{"type": "convention", "path": "a.py", "line": 2, "symbol": "doc", "message": "No"}]',
        [Issue("doc", "No", "a.py", 2)],
    ),
    "visualstudio": (
        "Done processing\r\na.cpp(4): error cpplint: [whitespace/tab] Tab found [1]\r\n"
        "C:\\b (2).cs(5,7): fatal error CS1: Bad [b.csproj]\nc.c(1): warning: Plain\n"
        "LINK : error LNK1: Gone",
        [
            Issue("cpplint", "[whitespace/tab] Tab found", "a.cpp", 4, severity="major"),
            Issue("CS1", "Bad", "C:\\b (2).cs", 5, severity="major"),
            Issue("warning", "Plain", "c.c", 1),
            Issue("LNK1", "Gone", severity="major"),
        ],
    ),
    "codeclimate-json": (
        json.dumps(
            [
                CLIMATE | {"location": {"path": "a.py", "lines": {"begin": 1, "end": 9}}},
                {"type": "measurement"},
                CLIMATE
                | {"type": "Issue", "severity": "blocker"}
                | {"location": {"path": "b.py", "positions": {"begin": {"line": 2}, "end": {}}}},
            ]
        ),
        [
            Issue("structure/long", "Too long", "a.py", 1, 9),
            Issue("structure/long", "Too long", "b.py", 2, severity="critical"),
        ],
    ),
}


def test_cases_at_any_depth_with_their_worst_attempt():
    assert [(c.group, c.name, c.status, c.message) for c in worst_attempts(cases_in(JUNIT))] == [
        ("", "top", Status.PASSED, ""),
        ("inner", "both", Status.ERROR, "IOError: e"),
        ("inner", "text", Status.FAILED, "only text"),
        ("inner", "off", Status.SKIPPED, ""),
        ("inner", "flaky", Status.PASSED, ""),
        ("inner", "retried", Status.FAILED, ""),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<html/>", "not JUnit"),
        (b"<testsuite>", "not valid XML"),
        (b'<?xml version="1.0" encoding="nonsense"?><testsuite/>', "not valid XML"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "DOCTYPE"),
        (b" " * (reports.MAX_REPORT + 1), "larger than"),
    ],
    ids=range(5),
)
def test_a_bad_report_names_its_fault(data, cause):
    with pytest.raises(CouldNotCheck, match=cause):
        cases_in(data)


def test_deep_nesting_is_read():
    deep = b"<testsuite>" * 50_000 + b"<testcase/>" + b"</testsuite>" * 50_000
    assert len(cases_in(deep)) == 1


@pytest.mark.parametrize("format", LINT)
def test_lint_formats(format):
    text, issues = LINT[format]
    assert issues_in(text.encode(), format) == issues


def test_an_engine_ends_each_issue_with_a_nul():
    text, issues = LINT["codeclimate-json"]
    stream = "".join(f"{json.dumps(entry)}\0\n" for entry in json.loads(text))
    assert issues_in(stream.encode(), "codeclimate-json") == issues


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["junit", *LINT]),
    st.integers(0, 400),
    st.integers(0, 12),
    st.sampled_from([b"", b"null", b"[", b"{}", b'"', b"<", b"1e999", b"-1", b"\0", b"\xff"]),
)
def test_a_damaged_report_is_read_or_refused(format, start, length, patch):
    data = JUNIT if format == "junit" else LINT[format][0].encode()
    data = data[:start] + patch + data[start + length :]
    try:
        found = cases_in(data) if format == "junit" else issues_in(data, format)
    except CouldNotCheck as refusal:
        assert "report" in str(refusal)
    else:
        assert all(isinstance(entry.message, str) for entry in found)


@needs_shared
def test_the_counts_of_real_reports():
    folder = SHARED / "runners/data/junit"
    for name, expected in json.loads((folder / "expected.json").read_text())["files"].items():
        if expected.get("invalid"):
            with pytest.raises(CouldNotCheck):
                cases_in((folder / name).read_bytes())
            continue
        cases = cases_in((folder / name).read_bytes())
        counts = Counter(case.status for case in cases)
        assert [counts[status] for status in Status] == [
            expected[key] for key in ("pass", "skip", "fail", "error")
        ], name
        assert len(worst_attempts(cases)) == expected["distinct_ids"], name
