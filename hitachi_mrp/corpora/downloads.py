"""Public files and archives, pinned by commit and digest in `resources/sources.yaml`."""

import hashlib
import math
import os
import re
import shutil
import sys
import tarfile
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from hitachi_mrp.digests import file_digest
from hitachi_mrp.errors import TryLaterError, UnavailableError
from hitachi_mrp.files import RESOURCES, cache_folder, read_resource, replacing
from hitachi_mrp.text.spacy_models import tagger_folder

if TYPE_CHECKING:  # slow to import, and a filled cache needs neither
    from requests import Response
    from tenacity import RetryCallState

PUBLIC_ROOT = "https://raw.githubusercontent.com"
PUBLIC_ARCHIVES = "https://github.com"
MAX_UNPACKED = 1 << 29  # bytes; the largest pinned archive holds a fifth of that
ATTEMPTS = 6  # for each file, with waits of 1, 2, 4, 8 and 16 seconds between them
MAX_WAIT = 300  # seconds; a server that asks for more is not waited for
CONNECT_TIMEOUT = 10  # seconds
STALL_TIMEOUT = 30  # seconds without a byte

_RERUN_CONTINUES = "Files already fetched are kept, and a rerun continues from there."


@dataclass(frozen=True)
class Source:
    address: str  # in a mirror: <owner>/<repository>/<commit>/<path>, or for an archive .../<commit>.tar.gz
    sha256: str
    members: str | None = None  # a glob of what is used of an archive

    @property
    def public_url(self) -> str:
        if self.members is None:
            return f"{PUBLIC_ROOT}/{self.address}"
        repository, name = self.address.rsplit("/", 1)
        return f"{PUBLIC_ARCHIVES}/{repository}/archive/{name}"

    def is_at(self, path: Path) -> bool:
        """GitHub does not promise an archive's bytes, so its digest is of the list of its members' own."""
        if self.members is None:
            return file_digest(path) == self.sha256
        try:
            members = _read_members(path, self.members)
        except (tarfile.TarError, zlib.error, EOFError, OSError):
            return False
        listing = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in members.items())
        return hashlib.sha256(listing.encode(errors="replace")).hexdigest() == self.sha256


@dataclass(frozen=True, kw_only=True)
class Ingredients:
    """What a corpus is built from."""

    downloads: tuple[str, ...] = ()
    resources: str | None = None  # a glob
    taggers: tuple[str, ...] = ()  # by language

    @property
    def needs_tagger(self) -> bool:
        return bool(self.taggers)

    def obtain(self) -> None:
        """Fetch all that the build needs, or raise `UnavailableError`."""
        for name in self.downloads:
            fetch(source(name))
        for language in self.taggers:
            tagger_folder(language)

    def digests(self) -> dict[str, str]:
        """The SHA-256 of each file that it is built from."""
        shipped = sorted(RESOURCES.glob(self.resources)) if self.resources else []
        return {
            **{source(name).address: source(name).sha256 for name in self.downloads},
            **{path.relative_to(RESOURCES).as_posix(): file_digest(path) for path in shipped},
        }


def source(name: str) -> Source:
    return _sources()[name]


def fetch(wanted: Source) -> Path:
    """The verified local file. A mirror, when one is set, is the only place asked.

    Raises `UnavailableError` at once if there is no network or no such file, and `TryLaterError` if the
    server goes on limiting or failing.
    """
    mirror = os.environ.get("HITACHI_MRP_MIRROR")
    if not mirror:
        return _download(wanted.public_url, wanted)
    if mirror.startswith(("http://", "https://")):
        return _download(f"{mirror.rstrip('/')}/{wanted.address}", wanted)
    path = Path(mirror).expanduser().absolute() / wanted.address
    if not path.is_file():
        raise UnavailableError(f"the mirror (HITACHI_MRP_MIRROR) has no {wanted.address}")
    if not wanted.is_at(path):
        raise UnavailableError(f"the mirror's {wanted.address} is damaged: its SHA-256 is not the pinned one")
    return path


