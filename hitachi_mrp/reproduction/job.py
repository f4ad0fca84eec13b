"""The program that Snakemake starts for each job, inside the run folder: `python -m ... NAME STEP`."""

import sys
import time
from datetime import UTC, datetime

from pydantic import TypeAdapter

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_json, write_text
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.machine import commit, peak_megabytes
from hitachi_mrp.reproduction.steps import Step


def run(name: str, step: Step) -> None:
    started, source = time.monotonic(), commit()
    write_text(layout.progress(name), "0")
    step.run(lambda share: write_text(layout.progress(name), str(share)))
    record = {
        "commit": source,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
        "peak_megabytes": peak_megabytes(),
    }
    write_json(layout.record(name), record)


if __name__ == "__main__":
    try:
        run(sys.argv[1], TypeAdapter(Step).validate_json(sys.argv[2]))
    except (UserError, OSError) as error:
        sys.exit(str(error))
