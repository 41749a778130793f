import io
import tarfile
from importlib.metadata import distribution
from sysconfig import get_python_version

import docker
import pytest

from evalnb.model import Outcome
from tests.sandbox import podman
from tests.subjects.code.forgeries import FORGERIES, TESTS
from tests.support import check

IMAGE = "localhost/evalnb-pytest"
TEACHER = {"test_sums.py": TESTS}
NEARLY = {"sums.py": "def add(a, b): return abs(a) + b"}


@pytest.fixture(scope="module", autouse=True)
def image_with_pytest():
    packed = io.BytesIO(podman.root_file_system())
    with tarfile.open(fileobj=packed, mode="a") as archive:
        for package in ("pytest", "pluggy", "iniconfig", "packaging", "pygments"):
            found = distribution(package)
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                archive.add(found.locate_file(top), f"usr/lib/python{get_python_version()}/{top}")
    with podman.engine() as address, pytest.MonkeyPatch.context() as patch:
        with docker.APIClient(address, timeout=300) as api:
            api.import_image_from_data(packed.getvalue(), repository=IMAGE)
        patch.setenv("DOCKER_HOST", address)
        patch.setenv("EVALNB_SANDBOX", "docker")
        patch.setenv("EVALNB_IMAGE", IMAGE)
        yield


def test_a_suite():
    assert check("pytest_suite", NEARLY, TEACHER).share == pytest.approx(2 / 3)


def test_a_step_runs_in_its_own_image():
    commands = "pip install pytest\npython3 -m pytest --junitxml=/code/out/TEST-a.xml"
    step = {"commands": commands, "results_path": "out", "project_path": "/code"}
    assert check("junit_tests", NEARLY, TEACHER, image=IMAGE, **step).share == pytest.approx(2 / 3)
    without = check("junit_tests", NEARLY, TEACHER, image=podman.IMAGE, **step)
    assert without.outcome == Outcome.COULD_NOT_CHECK
    assert "“pytest” is not in the image" in without.feedback


def test_pytest_is_hardened_there_too():
    forged = FORGERIES["os._exit on import"]
    result = check("commands_succeed", forged, TEACHER, commands="python3 -m pytest", image=IMAGE)
    assert result.outcome == Outcome.NEEDS_WORK
    assert result.feedback.startswith("0 of 3 tests pass")