def fetch_members(wanted: Source) -> dict[str, str]:
    """The texts of a verified archive by path. Nothing is unpacked to disk, so no path can lead astray."""
    assert wanted.members
    return {name: data.decode() for name, data in _read_members(fetch(wanted), wanted.members).items()}


def _read_members(path: Path, glob: str) -> dict[str, bytes]:
    """The members that match, sorted by their paths under the archive's one top folder."""
    members, size = {}, 0
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            name = member.name.partition("/")[2]
            if member.isfile() and PurePosixPath(f"/{name}").match(f"/{glob}"):
                size += member.size
                if size > MAX_UNPACKED:
                    raise tarfile.ReadError("too large")
                file = archive.extractfile(member)
                assert file
                members[name] = file.read()
    return dict(sorted(members.items()))


def _download(url: str, wanted: Source) -> Path:
    target = _cache_path(wanted)
    if target.is_file() and wanted.is_at(target):
        return target
    try:
        with replacing(target) as draft:
            # Looked for under the lock, as the process that held it may have fetched this very file.
            if twin := _cached_twin(wanted):
                shutil.copyfile(twin, draft)  # a link would share any later damage
            else:
                _transfer_with_retries(url, wanted, draft)
    except OSError as error:
        raise UnavailableError(f"cannot download {url}: {error}") from None
    return target


def _cache_path(wanted: Source) -> Path:
    return cache_folder() / "downloads" / wanted.address


def _cached_twin(wanted: Source) -> Path | None:
    """A sound cached file with the wanted content, at any pinned address."""
    paths = (_cache_path(other) for other in (wanted, *_sources().values()) if other.sha256 == wanted.sha256)
    return next((path for path in paths if path.is_file() and wanted.is_at(path)), None)


class _PassingError(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, cause: str, asked_wait: float = 0) -> None:
        super().__init__(cause)
        self.asked_wait = asked_wait


def _transfer_with_retries(url: str, wanted: Source, draft: Path) -> None:
    """urllib3's own `Retry` would miss a failure in a streamed body, and shorten a long `Retry-After`."""
    from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

    backoff = wait_exponential()

    def failure(state: "RetryCallState") -> _PassingError:
        error = state.outcome and state.outcome.exception()
        assert isinstance(error, _PassingError)
        return error

    def announce(state: "RetryCallState") -> None:
        print(
            f"Waiting {_duration(state.upcoming_sleep)} before attempt {state.attempt_number + 1} "
            f"of {ATTEMPTS} at {url}: {failure(state)}",
            file=sys.stderr,
        )

    attempts = Retrying(
        retry=retry_if_exception(lambda e: isinstance(e, _PassingError) and e.asked_wait <= MAX_WAIT),
        wait=lambda state: max(backoff(state), failure(state).asked_wait),
        stop=stop_after_attempt(ATTEMPTS),
        before_sleep=announce,
        reraise=True,
    )
    try:
        for attempt in attempts:
            with attempt:
                _transfer(url, wanted, draft, reached_before=attempt.retry_state.attempt_number > 1)
    except _PassingError as error:
        raise TryLaterError(f"cannot download {url}: {error}. {_advice(error)} {_RERUN_CONTINUES}") from None


def _advice(error: _PassingError) -> str:
    if error.asked_wait > MAX_WAIT:
        reason = f"The server asks for a longer wait than the limit of {_duration(MAX_WAIT)}."
    else:
        reason = f"Gave up after {ATTEMPTS} attempts."
    if not error.asked_wait:
        return f"{reason} Try again later."
    moment = time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(time.time() + error.asked_wait))
    return f"{reason} Come back in {_duration(error.asked_wait)}, at {moment}."


def _duration(seconds: float) -> str:
    count, unit = (math.ceil(seconds), "second") if seconds < 120 else (math.ceil(seconds / 60), "minute")
    return f"{count} {unit}{'' if count == 1 else 's'}"


