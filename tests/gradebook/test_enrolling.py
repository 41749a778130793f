import pytest

import evalnb
from evalnb import EvalnbError
from evalnb.model import Delivery, Student, Submission, Unmatched
from tests.classroom import cell, checked, essay, graded
from tests.share_api import ShareApi


@pytest.fixture
def api(monkeypatch):
    with ShareApi() as api:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        yield api


def test_adding_the_same_work_again_changes_nothing():
    book = graded()
    revision = book.revision
    assert repr(book.add(essay("Bo", "a cat\n"))) == "0 added, 1 already here."
    book.run()
    assert (book.revision, checked) == (revision, [])


def test_a_resubmission_is_graded_and_the_earlier_attempt_kept():
    book = graded()
    book.add(essay("Bo", "a cat and a dog"))
    assert "earlier attempt" in book.add(essay("Bo", "a cat\n")).notices[0]
    book.run()
    assert book.record("Bo").total == 4
    first, second = book.attempts("Bo")
    assert (first.graded, second.graded) == (False, True)
    book.use_attempt(first.id)
    book.run()
    assert book.record("Bo").total == 1


def test_an_older_download_does_not_replace_newer_work():
    book = graded(None, essay("Cy", "a dog", submitted="2026-03-02T10:00:00"))
    book.add(essay("Cy", "a cat", submitted="2026-03-01T10:00:00"))
    assert (book.record("Cy").attempts, book.record("Cy").total) == (2, 3)


def test_missing_and_unloadable_work_are_blank_not_zero(tmp_path):
    (tmp_path / "roster.csv").write_text("Name,Email\nDee Invented,dee@school.example\n")
    dead = Submission(Student("cy", "Cy"), problem="The link is dead.")
    totals = graded(None, dead, tmp_path / "roster.csv").totals
    assert list(totals.status) == ["graded", "graded", "incomplete", "missing"]
    assert list(totals.total.isna()) == [False, False, True, True]


def test_two_students_with_one_name_stay_two():
    one = essay("Sam", "a cat", id="sam-1", email="one@school.example")
    book = graded(None, one, essay("Sam", "a dog", id="sam-2", email="two@school.example"))
    assert list(book.totals.student[2:]) == ["Sam (one@school.example)", "Sam (two@school.example)"]
    with pytest.raises(EvalnbError, match="no single student"):
        book.edit("Sam", "cat", note="Which?")


def test_an_unmatched_entry_is_assigned_once():
    book = graded()
    loose = Unmatched("essay(1).txt", "It names no student.", {"essay.txt": b"a dog"})
    book._receive(Delivery(unmatched=(loose,)))
    book.assign(*book.unmatched, "Bo")
    book._receive(Delivery(unmatched=(loose,)))
    book.run()
    assert (book.unmatched, book.record("Bo").total) == ({}, 3)


def test_a_renamed_or_removed_student_keeps_their_notes():
    book = graded()
    book.edit("Bo", "cat", note="Kept")
    book.rename_student("Bo", "Bo Invented")
    book.add(essay("Bo", "a cat\n"))
    id = book.remove_student("Bo Invented")
    assert list(book.totals.student) == ["Ada"]
    book.restore_student(id)
    assert cell(book, "Bo Invented", "cat").note == "Kept"


def test_fetched_work_is_stored_until_it_is_fetched_again(api):
    def shared(text):
        return api.share({"main.ts": text}, name="Dice")

    persistent = "S11111-22222-33333-44444"
    api.point(persistent, shared("let a = 1"))
    book = evalnb.Gradebook()
    book.add(f"Ada https://makecode.com/{persistent}")
    api.point(persistent, shared("let a = 2"))
    book.add(f"Ada https://makecode.com/{persistent}")
    assert b"let a = 1" in book.record("Ada").submission.files.values()
    assert book.fetch_again().changed == 1
    assert b"let a = 2" in book.record("Ada").submission.files.values()
