"""A reproduction of "Hitachi at MRP 2019" (Koreeda et al., 2019). Section numbers are that paper's."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hitachi_mrp.parsing.text_parser import TextParser


def load(
    model: str | Path,
    frameworks: str | Sequence[str] | None = None,
    gpu: int | None = None,
    *,
    well_formed: bool = True,
) -> "TextParser":
    """Load a parser from a model folder, as in `load(folder).parse("Owls hunt.")`.

    Args:
        model: A model folder of either paper.
        frameworks: The frameworks to parse into. The default is all that the model has.
        gpu: The number of the GPU to run on. The default is the CPU.
        well_formed: Whether decoding makes every graph valid. If false, it decodes as the paper does, and
            as the tables do. GCN-Sem's graphs are valid either way.

    Raises:
        UserError: The folder is missing or damaged, or lacks one of the frameworks.
    """
    # Chainer and spaCy take seconds to import.
    from hitachi_mrp.gcn_sem.text_parser import language_of, load_text_parser
    from hitachi_mrp.parsing.text_parser import TextParser

    folder, names = Path(model).expanduser(), [frameworks] if isinstance(frameworks, str) else frameworks
    if language_of(folder):
        return load_text_parser(folder, names, gpu)
    return TextParser.load(folder, names, gpu, well_formed)


if TYPE_CHECKING:
    __version__: str
else:

    def __getattr__(name: str) -> str:
        """`__version__` is looked up on first use, since `importlib.metadata` is slow to import."""
        if name != "__version__":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib.metadata import version

        return version("hitachi-mrp")
