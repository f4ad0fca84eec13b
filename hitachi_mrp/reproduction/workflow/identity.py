"""What a job's result depends on: its step, its code, and the results that it reads."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Self, get_args

from pydantic import BaseModel

from hitachi_mrp.code_digests import Code, changed_files, code_of_class, digest_of_code
from hitachi_mrp.digests import digest_of
from hitachi_mrp.registry import folders_of, frameworks_of
from hitachi_mrp.reproduction.gcn_sem.steps import ParseSets
from hitachi_mrp.reproduction.hitachi.ablations.scoring import ScoreArm
from hitachi_mrp.reproduction.hitachi.cells import FillCell
from hitachi_mrp.reproduction.hitachi.steps import Step, Train, describe

OTHER_INPUTS = "what it reads is made again"


class Identity(BaseModel):
    """The part of a job's record that says what it was made from. Older releases have only `step_digest`."""

    step_digest: str = ""
    step: dict[str, Any] = {}
    code: str = ""
    code_files: Code = {}
    needs: dict[str, str | None] = {}  # each one's `result`, or None while that is not known

    @classmethod
    def of(cls, step: Step, needs: Mapping[str, str | None]) -> Self:
        description, files = describe(step), code_of_step(step)
        return cls(
            step_digest=digest_of([description]),
            step=json.loads(description),
            code=digest_of_code(files),
            code_files=files,
            needs=dict(needs),
        )

    @property
    def digest(self) -> str:
        return digest_of([self.step_digest, self.code, sorted(self.needs.items())])

    def difference_from(self, earlier: "Identity") -> str | None:
        """Why a result with the `earlier` identity does not serve for this one. None if it does."""
        if not earlier.code:
            return "an earlier release made it"
        if earlier.step_digest != self.step_digest:
            return f"a setting changed ({', '.join(list(_changed_keys(earlier.step, self.step))[:3])})"
        if earlier.code != self.code:
            return f"the code changed ({changed_files(earlier.code_files, self.code_files)})"
        return None if earlier.needs == self.needs else OTHER_INPUTS


def code_of_step(step: Step) -> Code:
    match step:
        case Train():
            return code_of_class(Train, folders_of(frameworks_of(step.settings.task)))
        case FillCell() | ScoreArm():
            return code_of_class(type(step), folders_of([step.framework]))
        case ParseSets():
            return code_of_class(ParseSets, folders_of(["ucca"]))
    return code_of_class(type(step))


def code_of_all_steps() -> Code:
    """All that any result depends on."""
    kinds = get_args(get_args(Step)[0])
    return dict(sorted(item for kind in kinds for item in code_of_class(kind).items()))


def _changed_keys(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    for key in sorted(before.keys() | after.keys()):
        old, new = before.get(key), after.get(key)
        if old != new:
            has_settings = key in ("settings", "features", "sources", "decoding")
            yield from _changed_keys(old or {}, new or {}) if has_settings else [key]
