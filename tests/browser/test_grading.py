"""The grid, a student's results, and the keyboard."""

from playwright.sync_api import expect

CY = "essay('Cy', 'a dog'), essay('Di', 'a cat'), "
MARKS = "[[c.outcome, c.note] for c in book.record({!r}).cells]"


def test_the_grid_is_the_dataframe(ui):
    ui.essays()
    ui.cell("Bo", 1).click()
    ui.box("Points earned").fill("1.5")
    ui.press("Enter")
    expect(ui.cell("Bo", 2)).to_have_text("2.5 / 4")
    assert ui.saved("book.results.points.tolist()") == [1, 3, 1, 1.5]
    ui.lab.run("df = book.results\ndf.loc[0, ['outcome', 'note']] = 'N/A', 'Away'\nbook.update(df)")
    expect(ui.cell("Ada", 0)).to_have_accessible_name("N/A, set by you, has a note")
    ui.cell("Ada", 0).click()
    expect(ui.box("Note")).to_have_value("Away")
    ui.app.get_by_role("combobox").select_option("Automatic")
    expect(ui.cell("Ada", 0)).to_have_accessible_name("Looks good, has a note")


def test_sorting_filters_and_the_chart(ui):
    ui.essays(CY + "essay('Ed', '', problem='The link is dead.')")
    ui.button("Total").click()
    expect(ui.names).to_have_text(["Ed", "Bo", "Di", "Cy", "Ada"])
    ui.cell("Bo", 1).click()
    ui.press("1")
    expect(ui.cell("Bo", 2)).to_have_text("4 / 4")
    expect(ui.names).to_have_text(["Ed", "Bo", "Di", "Cy", "Ada"])  # no row jumps while marking
    ui.press("0")
    bars = ui.app.locator(".chart button")
    expect(bars).to_have_text(["The essay says dog2 of 4", "The essay says cat1 of 4"])
    bars.first.click()
    expect(ui.names).to_have_text(["Bo", "Di"])
    ui.app.get_by_role("button", name="Could not check 1").click()
    expect(ui.names).to_have_text(["Ed"])

    ui.lab.run("book.edit('Cy', 'cat', outcome='Looks good')\nbook.add(essay('Cy', 'a dog!'))")
    ui.app.get_by_role("button", name="Needs review 1").click()
    expect(ui.names).to_have_text(["Cy"])
    ui.cell("Cy", 0).click()
    ui.button("Keep “Looks good”").click()
    expect(ui.cell("Cy", 0)).to_have_accessible_name("Looks good, set by you")
    ui.app.get_by_role("button", name="All 5").click()
    ui.app.get_by_role("searchbox").fill("d")
    expect(ui.names).to_have_count(3)


def test_only_the_rows_in_view_are_drawn_and_the_notebook_stays_small(ui):
    ui.essays("*(essay(f'Pupil {n}', str(n)) for n in range(1000))")
    ui.cell("Ada", 0).click()
    ui.press("End")
    expect(ui.cell("Pupil 999", 0)).to_be_in_viewport()
    assert ui.names.count() < 40
    ui.lab.save()
    assert ui.lab.notebook.stat().st_size < 100_000


def test_keyboard_grading_fires_none_of_jupyterlabs_shortcuts(ui):
    ui.essays(CY, "Grade")
    ui.page.evaluate(
        "window.fired = []; jupyterapp.commands.commandExecuted.connect((_, c) => fired.push(c.id))"
    )
    ui.press("j", "l", "1", "n")
    ui.type("add 2 dogs")  # at once, with letters that are keys of both programs
    ui.press("Control+Enter", "h", "3", "c")
    ui.type("Well done")
    ui.press("Escape", "a", "b", "d", "d", "x", "m", "Shift+Enter")
    assert ui.saved(MARKS.format("Bo")) == [["Looks good", ""], ["Looks good", "add 2 dogs"]]
    assert ui.saved(MARKS.format("Cy")) == [["N/A", ""], ["Looks good", ""]]
    assert ui.saved("book.record('Cy').comment") == "Well done"

    ui.press("u", "u", "Control+z")
    expect(ui.app.locator(".grade h2")).to_have_text("Bo")
    assert ui.saved(MARKS.format("Bo"))[1] == ["Looks good", ""]
    assert ui.saved("[book.record('Cy').comment, cell(book, 'Cy', 'cat').overridden]") == ["", 0]
    ui.press("U")
    expect(ui.box("Note")).to_have_value("add 2 dogs")
    ui.press("?")
    expect(ui.dialog).to_contain_text("Next and previous student")
    assert ui.page.evaluate("fired") == []


