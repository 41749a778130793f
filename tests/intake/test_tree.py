import os
import stat
import struct
import unicodedata
import zipfile

import pytest

from evalnb import intake
from evalnb.intake import limits
from evalnb.model import EvalnbError
from tests.intake.making import folder, names, problems, read_zip, upload, work, zipped


def symbolic_link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info, "../elsewhere"


def declaring(size, data):
    """A zip whose directory gives its one file another size."""
    at = data.rindex(b"PK\1\2") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


def test_junk_is_ignored_and_listed():
    junk = [
        *("._a.c", ".DS_Store", "Thumbs.db", ".ipynb_checkpoints/a.ipynb", "__pycache__/a.pyc"),
        *(".git/HEAD", ".venv/bin/python", "node_modules/a/a.js", "myenv/pyvenv.cfg"),
    ]
    files = {f"ada/{path}": "" for path in ("a.c", "myenv/lib/big.py", *junk)}
    delivery = read_zip(files | {"__MACOSX/ada/._a.c": "", "bob.c": ""})
    assert work(delivery) == {"ada": {"a.c": ""}, "bob": {"bob.c": ""}}
    assert len(delivery.ignored) == len(junk) + 1


@pytest.mark.parametrize(
    ("stored", "name"),
    [("José".encode(), "José"), ("Zoë".encode("cp437") + b"ee", "Zoëee")],
)
def test_names_without_the_utf8_flag(stored, name):
    data = zipped({"XXXXX.py": ""}).replace(b"XXXXX", stored)
    assert names(intake.read([upload("a.zip", data)], [])) == [name]


def test_decomposed_accents_backslashes_and_dots():
    files = {unicodedata.normalize("NFD", "José\\src\\a.py"): "", "./bob//a.py": "", "/": ""}
    assert work(read_zip(files)) == {"José": {"src/a.py": ""}, "bob": {"a.py": ""}}


def test_bytes_are_kept_as_they_are():
    data = "// 你好\r\n".encode("gbk")
    assert read_zip({"ada/" + "x" * 250 + ".c": data}).submissions[0].files == {
        "x" * 250 + ".c": data
    }


@pytest.mark.parametrize("path", ["../a.py", "ada/../../a.py", "/a.py", "C:\\a.py", "..\\a.py"])
def test_a_path_that_escapes_is_refused_by_name(path):
    with pytest.raises(EvalnbError, match=r"download\.zip holds a path that leaves.*a\.py"):
        read_zip({"bob.py": "", path: ""})


def test_an_upload_cannot_escape():
    with pytest.raises(EvalnbError, match="leaves its folder"):
        intake.read([upload("../a.py", "")], [])


def test_a_link_is_refused_by_name_unless_it_is_junk():
    with pytest.raises(EvalnbError, match="symbolic link, ada/key"):
        read_zip([symbolic_link("ada/key")])
    assert names(read_zip([symbolic_link("ada/.venv/bin/python"), ("ada/a.py", "")])) == ["ada"]


def test_links_and_pipes_on_disk_are_not_followed(tmp_path):
    root = folder(tmp_path / "class", {"ada/a.py": "", "bob/a.py": "", "cy/a.py": ""})
    (root / "ada/answers.py").symlink_to(root / "cy/a.py")
    os.mkfifo(root / "bob/pipe")
    found = problems(intake.read([root], []))
    assert set(found) == {"ada", "bob"}
    assert "class/ada/answers.py is a symbolic link" in found["ada"]


def test_zips_within_zips():
    inner = zipped({"Lab/Lab/src/a.py": "a", "Lab/Lab/data.zip": zipped({"d.txt": "d"})})
    office = zipped({"x.xml": ""})
    delivery = read_zip({"ada.zip": inner, "bob/a.docx": office, "bob/b.jar": office})
    assert [s.files for s in delivery.submissions] == [
        {"a.docx": office, "b.jar": office},
        {"src/a.py": b"a", "data/d.txt": b"d"},
    ]


