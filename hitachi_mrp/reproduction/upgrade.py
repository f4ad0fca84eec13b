"""Opens the run and results folders of release 0.1.0.

That release scored UCCA by the exact search, charged PSD only for the frames that it predicted, and meant
other data by `open`.
"""

import shutil
from pathlib import Path

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.files import link_or_copy, replacing
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.official_scoring import CHARGED_FRAMES

_EARLIER_OPEN = (
    "release 0.1.0's open corpus: Redwoods without the WSJ, UCCA Wiki and EWT, three open AMR corpora and "
    "the organisers' sample"
)
_OUTDATED_NOTES = {
    "LPPS has no PSD frames, so each predicted frame counts as an error. The baseline predicts none.": [
        CHARGED_FRAMES
    ],
}
_OF_THE_OLD_LAYOUT = "The published numbers under each row are on another test set"


def training_data_of(corpus: str) -> str:
    """For a table that does not state its own."""
    return _EARLIER_OPEN if corpus == "open" else CORPORA[corpus].training_data


def renewed_notes(notes: list[str]) -> list[str]:
    """Those of a table whose predictions have been scored again, as the published systems were."""
    kept = (note for note in notes if not note.startswith(_OF_THE_OLD_LAYOUT))
    return [new for note in kept for new in _OUTDATED_NOTES.get(note, [note])]


def keep_copy(folder: Path) -> Path:
    """Copy a run folder beside itself, before its networks are trained again."""
    folder = folder.resolve()
    copy = folder.with_name(f"{folder.name}-0.1.0")
    if not copy.exists():
        with replacing(copy) as draft:
            ignored = shutil.ignore_patterns(".snakemake", "lock", ".lock", layout.WORKFLOW_LOG.name)
            shutil.copytree(folder, draft, ignore=ignored, copy_function=link_or_copy)
    return copy
