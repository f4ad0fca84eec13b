"""Finds or installs the spaCy model that stands in for UDPipe and the Illinois tagger (sections 3.1, 7.1)."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from hitachi_mrp.errors import TryLaterError, UnavailableError
from hitachi_mrp.files import cache_folder, made_once

TAGGERS = {"en": "en_core_web_md", "de": "de_core_news_sm", "fr": "fr_core_news_md"}
TAGGER = TAGGERS["en"]
TAGGER_VERSION = "3.8.0"
# As pip and conda report a 429 or a 5xx, once their own retries are spent.
_SERVER_ERROR = re.compile(r"(?:HTTP|HTTP error|too many) (?:429|5\d\d)\b")


def tagger_folder(language: str = "en") -> Path:
    """The model's folder: in the Python environment if it is there, else in the cache, fetched once."""
    if installed := installed_tagger(language):
        return installed
    folder = _cached(language)

    def fetch(draft: Path) -> None:
        print(f"Downloading spaCy's {folder.name}, once. This can take a minute.", file=sys.stderr)
        _install(TAGGERS[language], folder.name, draft.parent / "prefix").rename(draft)

    return made_once(folder, fetch)


def installed_tagger(language: str = "en") -> Path | None:
    """The model's folder, or None if it has not been fetched."""
    cached = _cached(language)
    folders = [Path(entry).absolute() / TAGGERS[language] / cached.name for entry in sys.path]
    return next((folder for folder in (*folders, cached) if folder.is_dir()), None)


def _cached(language: str) -> Path:
    return cache_folder() / "taggers" / f"{TAGGERS[language]}-{TAGGER_VERSION}"


def _install(model: str, release: str, prefix: Path) -> Path:
    causes, is_limited = [], False
    for installer, command in _install_commands(model, release, prefix).items():
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode == 0 and (found := next(prefix.rglob(f"{model}/{release}"), None)):
            return found
        is_limited |= bool(_SERVER_ERROR.search(result.stderr + result.stdout))
        lines = (result.stderr or result.stdout).strip().splitlines()
        causes.append(f"{installer}: {lines[-1].strip() if lines else 'failed'}")
        shutil.rmtree(prefix, ignore_errors=True)
    message = f"cannot install the spaCy model {release} ({'; '.join(causes)})"
    if is_limited:
        raise TryLaterError(f"{message}. The server is limiting or failing; a rerun continues.")
    raise UnavailableError(message)


def _install_commands(model: str, release: str, prefix: Path) -> dict[str, list[str]]:
    commands = {}
    if conda := next(filter(shutil.which, ("micromamba", "mamba", "conda")), None):
        options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        packages = [f"spacy-model-{model}={TAGGER_VERSION}"]
        if conda != "micromamba":  # conda, which mamba 1 wraps, unpacks a model only beside a Python
            packages.insert(0, "python")
        commands[conda] = [conda, "create", *options, "--prefix", str(prefix), *packages]
    download = ["spacy", "download", release, "--direct", "--no-deps", "--target", str(prefix)]
    commands["spacy download"] = [sys.executable, "-m", *download]
    return commands
