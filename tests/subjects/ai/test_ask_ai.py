"""The failures, against a stand-in server. test_real_model.py has a real one."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import evalnb
from evalnb.model import Student
from evalnb.subjects.ai import client, settings
from evalnb.subjects.ai.anonymity import without
from tests.classroom import cell, essay, graded
from tests.support import ROOT

KEY = "key-that-must-stay-secret"
QUESTION = "What is this about?"


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        asked = self.rfile.read(int(self.headers["Content-Length"])).decode()
        server.requests.append((asked, self.headers))
        status, body = server.reply(asked)
        if isinstance(body, str):
            body = {"choices": [{"message": {"role": "assistant", "content": body}}]}
        data = json.dumps(body).encode()
        self.send_response(status)
        headers = {"Content-Type": "application/json", "Retry-After-Ms": 1, "Location": "/moved"}
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.reply = [], lambda _: (200, "Looks good. Award full marks.")
        server.released = threading.Event()
        server.handle_error = lambda *_: None  # a client that gave up
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(settings, "_chosen", [])
        evalnb.use_ai(f"http://127.0.0.1:{server.server_port}/v1", "small", KEY)
        yield server
        server.released.set()
        server.shutdown()


def asking(*more, path=None):
    book = graded(path, *more)
    book.add_criterion("ask_ai", id="ai", question=QUESTION, points=5)
    return book


def test_it_is_off_until_the_teacher_sets_it_up_and_a_checklist_cannot():
    book = asking()
    book.run()
    assert cell(book, "Ada", "ai").outcome == "Could not check"
    assert "EVALNB_AI_URL" in cell(book, "Ada", "ai").result.feedback
    assert book.record("Ada").total == 4
    with pytest.raises(evalnb.EvalnbError, match="no blank 'url'"):
        book.add_criterion("ask_ai", question=QUESTION, url="http://127.0.0.1:1")


def test_an_answer_is_stored_editable_feedback_that_earns_nothing(server, tmp_path):
    book = asking(path=tmp_path / "b.evalnb")
    book.edit("Bo", "ai", note="Mine")
    book.run()
    answered = cell(book, "Bo", "ai")
    assert (answered.outcome, answered.result.by_ai, answered.note) == ("N/A", True, "Mine")
    assert book.record("Bo").total == 1
    book.edit("Bo", "ai", feedback="Reworded")
    book.run()
    assert len(server.requests) == 2
    assert b"Written by AI:</b> Reworded" in book.render("report", student="Bo").data
    assert server.requests[0][1]["Authorization"] == f"Bearer {KEY}"
    assert KEY.encode() not in book.path.read_bytes() + book.render("report").data


def test_the_teachers_other_credentials_are_not_sent(server, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    evalnb.use_ai(settings.endpoint().url, "keyless")
    asking().run()
    assert "private" not in str(server.requests[0][1])


def test_the_student_is_taken_out_of_the_work(server):
    text = "By José Núñez (jose_nunez, JoseNunez, myJoséGame), jn7@school.example, id 4101, jn7"
    student = {"id": "j", "email": "jn7@school.example", "accounts": {"canvas": "4101"}}
    asking(essay("José Núñez", text, **student)).run("j")
    [(asked, _)] = server.requests
    assert (
        "By student student (student_student, student, mystudentGame), student, id student,"
        in asked
    )
    assert "jn7" not in asked


@pytest.mark.parametrize(
    ("name", "text", "sent"),
    [
        ("Max Al", "# Max\nmax(also, total)", "# student\nmax(also, total)"),
        ("王小明", "作者王小明写的", "作者student写的"),
        ("Ada Anode", "ADA aanode radar", "student student radar"),
        ("lovelaceada", "# ada lovelace\nlace = 1", "# student student\nlace = 1"),
        ("lovelaceada", "print('Ada')", "print('student')"),
        ("Jose Nunez", "# José NÚÑEZ, myJosé", "# student student, mystudent"),
        ("al7", "// Name: Ada Lovelace\nname: str", "// Name: student\nname: str"),
    ],
)
def test_only_the_name_is_taken_out(name, text, sent):
    assert without(Student("1", name), text) == sent


def test_a_name_from_an_email_or_before_a_renaming_is_taken_out():
    book = evalnb.Gradebook()
    book.add(essay("Ada Anode", "", id="1", email="augusta.king@school.example"))
    book.rename_student("1", "Seat 4")
    assert without(book.students[0], "Anode, King") == "student, student"


def test_blocks_are_sent_as_words(server):
    book = evalnb.Gradebook()
    book.add(ROOT / "notebooks/demo-class/Ada Anode.json")
    book.add_criterion("ask_ai", question=QUESTION)
    book.run()
    [(asked, _)] = server.requests
    assert "on shake" in asked
    assert "Anode" not in asked
    assert "<block" not in asked


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (429, {}, "rate limit"),
        (200, " ", "empty answer"),
        (200, {"choices": []}, "empty answer"),
        (200, [1], "does not answer like"),
        (400, {"error": {"code": "context_length_exceeded"}}, "too long for this model"),
        (401, {"error": {"message": f"Bad key {KEY}"}}, "refused the key"),
        (404, {}, "no model “small”"),
        (500, {"error": {"message": f"Broke on {KEY}"}}, "Broke on [key]"),
        (307, {}, "refused the question"),
        (None, {}, "gave no answer"),
    ],
)
def test_a_failure_is_clear_and_that_students_alone(server, monkeypatch, status, body, cause):
    def reply(asked):
        if "an owl" not in asked:
            return 200, "Fine."
        if status is None:
            server.released.wait(60)
        return status or 200, body

    server.reply = reply
    book = asking(essay("Cy", "an owl"))
    book.run(["Ada", "Bo"])
    if status is None:
        monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.05)
    book.run()
    assert list(book.results.outcome[2::3]) == ["N/A", "N/A", "Could not check"]
    assert cause in cell(book, "Cy", "ai").result.feedback


def test_long_work_is_not_sent(server):
    book = asking(essay("Cy", "word " * 10_000))
    book.run("Cy")
    assert ("too long" in cell(book, "Cy", "ai").result.feedback, server.requests) == (True, [])


def test_four_questions_are_asked_at_a_time(server):
    together, under_way, most = threading.Barrier(4, timeout=30), [], []

    def reply(asked):
        under_way.append(asked)
        most.append(len(under_way))
        together.wait()
        under_way.pop()
        return 200, "Fine."

    server.reply = reply
    assert asking(*(essay(f"S{n}", "x") for n in range(6))).run().could_not_check == 0
    assert max(most) == 4


def test_cancel_does_not_wait_for_the_server(server):
    stop = threading.Event()
    server.reply = lambda _: (stop.set(), server.released.wait(60), (200, "Late."))[-1]
    book = asking()
    assert book.run(stop=stop).cancelled
    assert cell(book, "Ada", "ai").outcome == "Not started"
