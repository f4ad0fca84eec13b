"""Loading Graphviz."""

import functools
import os
import sys
import tempfile
from typing import TYPE_CHECKING

from hitachi_mrp.errors import UnavailableError

if TYPE_CHECKING:
    from pygraphviz import AGraph

STDERR = 2


@functools.cache
def load_graphviz() -> type["AGraph"]:
    try:
        from pygraphviz import AGraph
    except ImportError as error:
        raise UnavailableError(f"drawing needs pygraphviz: pip install 'pygraphviz>=2' ({error})") from None
    _load_fonts(AGraph(string="graph { a }"))
    return AGraph


def _load_fonts(trial: "AGraph") -> None:
    """The bundled Fontconfig warns, once and from C, about each newer setting in the system's files."""
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        original = os.dup(STDERR)
        os.dup2(messages.fileno(), STDERR)
        try:
            trial.layout("dot")
        finally:
            os.dup2(original, STDERR)
            os.close(original)
        messages.seek(0)
        sys.stderr.writelines(line for line in messages if not line.startswith("Fontconfig warning"))
