"""The interface between a framework's network and training, ensembling and parsing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hitachi_mrp.encoder.model import Encoded
from hitachi_mrp.frameworks.codec import Codec
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Sentence


class Head(chainer.Chain, ABC):
    """A network on top of the shared encoder. It is built from `(settings, codec, encoder)`."""

    codec: Any
    takes_int8 = True
    """Not if some layer's input depends on the batch by its rounding, which int8 would magnify."""

    @staticmethod
    def embedded_labels(codec: Any) -> Mapping[str, int]:
        """The node labels, with counts, that the encoder's lemma vocabulary must cover for this head."""
        return {}

    @abstractmethod
    def losses(self, encoded: Encoded, targets: Sequence[Any]) -> dict[str, Variable]:
        """Each loss term, summed over the batch. A term with nothing to predict may be left out."""

    def learns_from(self, targets: Any) -> bool:
        """Whether a sentence with these targets has anything to predict."""
        return True

    @abstractmethod
    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[Any]:
        """Scores for each sentence. `parsed` has its graphs in the framework that this one builds on."""

    def decode(self, sentence: Sentence, members: Sequence[Any], well_formed: bool = False) -> Graph:
        """The graph that the members of an ensemble, often just one, predict together.

        A head whose decoding in the paper can give an ill-formed graph repairs it if `well_formed`.
        """
        return self.codec.decode(sentence, self.combined(members))

    def combined(self, members: Sequence[Any]) -> Any:
        return members[0] if len(members) == 1 else self.codec.combine(members)


@dataclass(frozen=True)
class Framework:
    """All that training, ensembling and parsing know of a framework."""

    name: str  # as in the `framework` field of its graphs
    title: str
    settings: type[CommonSettings]
    codec: type[Codec]
    head: Callable[..., Head]  # called with the settings, the codec and the encoder
    stopping_metric: Callable[[Iterable[Graph], Iterable[Graph]], Counts] | None = None  # else the loss (A.1)
    ensembles: bool = False  # whether its codec can combine several networks' scores (A.3)
    multitask: bool = False  # whether equation 25 has its losses
    builds_on: str | None = None  # the framework whose predicted graphs it starts from (section 5)

    @property
    def task(self) -> str:
        """Frameworks with the same task are trained together (section 4.3)."""
        return self.settings.model_fields["task"].default


def cross_entropy(scores: Variable, classes: np.ndarray) -> Variable:
    """Summed over the rows, leaving out those whose class is -1."""
    return F.sum(F.softmax_cross_entropy(scores, scores.xp.asarray(classes, np.int32), reduce="no"))


def on_host(values: Variable | Array) -> np.ndarray:
    return chainer.backends.cuda.to_cpu(chainer.as_array(values))
