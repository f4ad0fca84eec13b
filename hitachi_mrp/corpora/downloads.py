"""Public files and archives, pinned by commit and digest in `resources/sources.yaml`."""

import hashlib
import os
import tarfile
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

import pooch

from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.files import cache_folder, file_digest, read_resource, replacing

PUBLIC_ROOT = "https://raw.githubusercontent.com"
PUBLIC_ARCHIVES = "https://github.com"
MAX_UNPACKED = 1 << 29  # bytes; the largest pinned archive holds a fifth of that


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


def source(name: str) -> Source:
    return _sources()[name]


def fetch(wanted: Source) -> Path:
    """The verified local file. A mirror, when one is set, is the only place asked."""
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
    """Sorted by their paths under the archive's one top folder."""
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
    target = cache_folder() / "downloads" / wanted.address
    if target.is_file() and wanted.is_at(target):
        return target
    download = pooch.HTTPDownloader()
    try:
        with replacing(target) as draft:
            download(url, draft, None)
            if not wanted.is_at(draft):
                raise UnavailableError(f"{url} arrived damaged: its SHA-256 is not the pinned one")
    except OSError as error:
        raise UnavailableError(f"cannot download {url}: {error}") from None
    return target


@cache
def _sources() -> dict[str, Source]:
    sources = {}
    for group in read_resource("sources.yaml"):
        commit = f"{group['repository']}/{group['commit']}"
        for name, entry in group["files"].items():
            address = f"{commit}.tar.gz" if "members" in entry else f"{commit}/{entry['path']}"
            sources[name] = Source(address, entry["sha256"], entry.get("members"))
    return sources
