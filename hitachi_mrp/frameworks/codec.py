"""The interface of a framework's pre- and post-processing. No codec needs Chainer."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from hitachi_mrp.corpora.corpus import Corpus, Valency
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence

Targets = TypeVar("Targets")
"""What a network learns for one sentence."""
Scores = TypeVar("Scores")
"""What a network predicts for one sentence."""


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


class Codec(BaseModel, Generic[Targets, Scores]):
    """Turns gold graphs into a network's targets, and the network's scores into graphs.

    Its fields are all that it learned from the training graphs, and are saved with the model as JSON. A field
    that is declared with `from_settings` is not saved, but follows the setting of its name.
    """

    model_config = ConfigDict(extra="forbid")

    @classmethod
    @abstractmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        """Learn from examples that all have a graph in this framework. No settings mean the defaults."""

    @abstractmethod
    def encode(self, example: Example) -> Targets:
        """Return the training targets of an example, or raise `UnusableGraphError`."""

    @abstractmethod
    def decode(self, sentence: Sentence, scores: Scores) -> Graph:
        """Return the graph that the scores predict."""

    @abstractmethod
    def round_trip(self, example: Example) -> Graph:
        """Return the graph that results if the network predicts exactly `encode(example)`."""

    def decode_well_formed(self, sentence: Sentence, scores: Scores) -> Graph:
        """Decode with repairs that make the graph valid. Override it if `decode` can give an invalid one."""
        return self.decode(sentence, scores)

    def combine(self, members: Sequence[Scores]) -> Scores:
        """Appendix A.3: merge the scores of an ensemble's networks. Only some frameworks can."""
        raise NotImplementedError

    def learns_from(self, targets: Targets) -> bool:
        """Whether a sentence with these targets has anything to predict."""
        return True

    def embedded_labels(self) -> Mapping[str, int]:
        """The node labels, with their counts, that the encoder's lemma vocabulary must cover."""
        return {}

    def decoding_as(self, settings: CommonSettings) -> Self:
        """A copy whose `from_settings` fields have the values of these settings."""
        names = {name for name, field in type(self).model_fields.items() if field.exclude}
        return self.model_copy(update=settings.model_dump(include=names))


def from_settings(default: bool) -> bool:
    """Declare a codec's field for a switch that its decoding reads."""
    return Field(default=default, exclude=True)


def word_indices(sentence: Sentence) -> list[int]:
    """The indices of the tokens that are more than punctuation."""
    spellings = (sentence.text[token.start : token.end] for token in sentence.tokens)
    return [index for index, spelling in enumerate(spellings) if any(map(str.isalnum, spelling))]