def test_notes_grow_survive_a_run_and_are_offered_again(ui):
    ui.essays(tab="Grade")
    ui.press("n")
    one_line = ui.box("Note").bounding_box()["height"]
    note = "Name the cat.\nSay its colour.\nThen feed it."
    ui.type(note)
    assert ui.box("Note").bounding_box()["height"] > 1.9 * one_line
    ui.menu("Run everything again")
    ui.says("Ran 4 checks")
    expect(ui.box("Note")).to_have_value(note)
    ui.press("j", "n")
    ui.type("colour")
    expect(ui.app.get_by_role("listbox")).to_contain_text("Name the cat.")
    ui.press("ArrowDown", "Enter", "Escape")
    assert ui.saved("cell(book, 'Bo', 'cat').note") == note


def test_one_note_and_outcome_serve_a_group(ui):
    ui.essays(CY + "essay('Ed', 'a cat')")
    ui.lab.run("book.edit('Di', 'dog', note='See me.')")
    ui.cell("Bo", 1).click()
    ui.button("Same for 2 others").click()
    ui.dialog.get_by_role("checkbox", name="Ed").uncheck()
    ui.dialog.get_by_label("Note for all").fill("Cats will do.")
    ui.dialog.get_by_label("Outcome for all").select_option("Looks good")
    ui.button("Apply to 2 students").click()
    ui.says("Applied")
    dogs = "[[c.outcome, c.note] for n in ('Bo', 'Di', 'Ed') for c in [cell(book, n, 'dog')]]"
    assert ui.saved(dogs) == [
        ["Looks good", "Cats will do."],
        ["Looks good", "See me.\n\nCats will do."],
        ["Needs work", ""],
    ]
    ui.button("Undo", ui.message).click()
    ui.says("Undid")
    assert ui.saved(dogs) == [["Needs work", ""], ["Needs work", "See me."], ["Needs work", ""]]


def test_a_line_comment_follows_its_line_or_is_marked_outdated(ui):
    ui.essays(tab="Grade")
    expect(ui.work.locator(".evalnb-marked")).to_have_text("a cat")
    ui.button("Comment on line 2").click()
    ui.type("Which dog?")
    ui.press("Escape")
    assert ui.saved("[[c.line, c.text] for c in book.record('Ada').line_comments]") == [
        [2, "Which dog?"]
    ]
    ui.lab.run("book.add(essay('Ada', 'first\\na cat\\na dog\\n'))")
    expect(ui.box("Comment on line 3")).to_have_value("Which dog?")
    ui.lab.run("book.add(essay('Ada', 'no pets'))")
    expect(ui.work).to_contain_text("Outdated comment on essay.txt")

    ui.button("3 attempts").click()
    ui.dialog.get_by_role("button", name="Attempt 1").click()
    expect(ui.dialog).to_contain_text("a dog")
    ui.button("Grade this attempt").click()
    ui.press("Escape")
    expect(ui.box("Comment on line 2")).to_have_value("Which dog?")
    ui.button("Remove comment").click()
    expect(ui.box("Comment on line 2")).to_have_count(0)
    assert ui.saved("len(book.record('Ada').line_comments)") == 0


SLOW = """
import threading
from tests.classroom import *
gate = threading.Semaphore(0)

@evalnb.criterion("Takes its time")
def takes_its_time(work):
    while not (work.stop.is_set() or gate.acquire(timeout=0.01)):
        pass
    work.stop.wait(evalnb.engine.HEARTBEAT_SECONDS)
    return True

book = graded(None, essay("Cy", ""))
book.add_criterion(takes_its_time)
"""


def test_a_run_streams_in_behind_typing_and_can_be_cancelled(ui):
    ui.open(SLOW)
    ui.button("Run").click()
    expect(ui.cell("Ada", 2)).to_have_accessible_name("In progress")
    ui.cell("Ada", 2).click()
    ui.press("n")
    ui.type("Typed before")
    ui.lab.run("gate.release()")
    expect(ui.app.get_by_role("combobox")).to_have_value("Looks good")
    expect(ui.app.get_by_role("progressbar")).to_have_attribute("value", "1")
    ui.type(" and after.")
    ui.button("Cancel").click()
    ui.says("Cancelled after 1 check")
    expect(ui.cell("Cy", 2)).to_have_accessible_name("Not started")
    assert ui.saved("book.record('Ada').cells[2].note") == "Typed before and after."


def test_the_space_bar_leaves_the_notebook_where_it_is(ui):
    ui.essays()
    ui.cell("Ada", 0).click()
    ui.page.evaluate("addEventListener('keydown', (event) => (window.pressed = event), true)")
    ui.press("Space")
    assert ui.page.evaluate("pressed.defaultPrevented")
