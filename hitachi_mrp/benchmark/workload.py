"""The sentences, sizes and network that every contender is timed on."""

import random
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.sdp.codec import DmCodec
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.settings import FeatureSources, Precision
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.network import Network

DM_LABELS = 60  # about as many as the full corpus has; the label biaffine's cost grows with them
_LENGTH_QUANTILES = (1 / 6, 1 / 2, 5 / 6)
_DISTINCT_IN_BATCH = 8


@dataclass(frozen=True)
class Workload:
    corpus: Corpus
    recipe: Recipe
    bert: str = "google-bert/bert-base-uncased"
    batch_size: int = 64
    rounds: int = 3
    gpu: int | None = None
    model: Path | None = None  # the one that is timed on raw text, in place of the shipped parser

    @property
    def torch_device(self) -> str:
        return "cpu" if self.gpu is None else f"cuda:{self.gpu}"

    @property
    def batches_by_length(self) -> list[list[Example]]:
        """A short, a middling and a long batch. Each repeats a few sentences of nearly one length, as
        bucketing a large corpus would, so that the contenders that pad lose next to nothing by it."""
        examples = sorted(self._examples, key=lambda example: len(example.sentence.tokens))
        starts = [
            max(round(share * len(examples)) - _DISTINCT_IN_BATCH // 2, 0) for share in _LENGTH_QUANTILES
        ]
        return [
            list(islice(cycle(examples[start:][:_DISTINCT_IN_BATCH]), self.batch_size)) for start in starts
        ]

    @property
    def shuffled_batches(self) -> list[list[Example]]:
        """One batch of mixed lengths, as the paper's training draws them (section 8)."""
        return [random.Random(0).sample(self._examples, self.batch_size)]

    @property
    def _examples(self) -> list[Example]:
        return [example for example in self.corpus.train if example.graphs.keys() >= set(FRAMEWORKS)]

    def settings(self, framework: str) -> Settings:
        return self.recipe.untuned(REGISTRY[framework].task, framework)

    def network(self, framework: str, precision: Precision = "mixed") -> Network:
        """An untrained network with word vectors. It lacks ELMo and BERT, which training has cached."""
        np.random.seed(0)
        pretrained = Pretrained(FeatureSources(glove=self.recipe.features.glove, precision=precision))
        settings, lexicons = self.settings(framework), Lexicons(self.corpus.semi)
        network = Network.untrained(settings, [framework], self.corpus.train, lexicons, pretrained)
        if framework != "dm":
            return network
        codec = network.heads["dm"].codec
        assert isinstance(codec, DmCodec)
        codec.edge_labels += [f"unused{n}" for n in range(len(codec.edge_labels), DM_LABELS)]
        return Network(settings, network.vocabularies, {"dm": codec}, pretrained, network.recogniser)