def _transfer(url: str, wanted: Source, draft: Path, reached_before: bool) -> None:
    """One attempt. A server that was reached and then goes away is failing, which is not "no network"."""
    import ssl

    import requests

    reached = reached_before
    try:
        with requests.get(url, stream=True, timeout=(CONNECT_TIMEOUT, STALL_TIMEOUT)) as response:
            reached = True
            _check_status(url, response)
            with draft.open("wb") as file:
                file.writelines(response.iter_content(1 << 16))
    except requests.RequestException as error:
        cause = _root_cause(error)
        # requests has one ConnectionError for a reset, a refusal and a failed look-up alike.
        if isinstance(
            cause, ConnectionResetError | ConnectionAbortedError | BrokenPipeError | ssl.SSLEOFError
        ):
            raise _PassingError("the connection was cut") from None
        if isinstance(error, requests.exceptions.ChunkedEncodingError):  # raised for any short body
            raise _PassingError("the transfer ended early") from None
        if isinstance(cause, TimeoutError) and (reached or isinstance(error, requests.ReadTimeout)):
            raise _PassingError("the server stalled") from None
        if reached:
            raise _PassingError(str(cause)) from None
        raise UnavailableError(f"cannot download {url}: {cause}") from None
    if not wanted.is_at(draft):
        if "Content-Length" not in response.headers and "Transfer-Encoding" not in response.headers:
            raise _PassingError("the transfer ended early, or is damaged")  # nothing tells the two apart
        raise UnavailableError(f"{url} arrived damaged: its SHA-256 is not the pinned one")


def _root_cause(error: BaseException) -> BaseException:
    """The socket's own error where there is one, from under the wrappers of requests and urllib3."""
    while not (isinstance(error, OSError) and error.errno):
        held = [error.__cause__, *error.args]  # not `__context__`, which can lead on to the caller's errors
        inner = next((item for item in held if isinstance(item, BaseException)), None)
        if inner is None:
            break
        error = inner
    return error


def _check_status(url: str, response: "Response") -> None:
    status, headers = response.status_code, response.headers
    answer = f"the server answered {status} {response.reason}".rstrip()
    limited = status == 429 or (status == 403 and ("Retry-After" in headers or _quota_is_spent(headers)))
    if limited or status >= 500:
        raise _PassingError(answer, _asked_wait(headers))
    if not response.ok:
        raise UnavailableError(f"cannot download {url}: {answer}")


def _quota_is_spent(headers: Mapping[str, str]) -> bool:
    return headers.get("x-ratelimit-remaining") == "0"


def _asked_wait(headers: Mapping[str, str]) -> float:
    """Seconds, or 0 if the server names no time that can be read."""
    now = _http_date(headers.get("Date", "")) or time.time()  # the server's clock, as ours may be off
    retry_after = headers.get("Retry-After", "")
    if (seconds := _whole_seconds(retry_after)) is not None:
        return seconds
    until = _http_date(retry_after)
    if until is None and _quota_is_spent(headers):
        until = _whole_seconds(headers.get("x-ratelimit-reset", ""))
    return max(until - now, 0) if until else 0


def _whole_seconds(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,12}", text.strip()) else None  # more overflows a date


def _http_date(text: str) -> float | None:
    from email.utils import mktime_tz, parsedate_tz

    with suppress(ValueError, OverflowError):
        if parts := parsedate_tz(text):
            return mktime_tz(parts)
    return None


@cache
def _sources() -> dict[str, Source]:
    sources = {}
    for group in read_resource("sources.yaml"):
        commit = f"{group['repository']}/{group['commit']}"
        for name, entry in group["files"].items():
            address = f"{commit}.tar.gz" if "members" in entry else f"{commit}/{entry['path']}"
            sources[name] = Source(address, entry["sha256"], entry.get("members"))
    return sources
