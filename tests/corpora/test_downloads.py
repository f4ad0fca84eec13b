import hashlib
import io
import re
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from hitachi_mrp.corpora import downloads
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.downloads import Source, fetch, fetch_members, source
from hitachi_mrp.errors import UnavailableError

CONTENT = b"a line of a corpus\n" * 200
WANTED = Source("owner/repository/commit/data/corpus.mrp", hashlib.sha256(CONTENT).hexdigest())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(max(len(self.server.body), self.server.promised)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """A loopback server, whose /public stands for the public root."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.asked, server.url = CONTENT, [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(downloads, "PUBLIC_ROOT", f"{server.url}/public")
        monkeypatch.setattr(downloads, "PUBLIC_ARCHIVES", f"{server.url}/archives")
        server.promised = 0
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "the cache"))
        monkeypatch.delenv("HITACHI_MRP_MIRROR", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def mirrored(tmp_path, monkeypatch):
    """The wanted file in a folder that is set as the mirror."""
    monkeypatch.setenv("HITACHI_MRP_MIRROR", str(tmp_path / "mirror"))
    path = tmp_path / "mirror" / WANTED.address
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    return path


def test_a_file_is_downloaded_once_into_the_cache(server, tmp_path):
    path = fetch(WANTED)
    assert path.read_bytes() == CONTENT
    assert path.is_relative_to(tmp_path / "the cache")
    assert fetch(WANTED) == path
    assert server.asked == [f"/public/{WANTED.address}"]


def test_a_damaged_cached_copy_is_downloaded_again():
    fetch(WANTED).write_bytes(CONTENT[:10])
    assert fetch(WANTED).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("body", "cause"),
    [(CONTENT.upper(), "arrived damaged"), (CONTENT[:100], "cannot download.*IncompleteRead"), (None, "404")],
    ids=["damaged", "truncated", "missing"],
)
def test_a_failed_download_says_why_and_keeps_nothing(server, tmp_path, body, cause):
    server.body, server.promised = body, len(CONTENT)
    with pytest.raises(UnavailableError, match=cause) as caught:
        fetch(WANTED)
    (message,) = str(caught.value).splitlines()
    assert WANTED.address in message
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
    server.body = CONTENT
    assert fetch(WANTED).read_bytes() == CONTENT


@pytest.mark.parametrize("ending", ["", "/"])
def test_a_url_mirror_is_the_only_source(server, monkeypatch, ending):
    monkeypatch.setenv("HITACHI_MRP_MIRROR", f"{server.url}/mirror{ending}")
    server.body = None
    with pytest.raises(UnavailableError, match="404"):
        fetch(WANTED)
    assert server.asked == [f"/mirror/{WANTED.address}"]


def test_a_malformed_url_is_not_called_damage(monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_MIRROR", "http://127.0.0.1:port")
    with pytest.raises(UnavailableError, match="cannot download"):
        fetch(WANTED)


def test_a_folder_mirror_is_read_in_place(server, mirrored):
    assert fetch(WANTED) == mirrored
    assert server.asked == []


@pytest.mark.parametrize("name", ["mirror", "~/mirror"])
def test_a_mirror_can_be_relative(mirrored, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("HITACHI_MRP_MIRROR", name)
    assert fetch(WANTED) == mirrored


def test_a_damaged_file_in_the_mirror_is_refused(mirrored):
    mirrored.write_bytes(CONTENT[:-1])
    with pytest.raises(UnavailableError, match=r"corpus\.mrp is damaged"):
        fetch(WANTED)


def test_neither_the_cache_nor_the_network_stands_in_for_a_folder_mirror(server, tmp_path, monkeypatch):
    fetch(WANTED)
    server.asked.clear()
    monkeypatch.setenv("HITACHI_MRP_MIRROR", str(tmp_path / "empty"))
    with pytest.raises(UnavailableError, match=r"HITACHI_MRP_MIRROR.*has no .*corpus\.mrp"):
        fetch(WANTED)
    assert server.asked == []


@pytest.mark.parametrize("name", [name for corpus in CORPORA.values() for name in corpus.downloads])
def test_every_download_is_pinned_by_commit_and_digest(name):
    assert re.fullmatch(r"[\w-]+/[\w-]+/[0-9a-f]{40}(/.+|\.tar\.gz)", source(name).address)
    assert re.fullmatch(r"[0-9a-f]{64}", source(name).sha256)


MEMBERS = {"xml/a.xml": "<a/>", "xml/b.xml": "<é/>"}
LISTING = "".join(f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n" for name, text in MEMBERS.items())
ARCHIVE = Source("owner/repository/commit.tar.gz", hashlib.sha256(LISTING.encode()).hexdigest(), "xml/*.xml")


def packed(members, links=()):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text in members.items():
            entry = tarfile.TarInfo(f"repository-commit/{name}")
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
        for name, target in links:
            entry = tarfile.TarInfo(f"repository-commit/{name}")
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
    return data.getvalue()


def test_an_archive_is_known_by_the_members_that_are_used(server):
    server.body = packed({"README": "hello", "old/xml/a.xml": "<old/>", **dict(reversed(MEMBERS.items()))})
    assert list(fetch_members(ARCHIVE).items()) == list(MEMBERS.items())
    assert fetch_members(ARCHIVE) == MEMBERS
    assert server.asked == ["/archives/owner/repository/archive/commit.tar.gz"]


def test_a_url_mirror_has_an_archive_beside_the_files(server, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_MIRROR", f"{server.url}/mirror")
    server.body = packed(MEMBERS)
    assert fetch_members(ARCHIVE) == MEMBERS
    assert server.asked == ["/mirror/owner/repository/commit.tar.gz"]


@pytest.mark.parametrize(
    "body",
    [
        packed(MEMBERS | {"xml/a.xml": "<changed/>"}),
        packed(MEMBERS | {"xml/c.xml": "<added/>"}),
        packed({"xml/a.xml": "<a/>"}),
        packed(MEMBERS)[:60],
        b"<html>Too many requests</html>",
    ],
    ids=["changed", "added", "lost", "cut", "no archive"],
)
def test_an_archive_with_other_members_is_refused(server, tmp_path, body):
    server.body = body
    with pytest.raises(UnavailableError, match="arrived damaged"):
        fetch_members(ARCHIVE)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_no_member_is_written_to_disk_and_no_link_is_followed(server, tmp_path):
    (tmp_path / "private").write_text("<private/>")
    server.body = packed(MEMBERS | {"../../../out.xml": "<out/>"}, [("xml/c.xml", str(tmp_path / "private"))])
    assert fetch_members(ARCHIVE) == MEMBERS
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"private", "commit.tar.gz"}


def test_an_archive_that_unpacks_past_the_limit_is_refused(server, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_UNPACKED", 5)
    server.body = packed(MEMBERS)
    with pytest.raises(UnavailableError, match="arrived damaged"):
        fetch_members(ARCHIVE)
