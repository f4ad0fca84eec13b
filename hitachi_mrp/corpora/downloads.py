"""Public files, pinned by commit and digest in `resources/sources.yaml`."""

import os
from dataclasses import dataclass
from pathlib import Path

import pooch

from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.files import cache_folder, file_digest, read_resource, replacing

PUBLIC_ROOT = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Source:
    address: str  # <owner>/<repository>/<commit>/<path>, under the public root or a mirror
    sha256: str


def source(name: str) -> Source:
    for group in read_resource("sources.yaml"):
        if entry := group["files"].get(name):
            return Source(f"{group['repository']}/{group['commit']}/{entry['path']}", entry["sha256"])
    raise KeyError(name)


def fetch(wanted: Source) -> Path:
    """The verified local file. A mirror, when one is set, is the only place asked."""
    root = os.environ.get("HITACHI_MRP_MIRROR") or PUBLIC_ROOT
    if root.startswith(("http://", "https://")):
        return _download(f"{root.rstrip('/')}/{wanted.address}", wanted)
    path = Path(root).expanduser().absolute() / wanted.address
    if not path.is_file():
        raise UnavailableError(f"the mirror (HITACHI_MRP_MIRROR) has no {wanted.address}")
    if file_digest(path) != wanted.sha256:
        raise UnavailableError(f"the mirror's {wanted.address} is damaged: its SHA-256 is not the pinned one")
    return path


def _download(url: str, wanted: Source) -> Path:
    target = cache_folder() / "downloads" / wanted.address
    if target.is_file() and file_digest(target) == wanted.sha256:
        return target
    pooch.get_logger().setLevel("WARNING")
    try:
        with replacing(target) as draft:
            pooch.retrieve(url, f"sha256:{wanted.sha256}", fname=draft.name, path=draft.parent)
        return target
    except OSError as error:  # first, as a malformed URL is a ValueError too
        raise UnavailableError(f"cannot download {url}: {error}") from None
    except ValueError:
        raise UnavailableError(f"{url} arrived damaged: its SHA-256 is not the pinned one") from None
