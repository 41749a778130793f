from itertools import pairwise
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from evalnb.model import MARKED, Evidence
from evalnb.subjects.flowchart.chart import Arrow
from evalnb.subjects.flowchart.layout import lay_out
from evalnb.subjects.flowchart.view import views
from tests.support import check


def drawn(text, evidence=()):
    [view] = views({"f": text.encode()}, evidence)
    return ElementTree.fromstring(view.html)


def test_what_is_missing_or_wrong_is_marked():
    work = 'a[rect] "Ask"\nb "Go"\na --> b'
    key = 'a[diamond] "Ask"\nb "Go"\nc "Wait"\na --> b\na --> c "No"'
    picture = drawn(work, check("flowchart", {"f": work}, expect=key).evidence)
    marked = {
        "".join(group.itertext()): "missing" in group.get("class")
        for group in picture.iter("g")
        if MARKED in group.get("class")
    }
    assert marked == {"Ask": False, "Wait": True, "No": True}


def test_markup_stays_text_and_skipped_lines_are_told():
    picture = drawn('a[rect] "<b>&"\na --> a "<i>"\n<u> what?', [Evidence("f", part="other")])
    assert {"<b>&", "<i>"} <= set(picture.itertext())
    assert picture.find("ul/li").text.startswith("Line 3 has “<u> what?”")


def test_other_work_is_left_alone():
    assert views({"a.py": b"x = 1\nprint(x)", "b.json": b'{"parts": []}'}, ()) == []


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sets(st.tuples(*[st.sampled_from("abcdefg")] * 2), max_size=14))
def test_arrows_are_right_angled_and_cross_no_step(pairs):
    sizes = {id: (96 + 20 * (n % 3), 36 + 10 * (n % 2)) for n, id in enumerate("abcdefg")}
    layout = lay_out(sizes, [Arrow(*pair) for pair in sorted(pairs)])
    for path in layout.paths:
        for (x1, y1), (x2, y2) in pairwise(path):
            assert x1 == x2 or y1 == y2
            assert 0 <= x2 <= layout.width
            assert 0 <= y2 <= layout.height
            for id, (x, y) in layout.centres.items():
                across = min(x1, x2) < x + sizes[id][0] / 2 and max(x1, x2) > x - sizes[id][0] / 2
                down = min(y1, y2) < y + sizes[id][1] / 2 and max(y1, y2) > y - sizes[id][1] / 2
                assert not (across and down)
