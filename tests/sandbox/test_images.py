"""Getting images into a real engine, from a registry on this machine's loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from evalnb import sandbox
from evalnb.sandbox.containers import engine
from tests.sandbox.podman import IMAGE

_KIND = "application/vnd.oci.image"


@pytest.fixture
def registry():
    blobs = {}

    def stored(kind, data):
        digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
        blobs[f"/v2/tiny/blobs/{digest}"] = data
        return {"mediaType": f"{_KIND}.{kind}", "digest": digest, "size": len(data)}

    layer = stored("layer.v1.tar", bytes(1024))
    config = {"os": "linux", "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]}}
    manifest = {"config": stored("config.v1+json", json.dumps(config).encode()), "layers": [layer]}
    blobs["/v2/tiny/manifests/1"] = json.dumps({"schemaVersion": 2, **manifest}).encode()
    blobs["/v2/"] = b"{}"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in blobs else 404)
            self.send_header("Content-Type", f"{_KIND}.manifest.v1+json")
            self.end_headers()
            self.wfile.write(blobs.get(self.path, b""))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_pulling_tells_its_progress_or_its_fault(docker_host, registry):
    lines = []
    sandbox.get_image(f"{registry}/tiny:1", lines.append)
    assert lines and engine.describe(f"{registry}/tiny:1")
    with pytest.raises(sandbox.SandboxError):
        sandbox.get_image(f"{registry}/tiny:2", lines.append)


def test_the_default_image_is_built_on_request(docker_host, monkeypatch, tmp_path):
    (tmp_path / "Dockerfile").write_text(f"FROM {IMAGE}\nENV MADE=here\nVOLUME /data")
    monkeypatch.setattr(engine, "RECIPE", tmp_path / "Dockerfile")
    monkeypatch.delenv("EVALNB_IMAGE")
    monkeypatch.setenv("EVALNB_SANDBOX", "docker")
    with pytest.raises(sandbox.SandboxError, match=r"Get it with: evalnb image$"):
        sandbox.open_box({})
    lines = []
    sandbox.get_image(progress=lines.append)
    assert any("MADE" in line for line in lines)
    with sandbox.open_box({}) as box:
        said = box.run(["sh", "-c", "echo $MADE; grep -c '^tmpfs /data' /proc/mounts"]).stdout
        assert said == b"here\n1\n"
