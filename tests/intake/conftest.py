import pytest

from evalnb.intake import web
from tests.share_api import ShareApi


@pytest.fixture(scope="module")
def _server():
    with ShareApi() as server:
        yield server


@pytest.fixture(autouse=True)
def api(_server, monkeypatch):
    """Every test here has the stand-in, so that none can reach a real service."""
    _server.reset()
    for name, value in _server.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(web, "FIRST_PAUSE", 0.001)
    return _server
