"""The Velxio bridge in JupyterLab, against a stand-in page."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

CIRCUIT = json.dumps({"board": "arduino:avr:uno", "components": [{"id": "lamp", "type": "led"}]})
ADDED = "resistor-1775728124959-abc"
WIRES = [
    {"start": {"componentId": a, "pinName": b}, "end": {"componentId": c, "pinName": d}}
    for a, b, c, d in [
        ("arduino-uno", "13", ADDED, "1"),
        (ADDED, "2", "lamp", "A"),
        ("lamp", "C", "arduino-uno", "GND.1"),
    ]
]
KEY = "uno:13 - led1:A\nled1:C - r1:1\nr1:2 - uno:GND"
FORGE = """() => {
    tell("source_code", {files: [{name: "a.ino", content: "forged"}]});
    tell("serial_log", {log: ""});
    tell("wires", {wires: []});
}"""


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(Path(__file__).with_name("velxio.html").read_bytes())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def opened(lab):
    with serving() as address:
        output = lab.show(
            f"import evalnb\n"
            f"sim = evalnb.Velxio({address!r}, '// starter', {CIRCUIT!r}, 'Ada')\nsim"
        )
        expect(output.get_by_role("status")).to_have_text("Ready.")
        frame = output.locator("iframe").element_handle().content_frame()
        expect(frame.get_by_label("Sketch")).to_have_value("// starter")
        yield output, frame


def test_work_is_loaded_edited_taken_and_graded(lab, opened):
    output, frame = opened
    assert frame.url.endswith("/velxio/editor?embed=true")
    frame.wait_for_function("heard.some((message) => message.components?.[0].id === 'lamp')")
    frame.get_by_label("Sketch").fill("void setup() { pinMode(13, OUTPUT); }\nvoid loop() {}")
    frame.evaluate("(given) => { wires = given; tell('ready'); }", WIRES)
    output.get_by_label("Student").fill("Grace")
    output.get_by_role("button", name="Take the work").click()
    expect(output.get_by_role("status")).to_have_text("Took the work of Grace.")
    assert not lab.accessibility_faults(".evalnb-velxio-bar")

    lab.run(
        "book = evalnb.Gradebook()\n"
        "book.add_criterion('key_text', keys='pinMode', language='arduino')\n"
        f"book.add_criterion('wiring', connections={KEY!r})\n"
        "book.add(sim.submission)\n"
        "book.run()"
    )
    rows = lab.value("book.results[['student', 'outcome']].astype(str).values.tolist()")
    assert rows == [["Grace", "Looks good"]] * 2
    assert lab.value("sim.submission.files['serial.log'].decode()") == "LED ON\n"


def test_only_the_frame_at_its_own_origin_is_heard(lab, opened):
    output, frame = opened
    twin = lab.page.evaluate_handle(
        "(src) => document.body.appendChild("
        "Object.assign(document.createElement('iframe'), {src}))",
        frame.url,
    )
    twin.content_frame().wait_for_url(frame.url)
    with serving() as elsewhere:
        frame.goto(elsewhere)
        output.get_by_role("button", name="Take the work").click()
        frame.evaluate(FORGE)  # the right frame, at another origin
        twin.content_frame().evaluate(FORGE)  # the right origin, in another frame
        expect(output.get_by_role("status")).to_have_text("Velxio did not answer: try again.")
        assert frame.evaluate("heard") == []
    twin.evaluate("(element) => element.remove()")
    assert lab.value("sim._taken") is None
