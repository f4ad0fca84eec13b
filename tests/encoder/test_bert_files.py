"""Fetching by name, from a hub that the test serves itself."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.pretrained import only_vocabulary, write_tiny_bert

# The hub client reads its settings when it is imported, so each try is a new process.
SCRIPT = """
import sys
from hitachi_mrp.encoder.bert_files import find_bert
from hitachi_mrp.errors import UnavailableError, UserError
try:
    print(find_bert(sys.argv[1]).weights.name)
except UnavailableError as error:
    print(error)
except UserError as error:
    print("refused:", error)
"""


class Hub(BaseHTTPRequestHandler):
    """Has one model, whose files are those of a folder."""

    def do_HEAD(self):
        self.server.requests.append(self.path)
        self.server.agents.add(self.headers["User-Agent"])
        file = self.server.folder / self.path.rpartition("/")[2]
        found = self.path.startswith("/lab/tiny/") and file.exists()
        self.content = file.read_bytes() if found else b""
        self.send_response(self.server.status if found else 404)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", len(self.content))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.content)


@pytest.fixture
def hub(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.agents, server.status = [], set(), 200
        server.folder = write_tiny_bert(tmp_path / "served")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def find(hub, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path),
        "HITACHI_MRP_CACHE": str(tmp_path / "cache"),
        "no_proxy": "127.0.0.1",
    }
    return lambda name: subprocess.check_output(
        [sys.executable, "-c", SCRIPT, name], env=environment, text=True
    ).splitlines()


@pytest.mark.parametrize("prepare", [lambda folder: folder, only_vocabulary])
def test_a_model_is_downloaded_once_and_then_needs_no_network(hub, find, prepare):
    prepare(hub.folder)
    (weights,) = find("lab/tiny")
    assert weights == "model.safetensors"
    hub.requests.clear()
    assert find("lab/tiny") == [weights]
    assert hub.requests == []


def test_a_pinned_revision_is_the_only_one_asked_for(hub, find):
    assert find(f"lab/tiny@{'0' * 40}:1") == ["model.safetensors"]
    assert {path.rpartition("/")[0] for path in hub.requests} == {f"/lab/tiny/resolve/{'0' * 40}"}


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


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("config.json", '"bert"', '"deberta-v2"', "deberta-v2 is not supported"),
        ("tokenizer.json", "[UNK]", "<unk>", "it has no [UNK]"),
    ],
)
def test_an_unfit_model_is_refused_before_its_weights_are_fetched(hub, find, name, old, new, cause):
    (hub.folder / name).write_text((hub.folder / name).read_text().replace(old, new))
    (message,) = find("lab/tiny")
    assert message.startswith("refused:") and cause in message
    assert not any(path.endswith("model.safetensors") for path in hub.requests)


def test_a_model_without_safetensors_is_refused_and_not_taken_for_unreachable(hub, find):
    (hub.folder / "model.safetensors").unlink()
    assert find("lab/tiny") == ["refused: cannot use lab/tiny as the encoder: it has no model.safetensors"]
