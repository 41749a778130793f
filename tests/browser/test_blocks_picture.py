"""The pictures of blocks, as Chromium lays them out."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from evalnb import subjects
from evalnb.subjects.makecode.palette import palette
from tests.support import ROOT


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def show(page, html):
    page.set_content(f"<!doctype html><style>{subjects.style()}</style><main>{html}</main>")


def pictures():
    paths = [*(ROOT / "notebooks/demo-class").iterdir()]
    paths += (ROOT / "tests/checklists/solutions").iterdir()
    return "".join(subjects.draw({path.name: path.read_bytes()})[0].html for path in paths)


@pytest.mark.parametrize("width", [360, 500])
def test_lessons_fit_a_phone_and_a_narrow_pane(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    show(page, pictures())
    spare = page.locator(".evalnb-mc-canvas").evaluate_all(
        "all => all.map(each => each.scrollWidth - each.clientWidth)"
    )
    assert len(spare) > 20 and max(spare) == 0


def test_every_colour_is_legible(page):
    first_of_each = "".join(drawer["blocks"][0]["html"] for drawer in palette())
    loose = ROOT / "notebooks/demo-class/Gia Gigabyte.json"
    show(page, first_of_each + subjects.draw({loose.name: loose.read_bytes()})[0].html)
    page.add_style_tag(content="::before, ::after {content: none !important}")  # axe skips these
    found = Axe().run(page, context="main").response
    assert [fault["id"] for fault in found["violations"]] == []
    assert "color-contrast" in {rule["id"] for rule in found["passes"]}
