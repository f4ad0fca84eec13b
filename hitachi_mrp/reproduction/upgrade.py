"""Opens the run and results folders of release 0.1.0.

That release scored UCCA by the exact search, charged PSD only for the frames that it predicted, and meant
other data by `open`.
"""

import json
from collections.abc import Mapping
from typing import Any

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.digests import digest_of
from hitachi_mrp.reproduction.hitachi.steps import Step, describe
from hitachi_mrp.reproduction.notes import PUBLISHED_ON_LPPS
from hitachi_mrp.reproduction.official_scoring import CHARGED_FRAMES

_EARLIER_OPEN = (
    "the earlier open corpus: Redwoods without the WSJ, UCCA Wiki and EWT, three open AMR corpora and "
    "the organisers' sample"
)
_RENEWED_NOTES = {  # by how the old note begins
    "LPPS has no PSD frames": [CHARGED_FRAMES],
    "Published on LPPS is": [PUBLISHED_ON_LPPS],
    "The published numbers under each row are on another test set": [],
}


def training_data_of(corpus: str) -> str:
    """For a table that does not state its own."""
    return _EARLIER_OPEN if corpus == "open" else CORPORA[corpus].training_data


def renewed_notes(notes: list[str], training_data: str) -> list[str]:
    """Those of a table whose predictions have been scored again, as the published systems were."""
    renewed = [
        f"Release 0.1.0 trained these networks, on {training_data}. They have been scored again since."
    ]
    for note in notes:
        renewed += next((new for start, new in _RENEWED_NOTES.items() if note.startswith(start)), [note])
    return renewed


def is_of_step(record: Mapping[str, Any], step: Step) -> bool:
    """Whether a job's record, of any release, has this step. Some had the training method in its digest."""
    fields = json.loads(describe(step))
    forms = fields, fields | {"method": record.get("method")}
    return record.get("step_digest") in [digest_of([json.dumps(form, sort_keys=True)]) for form in forms]
