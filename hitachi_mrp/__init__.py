"""A reproduction of "Hitachi at MRP 2019" (Koreeda et al., 2019). Section numbers are that paper's."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hitachi_mrp.parsing.text_parser import TextParser


def load(
    model: str | Path, frameworks: str | Sequence[str] | None = None, gpu: int | None = None
) -> "TextParser":
    """A parser for the frameworks of a model folder, or for some of them: `load(folder).parse(sentence)`."""
    # Chainer and spaCy take seconds to import.
    from hitachi_mrp.gcn_sem.text_parser import language_of, load_text_parser
    from hitachi_mrp.parsing.text_parser import TextParser

    folder, names = Path(model).expanduser(), [frameworks] if isinstance(frameworks, str) else frameworks
    return (load_text_parser if language_of(folder) else TextParser.load)(folder, names, gpu)
