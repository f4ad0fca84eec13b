"""The interface of a framework's network, and the record by which the registry knows a framework."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from hitachi_mrp.encoder.model import Encoded
from hitachi_mrp.frameworks.codec import Codec, Scores, Targets
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.settings import CommonSettings


class Head(chainer.Chain, ABC, Generic[Targets, Scores]):
    """A framework's network on top of the shared encoder. It is built from `(settings, codec, encoder)`."""

    codec: Codec[Targets, Scores]
    takes_int8 = True
    """False if the rounding of some layer's input depends on the batch, which int8 would magnify."""

    @abstractmethod
    def losses(self, encoded: Encoded, targets: Sequence[Targets]) -> dict[str, Variable]:
        """Return each loss term, summed over the batch. A term with nothing to predict may be left out."""

    @abstractmethod
    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[Scores]:
        """Return each sentence's scores. `parsed` has the graphs in the framework that this one builds on."""


@dataclass(frozen=True)
class Framework:
    """A registry entry, which is all that training, ensembling and parsing know of a framework."""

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
    """The softmax cross-entropy, summed over the rows whose class is not -1."""
    return F.sum(F.softmax_cross_entropy(scores, scores.xp.asarray(classes, np.int32), reduce="no"))


def on_host(values: Variable | Array) -> np.ndarray:
    return chainer.backends.cuda.to_cpu(chainer.as_array(values))
