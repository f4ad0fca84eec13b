"""The program that Snakemake starts for each job, inside the run folder: `python -m ... NAME STEP`."""

import resource
import sys
import time
from datetime import UTC, datetime

from pydantic import TypeAdapter

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_json, write_text
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.provenance import commit
from hitachi_mrp.reproduction.steps import Step


def run(name: str, step: Step) -> None:
    started, source = time.monotonic(), commit()
    write_text(layout.progress(name), "0")
    step.run(lambda share: write_text(layout.progress(name), str(share)))
    kilobyte = 1024 if sys.platform == "darwin" else 1
    record = {
        "commit": source,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
        "peak_megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // kilobyte // 1024,
    }
    write_json(layout.record(name), record)


if __name__ == "__main__":
    try:
        run(sys.argv[1], TypeAdapter(Step).validate_json(sys.argv[2]))
    except (UserError, OSError) as error:
        sys.exit(str(error))
