"""Opens the run and results folders of release 0.1.0.

That release scored UCCA by the exact search, charged PSD only for the frames that it predicted, and meant
other data by `open`.
"""

import json
from collections.abc import Mapping
from typing import Any

from hitachi_mrp.digests import digest_of
from hitachi_mrp.reproduction.hitachi.steps import Step, describe


def is_of_step(record: Mapping[str, Any], step: Step) -> bool:
    """Whether a job's record, of any release, has this step. Some had the training method in its digest."""
    fields = json.loads(describe(step))
    forms = fields, fields | {"method": record.get("method")}
    return record.get("step_digest") in [digest_of([json.dumps(form, sort_keys=True)]) for form in forms]
