"""Every core for the checks that compute in Python, where forking is both cheap and safe."""

import os
import signal
import sys
import threading
from concurrent.futures import Executor

from evalnb import sandbox

_WORTH_FORKING = 200  # students
_MOST_WORKERS = 4  # more would only wait for the one process that stores results


def workers_for(students: int) -> Executor | None:
    """None in a process with threads, such as a kernel: a fork could inherit a held lock."""
    workers = min(sandbox.cores(), _MOST_WORKERS)
    alone = sys.platform == "linux" and threading.active_count() == 1
    if students < _WORTH_FORKING or workers == 1 or not alone:
        return None
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    if multiprocessing.current_process().daemon:  # which may have no children
        return None
    try:
        return ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _follow_parent)
    except (OSError, NotImplementedError):  # some containers have no semaphores
        return None


def _follow_parent() -> None:
    import multiprocessing

    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer
    threading.Thread(target=end_with_it, daemon=True).start()
