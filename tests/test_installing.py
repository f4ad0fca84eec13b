"""An installation outside the checkout, and the command that completes it."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.files import PACKAGE, RESOURCES
from hitachi_mrp.text import spacy_models as tagger
from tests.reproduction.users import User

TAGGER = f"{tagger.TAGGER}-{tagger.TAGGER_VERSION}"
NEEDS_SETUP = "error: Chainer is not installed. Run: hitachi-mrp setup\n"


@pytest.mark.parametrize("command", [[], ["reproduce", "table3"]])
def test_help_imports_no_library_but_the_command_lines_own(command):
    program = [sys.executable, "-X", "importtime", "-m", "hitachi_mrp", *command, "--help"]
    result = subprocess.run(program, cwd=PACKAGE.parent, capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "hitachi_mrp.cli.main" in modules
    slow = {"chainer", "filelock", "h5py", "matplotlib", "numpy", "pydantic", "ruamel", "snakemake", "spacy"}
    assert modules & slow <= ({"pydantic"} if command else set())  # Typer itself needs it for options
    own = {name.removeprefix("hitachi_mrp.") for name in modules if name.startswith("hitachi_mrp.")}
    choices = {
        "corpora",
        "reproduction",
        "reproduction.hitachi",
        "reproduction.hitachi.variants",
    }  # names only
    assert {name.split(".")[0] for name in own - choices} <= {"cli", "errors", "memory", "supervisor"}


def test_setup_says_why_chainer_cannot_be_installed(monkeypatch):
    failed = subprocess.CompletedProcess(
        [], 1, "", "Collecting\n  ERROR: No space left on device\nhint: see above\n"
    )
    monkeypatch.setitem(sys.modules, "chainer", None)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: failed)
    with pytest.raises(UnavailableError, match=r"^cannot install Chainer: No space left on device$"):
        CliRunner().invoke(app, ["setup"], catch_exceptions=False)


def test_setup_says_what_works_without_the_tagger(monkeypatch):
    def unavailable():
        raise UnavailableError("no network")

    monkeypatch.setattr(tagger, "tagger_folder", unavailable)
    with pytest.raises(UnavailableError, match=r"^no network\. .*--corpus demo"):
        CliRunner().invoke(app, ["setup"], catch_exceptions=False)


class Installer(User):
    """Has a new virtual environment, and a git repository of the working tree."""

    def __init__(self, home):
        super().__init__(home)
        del self.environment["PYTHONPATH"]
        self.repository, self.bin = home / "the source", home / "my venv" / "bin"
        for folder in (PACKAGE, RESOURCES):
            shutil.copytree(
                folder, self.repository / folder.name, ignore=shutil.ignore_patterns("__pycache__")
            )
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(PACKAGE.parent / name, self.repository)
        author = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
            self.shell("git", "-C", self.repository, *arguments)
        self.shell(sys.executable, "-m", "venv", self.bin.parent)
        # So that `setup` finds it in the cache. Fetching it has tests of its own.
        (home / self.environment["HITACHI_MRP_CACHE"] / "taggers" / TAGGER).mkdir(parents=True)

    def shell(self, *command, status=0):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = subprocess.run(
            command, cwd=self.home, env=environment | self.environment, capture_output=True, text=True
        )
        assert result.returncode == status, result.stderr
        return result

    def pip(self, *arguments):
        return self.shell(self.bin / "python", "-m", "pip", *arguments).stdout

    def versions(self):
        return {entry["name"]: entry["version"] for entry in json.loads(self.pip("list", "--format", "json"))}

    def hitachi_mrp(self, *arguments, status=0):
        return self.shell(self.bin / "hitachi-mrp", *arguments, status=status)

    def reproduce(self, variant, status=0):
        options = f"--corpus demo --framework dm --variant {variant}"
        return self.hitachi_mrp(*self._arguments(options), status=status)


@pytest.mark.slow
def test_a_wheel_and_a_git_url_install_and_reproduce(tmp_path):
    user = Installer(tmp_path / "a user")
    user.pip("wheel", "--no-deps", "--wheel-dir", "wheels", user.repository)
    user.pip("install", "--no-compile", *(user.home / "wheels").glob("*.whl"))
    before = user.versions()
    assert "chainer" not in before
    assert user.reproduce("sfl", status=1).stderr == NEEDS_SETUP

    assert TAGGER in user.hitachi_mrp("setup").stdout
    after = user.versions()
    assert after["chainer"] == "7.8.1"
    assert before.items() <= after.items()  # setuptools among them
    user.pip("check")
    user.reproduce("sfl")
    assert user.read("provenance.json")["commits_of_jobs"] == [None]  # not the checkout's code

    user.pip("uninstall", "--yes", "hitachi-mrp")
    user.pip("install", "--no-compile", f"git+{user.repository.as_uri()}")
    shutil.rmtree(user.repository)
    assert "Installing" not in user.hitachi_mrp("setup").stderr
    assert user.versions() == after
    user.reproduce("sfl-ensemble")
    assert list(user.read("table3.json")["rows"]) == ["sfl", "sfl-ensemble"]
