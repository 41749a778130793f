import pytest

from evalnb import intake
from evalnb.model import EvalnbError
from tests.intake.making import folder, names, read_zip, work

TOP = "Student Work/Submitted files/"
LIBRARY = {
    TOP + "Lovelace, Ada/Dice/Version 10/main.py": "ten",
    TOP + "Lovelace, Ada/Dice/Version 9/main.py": "nine",
    TOP + "Lovelace, Ada/Maze/Version 1/main.py": "maze",
    TOP + "Grace Hopper/Dice/main.py": "no version",
    TOP + "Alan Turing/": "",
    "Student Work/Working files/Alan Turing/Dice/main.py": "draft",
}


def test_one_assignment_at_its_highest_version():
    delivery = read_zip(LIBRARY, assignment="dice")
    assert work(delivery) == {
        "Lovelace, Ada": {"main.py": "ten"},
        "Grace Hopper": {"main.py": "no version"},
    }
    assert len(delivery.submissions) == 3
    assert "Alan Turing" in names(delivery)
    assert [entry.rpartition("/")[2] for entry in delivery.ignored] == ["Maze", "Working files"]


@pytest.mark.parametrize("assignment", ["", "Pong"])
def test_the_teacher_must_choose_among_several(assignment):
    with pytest.raises(EvalnbError, match="Choose an assignment: Dice, Maze"):
        read_zip(LIBRARY, assignment=assignment)


def test_a_translated_library_with_one_assignment():
    delivery = read_zip({"Trabajo/Enviados/Ana Ruiz/Dado/Versión 2/a.py": "a"})
    assert work(delivery) == {"Ana Ruiz": {"a.py": "a"}}


def test_other_assignments_are_not_read_as_they_may_be_placeholders(tmp_path, monkeypatch):
    root = folder(tmp_path, LIBRARY)
    opened = []
    monkeypatch.setattr(type(root), "read_bytes", lambda path: opened.append(path) or b"x")
    intake.read([root / TOP], [], assignment="Maze")
    assert opened == [root / TOP / "Lovelace, Ada/Maze/Version 1/main.py"]


def test_a_student_who_keeps_versions_is_not_a_library():
    files = {"ada/game/Version 1/a.py": "", "bob/a.py": "", "cy/a.py": ""}
    assert names(read_zip(files)) == ["ada", "bob", "cy"]
