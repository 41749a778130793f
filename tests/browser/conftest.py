"""One JupyterLab, one tab and one kernel serve every browser test of a process."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Driver
from tests.browser.lab import LAPTOP, Lab, chromium, chromium_path, serve
from tests.share_api import ShareApi
from tests.support import unavailable

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not chromium_path():
        unavailable("Chromium is not on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def shared_lab(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("jupyter")) as server:
        yield Lab(browser, *server)


@pytest.fixture
def lab(shared_lab, tmp_path):
    """The tab, with the kernel in `tmp_path`. A request that leaves the machine fails the test."""
    lab = shared_lab
    lab.outside.clear()
    lab.errors.clear()
    lab.page.set_viewport_size(LAPTOP)
    lab.theme("light")
    lab.show(f"%reset -f\n__import__('os').chdir({str(tmp_path)!r})")
    yield lab
    assert not lab.outside
    assert not [error for error in lab.errors if "evalnb/" in error]


@pytest.fixture
def ui(lab, tmp_path):
    """The workbench of a user who has never opened it before."""
    lab.page.evaluate("localStorage.clear()")
    lab.run(
        "import os, ipywidgets\nipywidgets.Widget.close_all()\n"
        f"os.environ['JUPYTER_DATA_DIR'] = {str(tmp_path / 'data')!r}"
    )
    yield Driver(lab)
    lab.run("import os\nos.environ.pop('BINDER_PORT', None)")


@pytest.fixture
def share_api(lab):
    with ShareApi() as api:
        lab.run(f"__import__('os').environ.update({api.environment!r})")
        yield api
