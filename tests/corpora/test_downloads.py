import errno
import hashlib
import io
import re
import socket
import struct
import subprocess
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from hitachi_mrp.corpora import downloads
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.downloads import Source, fetch, fetch_members, source
from hitachi_mrp.errors import TryLaterError, UnavailableError, UserError

CONTENT = b"a line of a corpus\n" * 200
WANTED = Source("owner/repository/commit/data/corpus.mrp", hashlib.sha256(CONTENT).hexdigest())


BACKOFF = [1, 2, 4, 8, 16]
NOON, NOON_IN_SECONDS = "Wed, 01 Jan 2020 12:00:00 GMT", 1577880000


class Handler(BaseHTTPRequestHandler):
    """Plays the server's `faults`, one for each request, and then serves its `body`."""

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.faults:
            self.server.faults.pop(0)(self)
        elif self.server.body is None:
            self.send_error(404)
        else:
            self.answer(200, {"Content-Length": len(self.server.body)}, self.server.body)

    def answer(self, code, headers, body=b""):
        self.send_response_only(code)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def status(code, headers=None):
    return lambda handler: handler.answer(code, headers or {})


def hang_up(handler):
    pass


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.rfile.close()
    handler.connection.close()


def stall(handler):
    handler.rfile.read()  # until the client leaves


def midway(fault):
    def play(handler):
        handler.answer(200, {"Content-Length": len(CONTENT)}, CONTENT[:100])
        fault(handler)

    return play


FAULTS = {
    **{str(code): status(code) for code in (429, 500, 502, 503, 504)},
    "403 with a wait": status(403, {"Retry-After": 1}),
    "403 with no quota": status(403, {"X-RateLimit-Remaining": 0}),
    "hang-up": hang_up,
    "reset": reset,
    "reset midway": midway(reset),
    "short": midway(hang_up),
    "short in chunks": lambda handler: handler.answer(200, {"Transfer-Encoding": "chunked"}, b"1\r\na\r\n"),
    "short of no stated length": lambda handler: handler.answer(200, {}, CONTENT[:100]),
}


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that would have been slept."""
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    return waits


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """A loopback server, whose /public stands for the public root."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.asked, server.url = CONTENT, [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(downloads, "PUBLIC_ROOT", f"{server.url}/public")
        monkeypatch.setattr(downloads, "PUBLIC_ARCHIVES", f"{server.url}/archives")
        server.faults = []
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
    ("fault", "cause"),
    [
        (lambda handler: handler.answer(200, {"Content-Length": 5}, b"other"), "arrived damaged"),
        (status(404), "404"),
        (status(403, {"X-RateLimit-Remaining": 59}), "403"),
    ],
    ids=["damaged", "missing", "forbidden"],
)
def test_a_lasting_failure_says_why_at_once_and_keeps_nothing(server, tmp_path, waits, fault, cause):
    server.faults = [fault]
    with pytest.raises(UnavailableError, match=cause) as caught:
        fetch(WANTED)
    (message,) = str(caught.value).splitlines()
    assert WANTED.address in message
    assert (len(server.asked), waits, files_in(tmp_path)) == (1, [], [])
    assert fetch(WANTED).read_bytes() == CONTENT


def fail_to_connect(monkeypatch, error):
    def connect(*_, **__):
        raise error

    monkeypatch.setattr("urllib3.util.connection.create_connection", connect)


@pytest.mark.parametrize(
    "error",
    [
        socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution"),
        OSError(errno.ENETUNREACH, "Network is unreachable"),
        ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused"),
        TimeoutError("timed out"),
    ],
    ids=["no DNS", "unreachable", "refused", "dropped"],
)
def test_no_network_is_not_waited_for(server, monkeypatch, waits, error):
    fail_to_connect(monkeypatch, error)
    with pytest.raises(UnavailableError) as caught:
        fetch(WANTED)
    assert str(caught.value).endswith(f"corpus.mrp: {error}")
    assert (server.asked, waits) == ([], [])


