from playwright.sync_api import expect

from evalnb.formats import lesson
from tests.support import ROOT, check_all

DIVIDER = ROOT / "notebooks/lessons/divider.md"
SHOW = f"import evalnb\nlesson = evalnb.Lesson({str(DIVIDER)!r})\nlesson"


def test_slides_are_paged_by_button_and_key(lab):
    slides = lab.show(SHOW).get_by_role("group", name="Slides")
    expect(slides.get_by_text("Resistors share the voltage")).to_be_visible()
    expect(slides.get_by_text("The rule")).to_be_hidden()
    slides.get_by_role("button", name="Next").click()
    expect(slides.get_by_text("The rule")).to_be_visible()
    lab.page.keyboard.press("ArrowRight")
    expect(slides.get_by_role("status")).to_have_text("Slide 3 of 3")


def test_a_quiz_is_answered_once_and_handed_in(lab, tmp_path):
    output = lab.show(SHOW)
    output.get_by_label("3 V", exact=True).check()
    output.get_by_label("20 Ω over 10 Ω").check()
    expect(output).to_contain_text("2 of 3 answered")
    assert "equal shares" not in lab.value("str(lesson._widget.get_state())")

    lab.reload()
    expect(output.get_by_label("20 Ω over 10 Ω")).to_be_checked()
    output.get_by_role("button", name="Submit answers").click()
    output.get_by_role("button", name="Submit anyway").click()
    expect(output).to_contain_text("1 of 3 right (44%): not passed.")
    expect(output).to_contain_text("Equal resistors take equal shares.")
    expect(output.get_by_label("6 V")).to_be_disabled()
    for theme in ("dark", "light"):
        lab.theme(theme)
        assert not lab.accessibility_faults(".evalnb-lesson")

    with lab.page.expect_download() as download:
        output.get_by_role("button", name="Download answers").click()
    handed_in = download.value.path().read_bytes()
    lab.run("lesson.save_answers()")
    assert (tmp_path / download.value.suggested_filename).read_bytes() == handed_in
    item = lesson.read(DIVIDER.read_text("utf-8"), "divider").item("quiz-score")
    [result] = check_all([item], {"a.json": handed_in})
    assert result.feedback == "1 of 3 right (44%). Look again at questions 2, 3."
