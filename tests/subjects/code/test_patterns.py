import pytest

from evalnb.subjects.code.patterns import matches


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("*.py", ".a.py", "src/a.py"),
        ("**/*_test.py", "main_test.py", "test_x.py"),
        ("**/*Test.java", "a/b/ATest.java", "a/Contest.java"),
        ("src/test/**", "src/test/a/B.java", "src/tests/A.java"),
        (".codeclimate.yml", ".codeclimate.yml", "sub/.codeclimate.yml"),
        ("tests", "tests/a/b.py", "tests2/b.py"),
        ("./tests/", "tests/a.py", "a/tests/b.py"),
        ("src\\?.c", "src/a.c", "src/ab.c"),
        ("[a].txt", "[a].txt", "a.txt"),
    ],
)
def test_ant_patterns(pattern, yes, no):
    assert matches(yes, pattern)
    assert not matches(no, pattern)


def test_an_empty_pattern_matches_nothing():
    assert not matches("a", "")


def test_many_wildcards_do_not_explode():
    assert not matches("a/" * 100 + "a" * 100, "**/" * 100 + "*a" * 50 + "b")
