import random
import subprocess
import sys
from urllib.parse import quote, quote_plus
from xml.etree import ElementTree

import pytest

from evalnb.model import MARKED, Outcome
from evalnb.subjects.circuit import links
from evalnb.subjects.circuit.links import circuit_in
from evalnb.subjects.circuit.reading import MAX_ELEMENTS
from evalnb.subjects.circuit.view import views
from tests.subjects.circuit.samples import DIVIDER, DIVIDER_XML, HEADER, circuit, rail
from tests.support import SHARED, as_bytes, check, needs_shared

PAGE = "https://www.falstad.com/circuit/circuitjs.html"
PACKED = (  # by lz-string
    "CQAgjCAMB0l3BWcMBMIGXezCCmBaMMAKADcoQBOANgs3pABZNaGYFiAnOq1ileF14UawzGEEB3YaMyzi"
    "AgOxjwjRhXUA1QJXAxIA"
)
EVERY_KIND = circuit(
    *(rail("v", 5), "r v a: 0 100", "162 a 0: 2 default-led 1 0 0", "z 0 a", "c a 0", "l a b"),
    *("t b c 0: 0 1 0 0 100", "f v 0 c: 96 1.5 0.02", "a o c o: 8", "174 v 0 w: 0 1000 0.5 K"),
    *("S w x y: 0 0 false 0 2", "s x y", "154 x y g: 4 2", "151 g g h: 0 2", "I h i", "M i"),
    *("p v 0", "370 i j", "O j", "L k: 0 1 false 5 0", "i 0 a: 0 0.001", "v 0 u: 0 0 40 3"),
)


def graded(files):
    return check("node_voltage", files, label="Vout", volts=2)


def drawn(text, evidence=()):
    [view] = views(as_bytes({"c.txt": text}), evidence)
    return view.html


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + DIVIDER.replace("\n", "\r\n"),
        f"\n\n{DIVIDER}\n\nmy homework\n",
        f"Ada's divider\n\n{DIVIDER}",
        DIVIDER.removeprefix(HEADER),
        DIVIDER.replace(" ", "+"),
        DIVIDER.replace(" ", "\t"),
        f'<?xml version="1.0"?>\n{DIVIDER_XML}',
        f"Ada's divider\n{DIVIDER_XML}\nThanks",
        f"{PAGE}?cct={quote_plus(DIVIDER)}\n",
    ],
)
def test_a_circuit_reads_however_it_was_saved(text):
    assert graded({"homework": text, "main.py": "print(1)"}).outcome == Outcome.LOOKS_GOOD


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"c": DIVIDER.replace("2000", "lots")}, "damaged (line 3)"),
        ({"c": DIVIDER.replace("2000", "NaN")}, "damaged (line 3)"),
        ({"c": DIVIDER_XML[:-9]}, "damaged"),
        ({"c": '<!DOCTYPE c [<!ENTITY e "x">]>\n<cir><ln x="0 0 1 1" te="&e;"/></cir>'}, "damaged"),
        ({"c": HEADER + "150 0 0 64 0 0 1000000\n"}, "damaged"),
        ({"c": HEADER + "w 0 0 1 1 0\n" * (MAX_ELEMENTS + 1)}, "more than 2000"),
        ({"c": DIVIDER + " " * links.MAX_BYTES}, "larger than"),
        ({"a": DIVIDER, "b": DIVIDER.replace("2000", "1")}, "several circuits (a, b)"),
    ],
)
def test_unreadable_work_names_the_cause(files, cause):
    result = graded(files)
    assert result.outcome == Outcome.COULD_NOT_CHECK
    assert cause in result.feedback


def test_links_hold_the_circuit(monkeypatch):
    expected = DIVIDER.replace("Vout", "VΩ").encode()
    assert circuit_in(f"{PAGE}?ctz={PACKED}") == expected
    assert circuit_in(f"{PAGE}?running=false&ctz={quote(PACKED)}#top") == expected
    assert circuit_in(f"{PAGE}?cct={quote(DIVIDER)}") == DIVIDER.encode()
    for tail in ("", "?startCircuit=ohms.txt", "?ctz=", "?ctz=!", f"?ctz={PACKED[:50]}"):
        assert circuit_in(PAGE + tail) is None
    monkeypatch.setattr(links, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="too large"):
        links._expand(PACKED)


@needs_shared
def test_circuitjs_own_links():
    folder = SHARED / "lessons/data/circuits"
    for row in (folder / "links.tsv").read_text().splitlines()[1:]:
        name, link = row.split("\t")
        assert circuit_in(link).strip() == (folder / name).read_bytes().strip()


def test_links_and_criteria_import_nothing_heavy():
    code = (
        "import sys, evalnb.subjects.circuit.criteria, evalnb.subjects.arduino.criteria\n"
        "assert not {'numpy', 'networkx', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_schematic_shows_values_voltages_and_evidence():
    result = check("node_voltage", {"c.txt": DIVIDER}, label="Vout", volts=3)
    figure = ElementTree.fromstring(drawn(DIVIDER, result.evidence))
    assert {"2 kΩ", "6 V", "Vout: 2 V", "should be 3 V"} <= set(figure.itertext())
    [marked] = figure.iterfind(f".//*[@class='{MARKED}']")
    assert "Vout: 2 V" in marked.itertext()


def test_the_schematic_gives_the_reason_in_place_of_voltages():
    html = drawn(DIVIDER.replace("0 0 40 6", "0 1 40 6"))
    assert "no steady state" in html
    assert ">Vout<" in html


def test_a_label_stays_text():
    assert "<script" not in drawn(DIVIDER.replace("Vout", "<script>"))


@pytest.mark.parametrize("text", [EVERY_KIND, DIVIDER_XML], ids=["text", "xml"])
def test_damage_never_crashes_the_check_or_the_drawing(text, rounds=60):
    rng = random.Random(1)
    assert "figcaption" not in drawn(text)
    for _ in range(rounds):
        words = text.split(" ")
        for _ in range(rng.randint(1, 4)):
            junk = ["0", "-1", "2", "64", "1e29", "-1e9", "1e-300", "", "x", "\n", "true", '"']
            words[rng.randrange(3, len(words))] = rng.choice(junk)
        files = as_bytes({"c": " ".join(words)})
        results = [
            check("node_voltage", files, label="a", volts=1),
            check("circuit_parts", files, part="LED", value="1"),
            check("circuit_text", files, keys="5\nr 0 1 2 3 4 5"),
        ]
        assert not any(result.private for result in results)
        for view in views(files, [place for result in results for place in result.evidence]):
            ElementTree.fromstring(view.html)