def test_unpacking_overwrites_nothing():
    delivery = read_zip({"ada/a.zip": zipped({"n.txt": "in", "m.py": ""}), "ada/n.txt": "out"})
    assert sorted(work(delivery)["ada"].values()) == ["", "in", "out"]


def nested(depth):
    return zipped({"a.py": ""} if depth == 1 else {"z.zip": nested(depth - 1)})


def locked():
    data = bytearray(zipped({"a.py": ""}))
    data[data.rindex(b"PK\1\2") + 8] |= 1
    return bytes(data)


BAD = {
    "is not a zip": b"PK nonsense",
    "leaves its folder": zipped({"../a.py": ""}),
    "symbolic link": zipped([symbolic_link("a")]),
    "zips deep": nested(limits.ZIP_DEPTH + 1),
    "password": locked(),
    "unusual way": zipped({"a.py": ""}, zipfile.ZIP_BZIP2),
    "it is damaged": declaring(10, zipped({"a.py": "0" * 1_000_000})),
    "limit of 50 MB": declaring(limits.FILE_BYTES + 1, zipped({"a.py": ""})),
    "or 200 MB": declaring(limits.STUDENT_BYTES + 1, zipped({"a.py": ""})),
    "limit of 5,000 files": zipped({f"{n}.py": "" for n in range(limits.STUDENT_FILES)}),
    "1,000 characters": zipped({"a" * (limits.PATH_LENGTH + 1): ""}),
    "nests folders": zipped({"a/" * (limits.FOLDER_DEPTH + 1) + "a.py": ""}),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_inner_zip_costs_only_its_student(cause):
    delivery = read_zip({"ada.zip": BAD[cause], "bob.zip": nested(limits.ZIP_DEPTH)})
    [(name, problem)] = problems(delivery).items()
    assert name == "ada"
    assert cause in problem
    assert "ada.zip" in problem
    assert "Ask the student" in problem
    assert work(delivery)["bob"] == {"a.py": ""}


@pytest.mark.parametrize("name", ["a.rar", "a.7z", "a.tar.gz"])
def test_other_archives_are_reported(name):
    assert "does not open" in problems(read_zip({f"ada/{name}": "x", "bob.py": ""}))["ada"]


def test_a_long_recording_is_left_out_and_the_work_is_graded(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    delivery = read_zip({"ada/a.py": "", "ada/demo.mp4": "x" * 11})
    assert (work(delivery), problems(delivery)) == ({"ada": {"a.py": ""}}, {})
    assert "demo.mp4 is too large" in delivery.notices[0]


def test_a_download_that_declares_too_much_is_refused_unread():
    with pytest.raises(EvalnbError, match=r"big\.zip unpacks to more than the limit of 4,000 MB"):
        intake.read([upload("big.zip", declaring(limits.ZIP_BYTES + 1, zipped({"a": ""})))], [])


@pytest.mark.parametrize(("limit", "cause"), [("ENTRIES", "2 entries"), ("KEPT_BYTES", "at once")])
def test_limits_on_a_whole_class(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(EvalnbError, match=cause):
        intake.read([folder(tmp_path, {"a.py": "x", "b.py": "x", "c.py": "x"})], [])


def test_read_folder(tmp_path):
    files = {"tests/t.py": "t", "a.py": "a", ".codeclimate.yml": "c", "d.zip": "", "d.tar": ""}
    expected = {path: text.encode() for path, text in files.items()}
    wrapped = zipped({f"task/{path}": text for path, text in files.items()})
    root = folder(tmp_path, files | {".git/HEAD": "", "p3.evalnb": ""})
    assert intake.read_folder(root) == expected
    assert intake.read_folder(upload("t.zip", wrapped)) == expected
    assert intake.read_folder(root / "a.py") == {"a.py": b"a"}
    with pytest.raises(EvalnbError, match="is not a zip"):
        intake.read_folder(upload("t.zip", "text"))
