"""A real server and a real, tiny model. This proves the plumbing, not the quality of answers."""

import os
import subprocess

import evalnb
from evalnb.subjects.ai import client, settings
from tests.support import ROOT, free_port, running, unavailable, wait_for_port

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SERVER = ROOT / ".venv-model/bin/transformers"


def test_a_local_model_answers_about_a_makecode_project(monkeypatch, tmp_path):
    if not SERVER.exists():
        unavailable("no model server: scripts/test.py installs one")
    cached = [SERVER.with_name("hf"), "download", MODEL, "config.json", "model.safetensors"]
    if subprocess.run(cached, capture_output=True).returncode:
        unavailable(f"{MODEL} could not be downloaded")
    port = free_port()
    command = [SERVER, "serve", MODEL, "--host", "127.0.0.1", "--port", port, "--device", "cpu"]
    with running(command, tmp_path / "log", env=os.environ | {"OMP_NUM_THREADS": "1"}) as server:
        wait_for_port(port, server)
        monkeypatch.setattr(settings, "_chosen", [])
        monkeypatch.setattr(client, "MAX_TOKENS", 24)
        evalnb.use_ai(f"http://127.0.0.1:{port}/v1", MODEL)
        question = {"use": "ask_ai", "question": "What does this program do?"}
        checklist = evalnb.Checklist.compose("AI", [question])
        book = evalnb.grade(checklist, ROOT / "notebooks/demo-class/Ada Anode.json")
    [answer] = book.snapshot().records[0].cells
    assert (answer.outcome, answer.result.by_ai) == ("N/A", True), answer.result.feedback
    assert len(answer.result.feedback.split()) >= 3
