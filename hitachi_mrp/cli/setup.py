"""`hitachi-mrp setup`: the two things that `pip install` cannot bring."""

import subprocess
import sys

import typer

from hitachi_mrp.errors import UnavailableError


def setup() -> None:
    """Complete an installation with Chainer and the tagger. It is safe to repeat."""
    from importlib.util import find_spec

    from hitachi_mrp.text.spacy_models import tagger_folder

    if find_spec("chainer") is None:
        typer.echo("Installing Chainer.", err=True)
        _install_chainer()
    typer.echo("Chainer is installed.")
    typer.echo("Checking the tagger. The first time, this downloads it.", err=True)
    try:
        typer.echo(f"The tagger is in {tagger_folder()}")
    except UnavailableError as error:
        raise UnavailableError(f"{error}. Until `hitachi-mrp setup` gets it, use --corpus demo.") from None


def _install_chainer() -> None:
    """Pip builds it in an environment of its own, so this one keeps its setuptools."""
    from hitachi_mrp.files import RESOURCES

    backend = str(RESOURCES / "chainer")
    command = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check", backend]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        lines = [line.strip() for line in result.stderr.strip().splitlines()] or ["pip was killed"]
        cause = next((line for line in lines if line.startswith("ERROR: ")), lines[-1])
        raise UnavailableError(f"cannot install Chainer: {cause.removeprefix('ERROR: ')}")
