import base64
import json
from urllib.parse import quote

import pytest

from evalnb import intake
from evalnb.intake.links import Repository, Share, find
from tests.intake.making import BLOCKS, project_json
from tests.support import SHARED, needs_shared

ID = "_aB3dE6gH9jK2"
LONG = "12345-67890-12345-67890"
EDITOR = "https://makecode.microbit.org"


@pytest.mark.parametrize("id", [ID, LONG, f"S{LONG}"])
@pytest.mark.parametrize(
    "form",
    [
        *(
            "{}",
            " {} ",
            "makecode.com/{}",
            "http://www.makecode.com/{}/",
            "microbit.makecode.com/{}",
        ),
        *(EDITOR + tail for tail in ("/v5/{}?x=1#y", "/beta/{}", "/#pub:{}", "/beta#pub:{}")),
        *(EDITOR + tail for tail in ("/#edit:{}", "/#sandbox:{}", "/---codeembed#pub:{}")),
        EDITOR.upper() + "/---run?id={}",
        "https://arcade.makecode.com/{}",
        "https://makecode.com/api/{}/text",
        "https://makecode.com/api/oembed?url=https%3A%2F%2Fmakecode.com%2F{}&format=json",
        "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fmakecode.com%2F{}&data=05",
        "https://www.google.com/url?q=https://makecode.com/{}&sa=D",
        "Here it is (https://makecode.com/{}). Thanks!",
        "[game](https://makecode.com/{})",
        '<iframe src="' + EDITOR + '/#pub:{}" frameborder="0">',
    ],
)
def test_forms_of_a_share_link(form, id):
    assert find(form.format(id)) == [Share(id)]


@needs_shared
def test_every_link_that_makecodes_tool_accepts_gives_its_id():
    answers = json.loads((SHARED / "makecode/corpus/share-links.json").read_text())
    accepted = {text: [Share(id)] for text, id in answers.items() if id}
    assert {text: find(text) for text in accepted} == accepted


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("github:ada/dice", ()),
        ("https://github.com/ada/dice.git", ()),
        ("github.com/ada/dice/", ()),
        (f"{EDITOR}/#github:ada/dice", ()),
        (f"{EDITOR}/#pub:github:ada/dice#v1.0.2", ("v1.0.2",)),
        ("github:ada/dice/lab/one#fix/it", ("fix/it", "lab/one")),
        ("https://github.com/ada/dice/tree/main/lab%201", ("main", "lab 1")),
        ("https://github.com/ada/dice/blob/main/lab/main.ts", ("main", "lab")),
    ],
)
def test_forms_of_a_github_link(text, where):
    expected = Repository("ada", "dice", *where)
    assert find(text) == find(expected.url) == [expected]


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (f"{EDITOR}/#editor", "press Share"),
        (f"{EDITOR}/#header:2d1f6c0a-7b1e-4c55-9a53-0c1d2e3f4a5b", "holds no project"),
        (f"https://makecode.com/{ID[:-1]}", "cut short"),
        (f"{EDITOR}/#project:A", "cut short"),
        ("https://wokwi.com/projects/1234567890", "Download project ZIP"),
        ("https://www.falstad.com/circuit/circuitjs.html", "Export As Link"),
        ("https://github.com/ada", "names no repository"),
        ("github:ada/dice/../../x", "names no repository"),
        (f"https://makecode.com.school.example/{ID}", "does not fetch from makecode.com.school"),
        (f"https://makecode.com@school.example/{ID}", "does not fetch from school.example"),
        ("https://[school", "malformed"),
    ],
)
def test_a_link_that_leads_to_no_work_says_what_to_ask_for(api, link, cause):
    [submission] = intake.read([f"Ada {link}"], []).submissions
    assert cause in submission.problem
    assert "Ask the student" in submission.problem
    assert (submission.link, api.requests) == ("", [])


def test_a_pasted_address_is_never_fetched_as_given(api):
    [submission] = intake.read([f"{api.root}/api/{ID}"], []).submissions
    assert submission.problem
    assert not api.requests


def test_links_that_hold_the_whole_work(api):
    packed = base64.b64encode(project_json().encode()).decode()
    circuit = "$ 1 0.000005\nr 0 0 64 0 0 1000\n"
    ada, bob = intake.read(
        [
            f"Ada {EDITOR}/#project:{packed}\n"
            f"Bob https://www.falstad.com/circuit/circuitjs.html?cct={quote(circuit)}"
        ],
        [],
    ).submissions
    assert ada.files["project.mkcd/main.ts"] == BLOCKS["main.ts"].encode()
    assert bob.files == {"circuit.txt": circuit.encode()}
    assert not api.requests


def test_code_holds_no_links():
    assert find("self._twelveletter = _twelveletter(1) + x_twelveletter") == []
