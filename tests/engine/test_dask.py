"""A real scheduler and worker processes, on loopback."""

import os
import sys
from contextlib import ExitStack

import pytest
from distributed import Client
from pandas.testing import assert_frame_equal

import evalnb
from evalnb.cli import main
from tests.support import ROOT, free_port, running, wait_for_port

CODE = ROOT / "notebooks/code"


@pytest.fixture
def cluster(tmp_path):
    port, dask = free_port(), [sys.executable, "-m", "dask"]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*command):
            return stack.enter_context(
                running(dask + list(command), tmp_path / "log", cwd=tmp_path)
            )

        wait_for_port(port, start("scheduler", "--port", port, *local))
        workers = [start("worker", address, "--nthreads", 1, "--no-nanny", *local) for _ in "ab"]
        client = stack.enter_context(Client(address))
        client.wait_for_workers(2, timeout=120)
        yield address, client, workers


def test_workers_give_the_local_results_also_when_one_is_killed(cluster, tmp_path):
    address, client, workers = cluster
    task = [str(CODE / "statistics.json"), str(CODE / "invented-class")]
    local = evalnb.grade(*task).results
    assert {"Looks good", "Needs work"} == set(local.outcome) or not os.environ.get("CI")
    assert main(["grade", *task, "--dask", address, "--book", str(tmp_path / "b.evalnb")]) == 0
    book = evalnb.Gradebook(tmp_path / "b.evalnb")
    assert_frame_equal(book.results, local)

    doomed = workers[0].pid

    @evalnb.criterion("Survives")
    def survives(work):
        if os.getpid() == doomed:
            os.kill(doomed, 9)
        return True

    id = book.add_criterion(survives)
    book.run(again=True, executor=client.get_executor(pure=False))
    assert workers[0].wait(30) == -9
    after = book.results
    assert set(after.outcome[after.item == id]) == {"Looks good"}
    assert_frame_equal(after[after.item != id].reset_index(drop=True), local)
