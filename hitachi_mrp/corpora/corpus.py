"""A corpus, ready to train on."""

from dataclasses import dataclass, field
from typing import Any

from hitachi_mrp.text.sentence import Example

Valency = dict[str, dict[str, list[str]]]
"""By verb and then by frame, the functors that the frame requires."""


@dataclass
class Corpus:
    train: list[Example]
    stopping: list[Example]  # validation set (i)
    tuning: list[Example]  # validation set (ii)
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
