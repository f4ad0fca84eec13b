"""Fetching by name, from a hub that the test serves itself."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

# The hub client reads its settings when it is imported, so each try is a new process.
SCRIPT = """
import sys
from hitachi_mrp.encoder.bert_files import find_bert
from hitachi_mrp.errors import UnavailableError
try:
    print(find_bert(sys.argv[1]).weights.read_text())
except UnavailableError as error:
    print(error)
"""


class Hub(BaseHTTPRequestHandler):
    """Has one model, each of whose files holds its own address."""

    def do_HEAD(self):
        self.server.requests.append(self.path)
        self.server.agents.add(self.headers["User-Agent"])
        self.send_response(self.server.status if self.path.startswith("/lab/tiny/") else 404)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", len(self.path))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.path.encode())


@pytest.fixture
def hub():
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.agents, server.status = [], set(), 200
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def find(hub, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path),
        "no_proxy": "127.0.0.1",
    }
    return lambda name: subprocess.check_output(
        [sys.executable, "-c", SCRIPT, name], env=environment, text=True
    ).splitlines()


def test_a_model_is_downloaded_once_and_then_needs_no_network(hub, find):
    (weights,) = find("lab/tiny")
    assert weights.startswith("/lab/tiny/") and weights.endswith("/model.safetensors")
    hub.requests.clear()
    assert find("lab/tiny") == [weights]
    assert hub.requests == []


def test_a_download_reports_nothing_about_the_user(hub, find):
    find("lab/tiny")
    assert all(path.startswith("/lab/tiny/") for path in hub.requests)
    named = {part.split("/")[0] for agent in hub.agents for part in agent.split("; ")}
    assert named == {"unknown", "hf_hub", "python"}


@pytest.mark.parametrize(("name", "cause"), [("lab/absent", "404"), ("lab/tiny", "503")])
def test_a_failure_is_one_line_and_is_not_retried(hub, find, name, cause):
    hub.status = 503
    (message,) = find(name)
    assert message.startswith(f"cannot get {name} from the Hugging Face hub") and cause in message
    assert len(hub.requests) == 1
