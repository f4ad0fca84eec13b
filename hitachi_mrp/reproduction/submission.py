"""Predictions for the task's `input.mrp`, as the organisers asked for them."""

import json
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path

from hitachi_mrp.files import read_text, write_text
from hitachi_mrp.reproduction.hitachi.experiment import ROWS
from hitachi_mrp.reproduction.workflow import layout


def write_submissions(folder: Path, complete: Collection[str]) -> None:
    """One for each variant that has all five frameworks. It is its predictions, with today's date."""
    today = datetime.now(UTC).date().isoformat()
    for variant in ROWS:
        path = folder / layout.submission(variant)
        if variant in complete:
            lines = filter(None, read_text(folder / layout.predictions(variant)).split("\n"))
            graphs = (json.loads(line) | {"time": today} for line in lines)
            write_text(path, "".join(json.dumps(graph, ensure_ascii=False) + "\n" for graph in graphs))
        else:
            path.unlink(missing_ok=True)
