"""A real container engine on a private socket, with an image made of this machine's own files."""

import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

import docker

from tests.support import unavailable, wait_until

IMAGE = "localhost/evalnb-test"
_TOOLS = "sh cat chmod df grep head id ln mkdir mkfifo rm sleep tar timeout touch true yes"
_UNNEEDED = re.compile(
    r"/(site-packages|test|tests|idlelib|lib2to3|ensurepip|tkinter|config-[^/]*|_tkinter[^/]*)$"
    r"|\.opt-\d\.pyc$"
)
_SETTINGS = """\
[containers]
netns = "none"
[engine]
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
runtime = "runc"
"""


@contextmanager
def engine():
    """Yields the engine's address."""
    if not (shutil.which("podman") and shutil.which("runc") and os.geteuid() == 0):
        unavailable("these tests start podman and runc, as root")
    folder = Path(tempfile.mkdtemp(prefix="podman-"))  # a socket's path must be short
    (folder / "containers.conf").write_text(_SETTINGS)
    (folder / "registries.conf").write_text('[[registry]]\nlocation = "127.0.0.1"\ninsecure = true')
    env = os.environ | {
        "CONTAINERS_CONF": str(folder / "containers.conf"),
        "CONTAINERS_REGISTRIES_CONF": str(folder / "registries.conf"),
    }
    podman = ["podman", "--root", folder / "root", "--runroot", folder / "run"]
    podman += ["--tmpdir", folder / "tmp"]
    address = f"unix://{folder}/api.sock"
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    service = subprocess.Popen([*podman, "system", "service", "--time=0", address], **quiet)
    try:
        wait_until((folder / "api.sock").exists)
        with docker.APIClient(address, timeout=300) as api:
            api.import_image_from_data(root_file_system(), repository=IMAGE)
        yield address
    finally:
        subprocess.run([*podman, "rm", "--all", "--force", "--time=0"], **quiet)
        service.terminate()
        service.wait()
        subprocess.run(["umount", folder / "root/overlay"], **quiet)
        shutil.rmtree(folder, ignore_errors=True)


def root_file_system():
    library = Path(sysconfig.get_path("stdlib"))
    programs = {f"usr/bin/{name}": shutil.which(name) for name in _TOOLS.split()}
    programs["usr/bin/python3"] = os.path.realpath(sys.executable)
    linked = [*programs.values(), *(library / "lib-dynload").glob("*.so")]
    listing = subprocess.run(["ldd", *linked], capture_output=True, text=True).stdout
    for path in set(re.findall(r"(/\S+) \(0x", listing)):
        programs[path[1:] if "/ld-" in path else f"usr/lib/{Path(path).name}"] = path
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", dereference=True) as archive:
        for name, path in programs.items():
            archive.add(path, name)
        archive.add(
            library,
            f"usr/lib/{library.name}",
            filter=lambda member: None if _UNNEEDED.search(member.name) else member,
        )
        link = tarfile.TarInfo("bin")
        link.type, link.linkname = tarfile.SYMTYPE, "usr/bin"
        archive.addfile(link)
    return packed.getvalue()
