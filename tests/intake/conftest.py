import pytest

from evalnb.intake import web
from tests.share_api import ShareApi


@pytest.fixture(autouse=True)
def api(monkeypatch):
    """Every test here has its own stand-in, so that none can reach a real service."""
    with ShareApi() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(web, "FIRST_PAUSE", 0.001)
        yield server
