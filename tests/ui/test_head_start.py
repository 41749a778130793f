import pytest

import evalnb
from evalnb.ui.workbench.head_start import HeadStart
from tests.classroom import graded


@pytest.mark.parametrize("elsewhere", [False, True])
def test_what_was_read_ahead_is_not_shown_after_a_change(tmp_path, elsewhere):
    book = graded(tmp_path / "b.evalnb")
    head_start = HeadStart(book)
    head_start._reader.join()
    (evalnb.Gradebook(book.path) if elsewhere else book).comment("Ada", "Later")
    assert head_start.snapshot().records[0].comment == "Later"
