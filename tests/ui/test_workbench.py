"""The workbench's kernel side, where a browser would add nothing."""

import pytest

import evalnb
from evalnb.intake import limits
from evalnb.model import EvalnbError, Student, View
from evalnb.ui.workbench import CHUNK_BYTES, Workbench, history, memory
from evalnb.ui.workbench.commands import COMMANDS
from evalnb.ui.workbench.disguise import Disguise, aliases_of, with_aliases
from evalnb.ui.workbench.uploads import Uploads
from tests.classroom import cell, essay, graded


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))


class Overheard(Workbench):
    def __init__(self, book):
        self.sent = []
        super().__init__(book)

    def send(self, content, buffers=None):
        self.sent.append((content, buffers))

    def ask(self, command, **given):
        self._answer({"id": "asked", "command": command, "with": given})
        return [content for content, _ in self.sent if "id" in content][-1]


def test_a_crash_is_answered_and_not_logged(monkeypatch):
    monkeypatch.setitem(COMMANDS, "look", COMMANDS["look"]._replace(act=lambda desk: 1 / 0))
    reply = Overheard(graded()).ask("look")
    assert "ZeroDivisionError" in reply["error"]
    assert "Traceback" in reply["trace"]


def test_a_download_comes_in_chunks():
    book = graded(None, essay("Cy", "x" * 3 * CHUNK_BYTES))
    workbench = Overheard(book)
    workbench.ask("download_book")
    chunks = [buffers[0] for _, buffers in workbench.sent if buffers]
    assert max(map(len, chunks)) == CHUNK_BYTES
    assert b"".join(chunks) == book.download()


def test_an_upload_that_is_too_large_or_cut_short_is_refused():
    uploads = Uploads()
    with pytest.raises(EvalnbError, match="over 1,000 MB"):
        uploads.receive("a", limits.KEPT_BYTES + 1, memoryview(b"x"))
    uploads.receive("b", 2, memoryview(b"x"))
    with pytest.raises(EvalnbError, match="interrupted"):
        uploads.take({"token": "b", "files": [("essay.txt", 2)]})


def test_undo_never_discards_a_change_made_in_a_cell():
    book = graded()
    workbench = Overheard(book)
    workbench.ask("remove_criterion", item="cat")
    book.rename_checklist("Renamed in a cell")
    assert "changed elsewhere" in workbench.ask("undo")["error"]
    assert book.checklist.name == "Renamed in a cell"


def test_undo_goes_back_as_far_as_it_says():
    book = graded()
    workbench = Overheard(book)
    for n in range(history.DEPTH + 1):
        workbench.ask("edit", student="ada", item="cat", note=str(n))
    while "error" not in workbench.ask("undo"):
        pass
    assert cell(book, "Ada", "cat").note == "0"


def test_recent_checklists_keep_the_latest_version_of_each():
    workbench = Overheard(graded())
    for name in ("One", "Two"):
        workbench.ask("rename_checklist", name=name)
    workbench.ask("use_ready_made", id="dice")
    assert {found["name"] for found in memory.recent()} == {"Two", "Dice"}
    for id in evalnb.Checklist.ready_made():
        workbench.ask("use_ready_made", id=id)
    assert len(memory.recent()) == memory.RECENT


def test_grading_goes_on_without_a_data_folder(tmp_path):
    (tmp_path / "data").write_text("a file in its way")
    book = evalnb.Gradebook()
    workbench = Overheard(book)
    workbench.auto_run = True
    assert "error" not in workbench.ask("use_ready_made", id="dice")
    assert workbench.ask("welcome")["value"]["recent"] == []
    assert book.checklist.name == "Dice"


def test_switches_are_remembered():
    Overheard(graded()).hide_names = True
    assert Overheard(graded()).hide_names


def test_aliases_do_not_follow_the_alphabet():
    ids = [f"pupil-{letter}" for letter in "abcdefgh"]
    assert list(aliases_of(ids)) != ids
    said = with_aliases("Al's work, and Also", [Student("1", "Al")])
    assert said == "Student 1's work, and Also"


def test_a_disguise_changes_what_is_shown_and_no_markup():
    record = graded(None, essay("Span O'Div", "")).record("Span O'Div")
    markup = '<div data-file="essay.txt"><span title="Span">{} &lt;b&gt;</span></div>'
    drawn = View("essay.txt", markup.format("Span, essay.txt, https://x.test/span."))
    assert Disguise(record, "Student 1").view(drawn) == View(
        "file1.txt", markup.replace('"Span"', '"student"').format("student, file1.txt, (hidden).")
    )
