"""What the frameworks' pre- and post-processing have in common. None of it needs Chainer."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict

from hitachi_mrp.corpora.corpus import Corpus, Valency
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example

Targets = TypeVar("Targets")


class UnusableGraphError(Exception):
    """A gold graph that cannot be turned into training targets. The message is the reason, by kind."""


@dataclass(frozen=True)
class Lexicons:
    """Knowledge from outside the training graphs."""

    semi: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The SEM-I: each predicate with its frames, as in `"_join_v_1": ["v:e-i-p"]`."""
    valency: Valency = field(default_factory=dict)

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        return cls(corpus.semi, corpus.valency)


class Codec(BaseModel, Generic[Targets]):
    """Turns gold graphs into a network's targets, and its predictions into graphs.

    Its fields are all that it learned from the training graphs, and are saved with the model as JSON.
    """

    model_config = ConfigDict(extra="forbid")

    @classmethod
    @abstractmethod
    def fit(cls, examples: Sequence[Example], lexicons: Lexicons) -> Self:
        """Learn from training examples, all of which have a graph in this framework."""

    @classmethod
    def fit_for(cls, settings: CommonSettings, examples: Sequence[Example], lexicons: Lexicons) -> Self:
        """As `fit`, with any departure from the paper that the settings switch on."""
        return cls.fit(examples, lexicons)

    @abstractmethod
    def encode(self, example: Example) -> Targets:
        """The training targets of an example, or `UnusableGraphError`."""

    @abstractmethod
    def round_trip(self, example: Example) -> Graph:
        """The graph that results if the network predicts exactly `encode(example)`."""
