"""What the entry point does for every command."""

import subprocess
import sys
from importlib.metadata import version

from typer.testing import CliRunner

import hitachi_mrp
from hitachi_mrp.cli.main import app
from hitachi_mrp.errors import escaped


def test_the_version_is_the_installed_one():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.stdout) == (0, f"hitachi-mrp {version('hitachi-mrp')}\n")
    assert hitachi_mrp.__version__ == version("hitachi-mrp") and not hasattr(hitachi_mrp, "version")


def test_an_error_shows_control_characters_escaped(tmp_path):
    command = [sys.executable, "-m", "hitachi_mrp", "convert", tmp_path / "\x1b[31m.mrp", "--to", "mrp"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1 and "\\x1b[31m.mrp" in result.stderr and "\x1b" not in result.stderr


def test_escaping_keeps_lines_and_letters_of_any_script():
    assert escaped("Сова\t雪\nb\r\x9b\u202e") == "Сова\t雪\nb\\r\\x9b\\u202e"
