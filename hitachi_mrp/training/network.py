"""Section 2: the shared encoder with a head for each framework that it is trained on."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.encoder.vocabulary import Vocabularies
from hitachi_mrp.errors import UserError
from hitachi_mrp.frameworks.amr.recogniser import aligned_labels, predicted_labels
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.head import Head
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.improved.phrases import PhraseRecogniser
from hitachi_mrp.improved.projection import SAMPLE, StandardisedProjection
from hitachi_mrp.nn import onednn
from hitachi_mrp.nn.backend import Variable, chainer
from hitachi_mrp.nn.layers import Mlp, predicting
from hitachi_mrp.nn.products import (
    Int8Weights,
    Multiplier,
    suits_bfloat16,
    suits_tf32,
    using_multiplier,
)
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.settings import Term
from hitachi_mrp.text.sentence import Example, Sentence

LEAST_INT8_ENCODER = 256  # in narrower layers, quantising the inputs costs what the product saves

TrainingArithmetic = Literal["float32", "bfloat16", "tf32"]


@dataclass(frozen=True)
class Instance:
    """A sentence with its training targets, by framework."""

    sentence: Sentence
    entities: Sequence[str]
    targets: dict[str, object]


class Network(chainer.Chain):
    def __init__(
        self,
        settings: Settings,
        vocabularies: Vocabularies,
        codecs: Mapping[str, Codec],
        pretrained: Pretrained,
        recogniser: PhraseRecogniser | None = None,
    ) -> None:
        """The `recogniser` maps the tagger's entities to the labels that the encoder reads."""
        super().__init__()
        self.recogniser = recogniser
        self.settings, self.vocabularies, self.pretrained = settings, vocabularies, pretrained
        with self.init_scope():
            bert_layer = StandardisedProjection if settings.standardised_bert else Mlp
            self.encoder = Encoder(settings, vocabularies, pretrained, bert_layer)
        self.heads: dict[str, Head] = {}
        self._int8: Int8Weights | None = None
        self._remembered: list[Encoded] | None = None
        for name, codec in codecs.items():
            self.add_head(name, codec)

    @classmethod
    def untrained(
        cls,
        settings: Settings,
        frameworks: Sequence[str],
        examples: Sequence[Example],
        lexicons: Lexicons,
        pretrained: Pretrained,
    ) -> Self:
        """A network with random weights, and the vocabularies and codecs that the training examples give.

        The examples' AMR graphs give the entity labels, whichever frameworks it is for.
        """
        codecs = {name: fit_codec(name, examples, lexicons, settings) for name in frameworks}
        labels: Counter[str] = Counter()
        for codec in codecs.values():
            labels.update(codec.embedded_labels())
        recogniser = PhraseRecogniser.for_entity_feature(examples, settings)
        used = [example for example in examples if example.graphs.keys() & codecs.keys()]
        vocabularies = Vocabularies.fit(
            [example.sentence for example in used],
            settings.min_count,
            labels,
            [label for example in used for label in _entity_labels(recogniser, example, codecs)],
            glove_tries_lower_case=bool(pretrained.glove and pretrained.glove.is_stand_in),
        )
        network = cls(settings, vocabularies, codecs, pretrained, recogniser)
        if settings.standardised_bert and "bert" in pretrained.extractors:
            sample = [example.sentence for example in used[:: 1 + len(used) // SAMPLE]]
            network.encoder.features.bert.measure(pretrained.contextual("bert", sample))
        return network

    def add_head(self, name: str, codec: Codec) -> None:
        self.heads[name] = REGISTRY[name].head(self.settings, codec.decoding_as(self.settings), self.encoder)
        self.add_link(name, self.heads[name])

    @property
    def training_arithmetic(self) -> TrainingArithmetic:
        """The arithmetic of the large products, on this processor and device."""
        if self.pretrained.sources.precision == "mixed":
            if any(suits_bfloat16(parameter.array) for parameter in self.params()):
                return "bfloat16"
            if any(suits_tf32(parameter.array) for parameter in self.params()):
                return "tf32"
        return "float32"

    def freeze(self) -> None:
        """Promise that the weights will not change, which lets a wide network predict in int8."""
        is_exact = (extractor.is_batch_invariant for extractor in self.pretrained.extractors.values())
        is_wide = self.settings.encoder_size >= LEAST_INT8_ENCODER and self.xp is np
        if self.pretrained.sources.precision == "mixed" and is_wide and all(is_exact) and onednn.has_int8():
            self._int8 = Int8Weights()

    def instances(self, examples: Sequence[Example]) -> tuple[list[Instance], Counter[str]]:
        """The examples that can be learned from, and how many graphs were discarded for each reason."""
        instances, discarded = [], Counter[str]()
        for example in examples:
            targets = {}
            for name, head in self.heads.items():
                if name in example.graphs:
                    try:
                        targets[name] = head.codec.encode(example)
                    except UnusableGraphError as reason:
                        discarded[f"{name}: {reason}"] += 1
            if any(self.heads[name].codec.learns_from(each) for name, each in targets.items()):
                entities = _entity_labels(self.recogniser, example, self.heads)
                instances.append(Instance(example.sentence, entities, targets))
        return instances, discarded

    def forward(self, batch: Sequence[Instance]) -> dict[Term, Variable]:
        """Each loss term, summed over the sentences that have a graph in its framework."""
        encoded = self.encoder([each.sentence for each in batch], [each.entities for each in batch])
        sums: dict[Term, Variable] = {}
        for name, head in self.heads.items():
            if chosen := [index for index, instance in enumerate(batch) if name in instance.targets]:
                losses = head.losses(encoded.select(chosen), [batch[index].targets[name] for index in chosen])
                sums |= {(name, term): loss for term, loss in losses.items()}
        return sums

    def predict(
        self, name: str, sentences: Sequence[Sentence], parsed: Mapping[str, Sequence[Graph]]
    ) -> list[object]:
        head, encoded = self.heads[name], self._encoded(sentences)
        with predicting(), using_multiplier(self._int8 if self._int8 and head.takes_int8 else Multiplier):
            return head.predict(encoded, parsed)

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Inside it, several heads that read the same sentences cost one pass of the encoder."""
        self._remembered = [] if len(self.heads) > 1 else None
        try:
            yield
        finally:
            self._remembered = None

    def _encoded(self, sentences: Sequence[Sentence]) -> Encoded:
        for encoded in self._remembered or ():
            if encoded.sentences == sentences:
                return encoded
        entities = [predicted_labels(self.recogniser, sentence) for sentence in sentences]
        with predicting(), using_multiplier(self._int8 or Multiplier):
            encoded = self.encoder(sentences, entities)
        if self._remembered is not None:
            self._remembered.append(encoded)
        return encoded


def _entity_labels(
    recogniser: PhraseRecogniser | None, example: Example, trained: Collection[str]
) -> list[str]:
    if recogniser and "amr" in trained and "amr" in example.graphs:
        return aligned_labels(example)
    return predicted_labels(recogniser, example.sentence)


def fit_codec(
    name: str, examples: Sequence[Example], lexicons: Lexicons, settings: Settings | None = None
) -> Codec:
    """Fit a framework's codec to the examples that have its graphs. Without settings, it is the paper's."""
    relevant = [example for example in examples if name in example.graphs]
    if not relevant:
        raise UserError(f"the training data has no {name} graph")
    return REGISTRY[name].codec.fit(relevant, lexicons, settings)
