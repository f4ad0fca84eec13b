"""Parse English into DM, PSD, EDS, UCCA and AMR: a reproduction of "Hitachi at MRP 2019".

Start with `load`, or with `read_graphs` for a file of graphs. Section numbers in the code are the paper's.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

__all__ = [
    "Edge",
    "Graph",
    "Node",
    "Result",
    "TextParser",
    "UserError",
    "__version__",
    "draw",
    "load",
    "read_graphs",
    "score_mrp",
    "write_mrp",
]

if TYPE_CHECKING:
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.graphs.drawing import draw
    from hitachi_mrp.graphs.formats import read_graphs
    from hitachi_mrp.graphs.graph import Edge, Graph, Node
    from hitachi_mrp.graphs.mrp import write_mrp
    from hitachi_mrp.parsing.text_parser import Result, TextParser
    from hitachi_mrp.scoring.mrp import score_mrp

    __version__: str
else:
    _MODULES = {
        "UserError": "errors",
        "draw": "graphs.drawing",
        "read_graphs": "graphs.formats",
        **dict.fromkeys(["Edge", "Graph", "Node"], "graphs.graph"),
        "write_mrp": "graphs.mrp",
        **dict.fromkeys(["Result", "TextParser"], "parsing.text_parser"),
        "score_mrp": "scoring.mrp",
    }

    def __getattr__(name: str) -> object:
        """A name's module is imported on its first use, since some take seconds."""
        if name == "__version__":
            return import_module("importlib.metadata").version("hitachi-mrp")
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def load(
    model: str | Path | None = None,
    frameworks: str | Sequence[str] | None = None,
    gpu: int | None = None,
    *,
    well_formed: bool = True,
) -> "TextParser":
    """Load a parser, as in `load().parse("Owls hunt.")`.

    Args:
        model: A model folder of either paper. The default is the shipped parser, whose first use downloads
            RoBERTa and a tagger (about 540 MB).
        frameworks: The frameworks to parse into. The default is all that the model has.
        gpu: The number of the GPU to run on. The default is the CPU.
        well_formed: Whether decoding makes every graph valid. If false, it decodes as the paper does, and
            as the tables do. GCN-Sem's graphs are valid either way.

    Raises:
        UserError: The folder is missing or damaged, or lacks one of the frameworks. Or a download failed.
    """
    # Chainer and spaCy take seconds to import.
    from hitachi_mrp.gcn_sem.text_parser import language_of, load_text_parser
    from hitachi_mrp.parsing.model_folder import folder_of
    from hitachi_mrp.parsing.text_parser import TextParser

    folder, names = folder_of(model), [frameworks] if isinstance(frameworks, str) else frameworks
    if language_of(folder):
        return load_text_parser(folder, names, gpu)
    return TextParser.load(folder, names, gpu, well_formed)
