"""What both back ends offer."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from evalnb import sandbox
from evalnb.sandbox import SandboxError, Script

pytestmark = pytest.mark.parametrize("backend", ["native at ABI 4", "docker"], indirect=True)


def test_commands_run_in_turn_in_one_folder(backend):
    files = {
        "deep/é 1.txt": b"one",
        "go.sh": b'#!/bin/sh\ncat deep/* - >out; echo "$A" >&2; exit 3',
    }
    large = os.urandom(300_000)
    with sandbox.open_box(files) as box:
        run = box.run(["./go.sh"], stdin=large, env={"A": "a 'b'"})
        assert (run.status, run.stdout, run.stderr) == (3, b"", b"a 'b'\n")
        assert box.run(["cat", "out"]).stdout == b"one" + large
        assert box.read(lambda path: path != "go.sh") == {
            "deep/é 1.txt": b"one",
            "out": b"one" + large,
        }
        merged = box.run(["sh", "-c", "pwd; echo 2 >&2; echo 3"], merge_output=True)
        assert merged.stdout.decode().split() == [box.folder, "2", "3"]
        assert box.has("sh") and not box.has("no-such-tool")
        assert box.run(["no-such-tool"]).status == 127
        box.clear()
        assert box.read(bool) == {}


def test_ordinary_tools_work(backend):
    script = "echo '#!/bin/sh' >new; chmod +x new; ./new && timeout 0.05 sleep 9; echo $?"
    python = (
        "import asyncio, os, subprocess; asyncio.run(asyncio.sleep(0))\n"
        "import pathlib; pathlib.Path('made').touch(); os.utime('made', (1, 2))\n"
        "assert os.stat('made').st_mtime == 2\n"
        "child = subprocess.Popen(['sleep', '9']); child.terminate()\n"
        "print(child.wait(), flush=True); os.abort()"
    )
    with sandbox.open_box({}) as box:
        assert box.run(["sh", "-c", script]).stdout == b"124\n"
        run = box.run([box.python, "-c", python])
        assert (run.stdout, run.stderr, run.ending) == (b"-15\n", b"", "crashed (aborted)")


def test_a_script_gets_arguments_input_and_a_fresh_start(backend, tmp_path):
    (tmp_path / "entry.py").write_text(
        "import os\nruns = []\n"
        "def main(arguments):\n"
        "    runs.append(1); print(arguments, input(), os.environ['A'], runs); return 4"
    )
    script = Script(tmp_path / "entry.py", preload=("decimal", "not_installed"))
    with sandbox.open_box({}) as box:
        for _ in range(2):
            run = box.run(["x"], script=script, stdin=b"typed\n", env={"A": "b"})
            assert (run.status, run.stdout) == (4, b"['x'] typed b [1]\n")


def test_reading_and_writing_follow_no_links(backend, tmp_path):
    (tmp_path / "secret").write_text("kept")
    traps = (
        f"ln -s {tmp_path}/secret link; ln -s {tmp_path} folder; mkfifo pipe;"
        "mkdir -p taken/by shut; echo x >shut/in; chmod 0 shut/in shut"
    )
    with sandbox.open_box({}) as box:
        assert box.run(["sh", "-c", traps]).ok
        assert box.read(bool) == {"shut/in": b"x\n"}
        files = dict.fromkeys(["link", "folder/secret", "pipe", "taken", "shut/in"], b"new")
        box.write(files)
        assert box.read(bool) == files
        with pytest.raises(SandboxError, match="outside"):
            box.write({"../tmp/out": b""})
    assert (tmp_path / "secret").read_text() == "kept"


def test_boxes_work_side_by_side(backend):
    def echo(number):
        with sandbox.open_box({"n": b"%d" % number}) as box:
            return int(box.run(["cat", "n"]).stdout)

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(echo, range(4))) == list(range(4))
