"""A corpus that is ready to train on, and the terms of its data. docs/corpora.md names the authors."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from hitachi_mrp.text.sentence import Example

Valency = dict[str, dict[str, list[str]]]
"""By verb and then by frame, the functors that the frame requires."""


@dataclass
class Corpus:
    train: list[Example]
    stopping: list[Example]  # the early-stopping set, Appendix A's validation set (i)
    tuning: list[Example]  # the tuning set, its validation set (ii)
    test: list[Example]
    semi: dict[str, list[str]] = field(default_factory=dict)
    own_tests: dict[str, list[Example]] = field(default_factory=dict)  # each source's own test split
    report: dict[str, Any] = field(default_factory=dict)  # facts of the build, as JSON
    valency: Valency = field(default_factory=dict)  # from CzEngVallex
    # Test sentences with an empty graph in each framework that is asked for and has no gold graph.
    unscored: list[Example] = field(default_factory=list)
    # Training data of a kind that the paper did not have. Only a run with the switch `extra_data` reads it.
    extra: list[Example] = field(default_factory=list)
    evaluation_set: list[str] = field(default_factory=list)  # the own tests that rebuild the task's

    @property
    def parts(self) -> dict[str, list[Example]]:
        return {"train": self.train, "stopping": self.stopping, "tuning": self.tuning, "test": self.test}


SUPPLIED = "supplied by the user, whose terms apply"
_REDWOODS = "github.com/delph-in/erg is MIT; rights in the treebanked text are not stated"
_TERMS = {  # by a pattern of the treebank's name; the first match counts
    "demo": "MIT, as part of this package",
    "sample": "github.com/cfmrp/mtool is LGPL-3.0; no data licence is stated",
    "mrp2019": "licensed by the LDC for the MRP 2019 task",
    "wsj": _REDWOODS,
    "redwoods-added-*": SUPPLIED,
    "redwoods-*": _REDWOODS,
    "ucca-ewt": "CC BY-SA 3.0; its raw text is CC BY-SA 4.0",
    "ucca-wiki": "CC BY-SA 3.0",
    "english-wiki": "CC BY-SA 3.0",
    "*-20k": "CC BY-SA 3.0",
    "amr-wiser": "Apache-2.0",
    "amr-qald-9": "Apache-2.0",
    "amr-little-prince": "no licence is stated",
    "amr-silver": "no licence is stated",
}


def training_terms(report: Mapping[str, Any]) -> dict[str, str]:
    """The terms of each treebank that gives a corpus training or validation data, from its report."""
    names = [report["treebank"]] if "treebank" in report else []
    for name, facts in report.get("sources", {}).items():
        sizes = facts.get("used", facts)  # the SemEval corpora also report the published sizes
        if any(sizes.get(part) for part in ("train", "extra", "stopping", "tuning")):
            names.append(name)
    return {
        name: next((terms for pattern, terms in _TERMS.items() if fnmatchcase(name, pattern)), "unknown")
        for name in names
    }
