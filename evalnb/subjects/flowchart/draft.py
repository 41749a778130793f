"""A checklist from a model flowchart."""

from collections.abc import Sequence

from evalnb.model import Item, Work
from evalnb.subjects.flowchart.chart import Chart, charts_in


def draft(work: Work, examples: Sequence[str]) -> list[Item]:
    charts = [chart for chart in charts_in(work.files).values() if isinstance(chart, Chart)]
    fullest = max(charts, key=lambda chart: len(chart.steps) + len(chart.arrows), default=None)
    return [Item("flowchart", {"expect": fullest.as_text()})] if fullest and fullest.steps else []
