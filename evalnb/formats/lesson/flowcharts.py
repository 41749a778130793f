"""A lesson's flowchart exercise."""

from collections import Counter

from evalnb.formats.lesson.blocks import Document
from evalnb.formats.lesson.parts import Part
from evalnb.subjects.flowchart.chart import ChartError, parse

FLOWCHART_BLOCKS = ("INITIAL_FLOWCHART", "EXPECTED_FLOWCHART")


def flowchart_part(lesson: Document) -> Part:
    part = Part("flowchart")
    expected = lesson.get("EXPECTED_FLOWCHART")
    if not expected or not expected.text:
        return part
    try:
        chart = parse(expected.text)
    except ChartError as error:
        raise expected.fault(error, error.line) from None
    part.add("flowchart", "flowchart", expected, expect=expected.text)
    part.try_on("untouched starter flowchart", {"chart.txt": lesson.text("INITIAL_FLOWCHART")})
    unlabelled = Counter(arrow.start for arrow in chart.arrows if not arrow.label)
    part.notices += [
        f"EXPECTED_FLOWCHART (line {expected.line}) does not label the branches of “{step.text}”, "
        'so they pass either way round. Add "Yes" and "No" to those arrows.'
        for step in chart.steps.values()
        if step.shape == "diamond" and unlabelled[step.id] > 1
    ]
    return part
