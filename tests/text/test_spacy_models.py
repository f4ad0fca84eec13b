"""Installing the tagger, with shell scripts in place of conda and of `python -m spacy`."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hitachi_mrp.errors import TryLaterError, UnavailableError, UserError
from hitachi_mrp.text.spacy_models import TAGGER, TAGGER_VERSION, tagger_folder

RELEASE = f"{TAGGER}-{TAGGER_VERSION}"
INSTALL = f"""
while [ "$1" != --prefix ] && [ "$1" != --target ]; do shift; done
model="$2/lib/site-packages/{TAGGER}/{RELEASE}"
{shutil.which("mkdir")} -p "$model" && printf %s "${{0##*/}}" >"$model/installer"
"""


class Programs:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "calls"
        folder.mkdir()
        self.log.touch()

    def add(self, name, script):
        path = self.folder / name
        path.write_text(f'#!/bin/sh\necho "{name} $*" >>"{self.log}"\n{script}\n')
        path.chmod(0o755)

    def calls(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def programs(tmp_path, monkeypatch):
    programs = Programs(tmp_path / "bin")
    programs.add("python", INSTALL)
    monkeypatch.setenv("PATH", str(programs.folder))
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "the {cache}"))
    monkeypatch.setattr(sys, "executable", str(programs.folder / "python"))
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if not Path(entry, TAGGER).exists()])
    return programs


def installer():
    return (tagger_folder() / "installer").read_text()


@pytest.mark.parametrize("client", ["micromamba", "mamba", "conda"])
def test_a_conda_client_is_preferred_and_asked_once(programs, tmp_path, client):
    programs.add(client, INSTALL)
    assert installer() == client
    assert tagger_folder() == tmp_path / "the {cache}" / "taggers" / RELEASE
    (call,) = programs.calls()
    assert "--override-channels --channel conda-forge" in call
    assert ("python" in call.split()) == (client != "micromamba")  # conda needs one in the prefix
    assert call.endswith(f"spacy-model-{TAGGER}={TAGGER_VERSION}")


def test_without_conda_spacy_downloads_it(programs):
    assert installer() == "python"
    (call,) = programs.calls()
    assert call.startswith(f"python -m spacy download {RELEASE} --direct")


@pytest.mark.parametrize("script", [f"{INSTALL}\nexit 1", "exit 0"], ids=["fails midway", "installs nothing"])
def test_spacy_takes_over_from_a_conda_that(programs, script):
    programs.add("conda", script)
    assert installer() == "python"


def test_a_failure_names_each_cause_and_leaves_no_model(programs, tmp_path):
    programs.add("conda", f"{INSTALL}\necho solving >&2; echo no such channel >&2; exit 1")
    programs.add("python", "echo no route to host; exit 1")
    with pytest.raises(
        UnavailableError, match=r"\(conda: no such channel; spacy download: no route to host\)"
    ):
        tagger_folder()
    assert [path for path in (tmp_path / "the {cache}" / "taggers").iterdir() if path.is_dir()] == []
    programs.add("python", INSTALL)
    assert installer() == "python"


@pytest.mark.parametrize("said", ["ERROR: HTTP error 429 while getting it", "too many 503 error responses"])
def test_a_limiting_server_stops_the_run_and_does_not_make_it_the_demo(programs, said):
    programs.add("python", f"echo {said} >&2; exit 1")
    with pytest.raises(TryLaterError, match="a rerun continues"):
        tagger_folder()


def test_a_model_in_the_python_environment_is_used(programs, tmp_path, monkeypatch):
    installed = tmp_path / "site-packages" / TAGGER / RELEASE
    installed.mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    assert tagger_folder() == installed
    assert programs.calls() == []


def test_jobs_that_start_together_install_it_once(programs):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: installer(), range(3))) == ["python"] * 3
    assert len(programs.calls()) == 1


def test_a_cache_that_cannot_be_written_is_one_line(programs, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "a file"))
    with pytest.raises(UserError, match=r"^cannot make .*a file"):
        tagger_folder()
