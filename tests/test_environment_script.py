"""Which Python the scripts of `reproduce/` build their environment with."""

import shutil
import subprocess
import tomllib

import pytest

from hitachi_mrp.files import PACKAGE, write_text

SCRIPT = PACKAGE.parent / "reproduce" / "environment.sh"


def run(home, command, installed, **variables):
    """`installed` has the version of each stand-in for Python, by its path in the home folder."""
    (home / "bin").mkdir()
    (home / "bin" / "dirname").symlink_to(shutil.which("dirname"))
    for name, version in installed.items():
        write_text(home / name, f"#!/bin/sh\necho {version}\n")
        (home / name).chmod(0o755)
    environment = {"HOME": str(home), "PATH": str(home / "bin"), **variables}
    arguments = [shutil.which("bash"), "-c", f'source "$0"; {command}', SCRIPT]
    return subprocess.run(arguments, env=environment, capture_output=True, text=True)


def test_the_range_is_the_packages(tmp_path):
    minors = [int(each[2:]) for each in run(tmp_path, 'echo "${pythons[@]}"', {}).stdout.split()]
    declared = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text())["project"]["requires-python"]
    assert declared == f">=3.{minors[0]},<3.{minors[0] + len(minors)}"


@pytest.mark.parametrize(
    ("installed", "expected"),
    [
        ({"bin/python3": "3.13", "bin/python3.11": "3.11"}, "python3"),
        ({"bin/python3": "3.14", "bin/python3.12": "3.12"}, "python3.12"),
        ({"bin/python3": "3.10", ".pyenv/versions/3.13.1/bin/python3": "3.13"}, "3.13.1/bin/python3"),
    ],
)
def test_a_supported_python_is_picked(tmp_path, installed, expected):
    assert run(tmp_path, "find_python", installed).stdout.endswith(f"{expected}\n")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [({}, "Install Python 3.13"), ({"PYTHON": "python3"}, "not Python 3.11 to 3.13")],
)
def test_without_one_the_script_says_which_to_install(tmp_path, variables, expected):
    result = run(tmp_path, "find_python", {"bin/python3": "3.14"}, **variables)
    assert (result.returncode, result.stdout) == (1, "")
    assert expected in result.stderr