def test_a_server_that_limits_and_then_refuses_is_not_taken_for_no_network(server, monkeypatch, waits):
    def limit_and_leave(handler):
        fail_to_connect(monkeypatch, ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused"))
        handler.answer(429, {})

    server.faults = [limit_and_leave]
    with pytest.raises(TryLaterError, match="refused"):
        fetch(WANTED)
    assert (len(server.asked), waits) == (1, BACKOFF)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_failure_is_retried(server, waits, fault):
    server.faults = [FAULTS[fault]] * 2
    assert fetch(WANTED).read_bytes() == CONTENT
    assert (len(server.asked), waits) == (3, BACKOFF[:2])


@pytest.mark.parametrize("fault", [stall, midway(stall)], ids=["at the start", "midway"])
def test_a_stalled_transfer_is_retried(server, monkeypatch, capsys, fault):
    def restore_patience(_):
        monkeypatch.setattr(downloads, "STALL_TIMEOUT", 30)

    monkeypatch.setattr(downloads, "STALL_TIMEOUT", 0.1)
    monkeypatch.setattr("time.sleep", restore_patience)  # so that a busy machine fails no sound attempt
    server.faults = [fault]
    assert fetch(WANTED).read_bytes() == CONTENT
    assert len(server.asked) == 2
    assert "the server stalled" in capsys.readouterr().err


@pytest.mark.parametrize("fault", FAULTS)
def test_giving_up_allows_no_fallback_and_a_rerun_continues(server, tmp_path, waits, fault):
    earlier = Source("owner/repository/commit/earlier", hashlib.sha256(b"earlier").hexdigest())
    server.body = b"earlier"
    kept = fetch(earlier)
    server.body, server.faults = CONTENT, [FAULTS[fault]] * 6
    with pytest.raises(UserError, match=r"corpus\.mrp: .*6 attempts.*are kept.*rerun continues") as caught:
        fetch(WANTED)
    assert not isinstance(caught.value, UnavailableError)
    assert (len(server.asked), waits, files_in(tmp_path)) == (1 + 6, BACKOFF, [kept])
    assert (fetch(earlier), fetch(WANTED).read_bytes()) == (kept, CONTENT)
    assert len(server.asked) == 1 + 6 + 1


@pytest.mark.parametrize(
    ("code", "headers", "seconds", "said"),
    [
        (429, {"Retry-After": 45}, 45, "45 seconds"),
        (403, {"Retry-After": 300}, 300, "5 minutes"),
        (503, {"Retry-After": "Wed, 01 Jan 2020 12:01:30 GMT", "Date": NOON}, 90, "90 seconds"),
        (
            403,
            {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": NOON_IN_SECONDS + 20, "Date": NOON},
            20,
            "20 seconds",
        ),
        (503, {"X-RateLimit-Remaining": 9, "X-RateLimit-Reset": NOON_IN_SECONDS + 20, "Date": NOON}, 1, "1"),
        *[(429, {"Retry-After": odd}, 1, "1 second") for odd in (0, -5, "soon", NOON, "9" * 30)],
    ],
)
def test_the_wait_asked_for_is_kept_and_announced(server, waits, capsys, code, headers, seconds, said):
    server.faults = [status(code, headers)]
    assert fetch(WANTED).read_bytes() == CONTENT
    assert (len(server.asked), waits) == (2, [seconds])
    output = capsys.readouterr()
    assert re.fullmatch(rf"Waiting {said} .*corpus\.mrp: the server answered {code} .*\n", output.err)
    assert output.out == ""


@pytest.mark.parametrize(("asked", "minutes"), [(301, 6), ("Thu, 02 Jan 2020 12:00:00 GMT", 1440)])
def test_a_wait_past_the_limit_stops_at_once_and_says_when_to_come_back(server, waits, asked, minutes):
    server.faults = [status(429, {"Retry-After": asked, "Date": NOON})]
    with pytest.raises(
        TryLaterError, match=rf"of 5 minutes.*back in {minutes} minutes, at .*rerun continues"
    ):
        fetch(WANTED)
    assert (len(server.asked), waits) == (1, [])


@pytest.fixture
def twins(monkeypatch):
    """Three pinned sources with one content."""
    twins = {name: Source(f"owner/repository/commit/{name}/relations", WANTED.sha256) for name in "abc"}
    monkeypatch.setattr(downloads, "_sources", lambda: twins)
    return list(twins.values())


def test_identical_files_cost_one_request_and_lie_at_their_own_addresses(server, tmp_path, twins):
    for twin in twins:
        assert fetch(twin) == tmp_path / "the cache" / "downloads" / twin.address
        assert fetch(twin).read_bytes() == CONTENT
    assert len(server.asked) == 1


def test_a_released_cache_serves_its_files_and_their_twins(server, tmp_path, twins):
    path = tmp_path / "the cache" / "downloads" / twins[-1].address
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    assert [fetch(twin).read_bytes() for twin in twins] == [CONTENT] * 3
    assert server.asked == []


def test_damage_does_not_spread_to_a_twin_and_is_mended_from_one(server, twins):
    fetch(twins[0]).write_bytes(b"damaged")
    assert fetch(twins[1]).read_bytes() == CONTENT
    assert fetch(twins[0]).read_bytes() == CONTENT
    assert len(server.asked) == 2


def test_jobs_that_miss_the_cache_together_share_one_request(server, monkeypatch):
    both_missed, replacing = threading.Barrier(2), downloads.replacing

    @contextmanager
    def replacing_together(path):
        both_missed.wait(timeout=60)
        with replacing(path) as draft:
            yield draft

    monkeypatch.setattr(downloads, "replacing", replacing_together)
    with ThreadPoolExecutor(2) as jobs:
        assert [path.read_bytes() for path in jobs.map(fetch, [WANTED] * 2)] == [CONTENT] * 2
    assert len(server.asked) == 1


def test_importing_loads_no_network_library():
    code = f"import sys, {downloads.__name__}; print(*{{'requests', 'tenacity'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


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
    assert files_in(tmp_path) == []


def test_no_member_is_written_to_disk_and_no_link_is_followed(server, tmp_path):
    (tmp_path / "private").write_text("<private/>")
    server.body = packed(MEMBERS | {"../../../out.xml": "<out/>"}, [("xml/c.xml", str(tmp_path / "private"))])
    assert fetch_members(ARCHIVE) == MEMBERS
    assert {path.name for path in files_in(tmp_path)} == {"private", "commit.tar.gz"}


def test_an_archive_that_unpacks_past_the_limit_is_refused(server, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_UNPACKED", 5)
    server.body = packed(MEMBERS)
    with pytest.raises(UnavailableError, match="arrived damaged"):
        fetch_members(ARCHIVE)
