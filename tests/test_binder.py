"""No image is built here. scripts/try_binder.sh runs the install steps on a clean system."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.lab import chromium, chromium_path, serve
from tests.support import ROOT, environment_with_this_python, unavailable


def test_repo2docker_accepts_the_folder(tmp_path):
    shutil.copytree(ROOT / "binder", tmp_path / "repository/binder")
    command = [sys.executable, "-m", "repo2docker", "--no-build", "--user-id=1000"]
    command += ["--user-name=teacher", tmp_path / "repository"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for step in ("gcc-avr", "libsimavr-dev", "binder/requirements.txt", "binder/postBuild"):
        assert step in done.stdout


def test_jupyterlab_opens_on_the_starter_notebook(tmp_path):
    if not chromium_path():
        unavailable("Chromium is not installed")
    workspaces = {"JUPYTERLAB_WORKSPACES_DIR": os.fspath(tmp_path / "workspaces")}
    environment = environment_with_this_python() | workspaces
    subprocess.run(["bash", "binder/postBuild"], cwd=ROOT, env=environment, check=True)
    with serve(tmp_path) as (url, token, folder), chromium() as browser:
        shutil.copytree(ROOT / "notebooks", folder / "notebooks")
        page = browser.new_page()
        page.goto(f"{url}lab?token={token}")
        expect(page.get_by_role("heading", name="Grade a class")).to_be_visible(timeout=90_000)
