"""Runs `score` and `compare` on files that a test writes."""

import json

import typer
from typer.testing import CliRunner

from hitachi_mrp.cli.compare import compare
from hitachi_mrp.cli.score import score
from hitachi_mrp.graphs.mrp import encode

_APP = typer.Typer()
_APP.command()(score)
_APP.command()(compare)


def run(folder, command, files, *options, input=None):
    """`files` has the content by name: a text, or graphs to write as MRP. The name `-` is not written."""
    for name, content in files.items():
        if name != "-":
            text = content if isinstance(content, str) else "".join(f"{encode(each)}\n" for each in content)
            (folder / name).write_text(text, encoding="utf-8")
    paths = [name if name == "-" else str(folder / name) for name in files]
    return CliRunner().invoke(_APP, [command, *paths, *options], input=input, catch_exceptions=False)


def scored(folder, files, *options):
    """The JSON of `score`, and its warnings."""
    result = run(folder, "score", files, "--json", *options)
    return json.loads(result.stdout), result.stderr
