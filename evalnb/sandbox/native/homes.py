"""The folders of boxes. They lie in one that goes when evalnb's process ends, however it ends."""

import os
import tempfile
import threading
from pathlib import Path

# It waits for the end of a pipe. Runs that were cut short get a moment to be killed.
_SWEEPER = 'read -r _; rmdir "$0" || { sleep 1; chmod -R u+rwx "$0"; rm -rf "$0"; }'

_parents: dict[int, Path] = {}  # by process, since a fork may outlive its parent
_lock = threading.Lock()


def new() -> Path:
    with _lock:
        parent = _parents.get(os.getpid())
        if parent is None or not parent.is_dir():
            parent = _parents[os.getpid()] = _swept()
    return Path(tempfile.mkdtemp(dir=parent))


def _swept() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="evalnb-")).resolve()
    reading, _held_to_the_end = os.pipe()
    silence = [(os.POSIX_SPAWN_OPEN, n, os.devnull, os.O_WRONLY, 0) for n in (1, 2)]
    os.posix_spawn(
        "/bin/sh",
        ["sh", "-c", _SWEEPER, str(folder)],
        {"PATH": os.defpath},
        file_actions=[(os.POSIX_SPAWN_DUP2, reading, 0), *silence],
        setpgroup=0,  # out of reach of Ctrl+C; conda has no setsid here
    )
    os.close(reading)
    return folder
