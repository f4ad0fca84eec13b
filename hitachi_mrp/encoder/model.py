"""Section 3: the encoder that all frameworks share.

Seven features of each token are dropped in groups and concatenated (section 3.1, equations 1 and 2).
A stacked biLSTM reads them (section 3.2, equations 3 to 5).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from operator import attrgetter

import numpy as np

from hitachi_mrp.encoder.pretrained import Pretrained, surfaces
from hitachi_mrp.encoder.vocabulary import ROOT, Vocabularies
from hitachi_mrp.errors import UserError
from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.nn.layers import Embedding, Mlp, dropout
from hitachi_mrp.nn.lstm import Lstm, LstmState
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Sentence, Token

TAGS = "upos", "xpos"

Entities = Sequence[Sequence[str]]
"""The entity label of each token of each sentence, in place of the tagger's tag."""
Layer = Callable[[int, int], chainer.Link]
"""Makes a layer, given the sizes of its input and its output."""


@dataclass
class Encoded:
    """A batch of sentences. Position 0 of each is <ROOT>, and position i + 1 is token i."""

    sentences: Sequence[Sentence]
    packing: Packing
    states: Variable
    final: LstmState
    features: "TokenFeatures"

    def select(self, chosen: Sequence[int]) -> "Encoded":
        """The encoding of some of the sentences. `chosen` must be in rising order."""
        if len(chosen) == len(self.sentences):
            return self
        indices = np.array(chosen)
        return Encoded(
            [self.sentences[index] for index in chosen],
            Packing(self.packing.lengths[indices]),
            take_rows(self.states, np.flatnonzero(np.isin(self.packing.owners, indices))),
            self.final.select(indices),
            self.features,
        )


class Encoder(chainer.Chain):
    """Section 3.2: the biLSTM over the token features (equations 3 to 5)."""

    def __init__(
        self,
        settings: CommonSettings,
        vocabularies: Vocabularies,
        pretrained: Pretrained,
        bert_layer: Layer = Mlp,
    ) -> None:
        super().__init__()
        with self.init_scope():
            self.features = TokenFeatures(settings, vocabularies, pretrained, bert_layer)
            self.lstm = Lstm(
                settings.encoder_layers,
                self.features.size,
                settings.encoder_size,
                settings.encoder_dropout,
                directions=2,
            )
        self.size: int = self.lstm.out_size

    def forward(self, sentences: Sequence[Sentence], entities: Entities | None = None) -> Encoded:
        packing = Packing(len(sentence.tokens) + 1 for sentence in sentences)
        states, final = self.lstm(self.features(sentences, entities), packing)
        return Encoded(sentences, packing, states, final, self.features)


class TokenFeatures(chainer.Chain):
    """Section 3.1: embeddings of the form, lemma, POS tags and entity label, with GloVe, ELMo and BERT."""

    def __init__(
        self,
        settings: CommonSettings,
        vocabularies: Vocabularies,
        pretrained: Pretrained,
        bert_layer: Layer = Mlp,
    ) -> None:
        super().__init__()
        self.settings, self.vocabularies, self.pretrained = settings, vocabularies, pretrained
        fields = {
            "form": (settings.word_size, settings.word_feature),
            "lemma": (settings.lemma_size, settings.lemma_feature),
            "upos": (settings.pos_size, settings.pos_feature),
            "xpos": (settings.pos_size, settings.pos_feature),
            "entity": (settings.entity_size, settings.entity_feature),
        }
        self.embedded = {field: size for field, (size, is_on) in fields.items() if is_on}
        self.size = sum(self.embedded.values())
        self.node_size = settings.lemma_size + sum(self.embedded.get(tag, 0) for tag in TAGS)
        # AMR's decoder reads its last node's label as a lemma, whether or not the tokens have theirs.
        labels_need = ["lemma"] if settings.embeds_node_labels else []
        with self.init_scope():
            for field, (size, is_on) in fields.items():
                if is_on or field in labels_need:
                    setattr(self, field, Embedding(len(getattr(vocabularies, field)), size))
            if pretrained.glove:
                self.glove = Mlp(pretrained.glove.dimension, settings.glove_mlp)
                self.node_size += settings.glove_mlp
                self.size += settings.glove_mlp
            if elmo := pretrained.extractors.get("elmo"):
                self.elmo_mix = ScalarMix(elmo.shape[0])
                self.elmo = Mlp(elmo.shape[1], settings.elmo_mlp)
                self.size += settings.elmo_mlp
            if bert := pretrained.extractors.get("bert"):
                self.bert = bert_layer(bert.shape[0], settings.bert_mlp)
                self.size += settings.bert_mlp
        if not self.size:
            raise UserError(
                "the encoder has no input: word_feature, lemma_feature, pos_feature and entity_feature are "
                "all off, and this run has no glove, elmo or bert. Turn one of them on."
            )

    def forward(self, sentences: Sequence[Sentence], entities: Entities | None = None) -> Variable:
        """h⁰ of each token, with <ROOT> before each sentence: the lemma, the tags, then the rest."""
        rest = self._embed(sentences, "form")
        if entities is None or "entity" not in self.embedded:
            rest += self._embed(sentences, "entity")
        else:
            rest.append(self._embed_values("entity", entities))
        rest += self._glove([word for sentence in sentences for word in surfaces(sentence)])
        if "elmo" in self.pretrained.extractors:
            rest.append(
                self.elmo(self.elmo_mix(self.xp.asarray(self.pretrained.contextual("elmo", sentences))))
            )
        if "bert" in self.pretrained.extractors:
            rest.append(self.bert(self.xp.asarray(self.pretrained.contextual("bert", sentences))))
        return self._drop_groups(self._embed(sentences, "lemma"), self._embed(sentences, *TAGS), rest)

    def embed_nodes(self, labels: Sequence[str], tokens: Sequence[Token | None]) -> Variable:
        """Section 7.2: a node as if it were a token, with the tags of the token that it copies, if any."""
        lemmas = self.lemma(np.array([self.vocabularies.lemma.id(label) for label in labels], np.intp))
        tags = [
            self[field](np.array([self._id(field, token) if token else NO_ROW for token in tokens], np.intp))
            for field in TAGS
            if field in self.embedded
        ]
        return self._drop_groups([lemmas], tags, self._glove(labels))

    def _embed(self, sentences: Sequence[Sentence], *fields: str) -> list[Variable]:
        """Embed each of the fields that is switched on."""
        return [
            self._embed_values(field, [list(map(attrgetter(field), each.tokens)) for each in sentences])
            for field in fields
            if field in self.embedded
        ]

    def _embed_values(self, field: str, sentences: Sequence[Sequence[str]]) -> Variable:
        ids = np.array(getattr(self.vocabularies, field).ids(list(chain.from_iterable(sentences))), np.intp)
        return self[field](np.insert(ids, list(accumulate(map(len, sentences[:-1]), initial=0)), ROOT))

    def _id(self, field: str, token: Token) -> int:
        return getattr(self.vocabularies, field).id(getattr(token, field))

    def _glove(self, words: Sequence[str]) -> list[Variable]:
        if not (vectors := self.pretrained.glove):
            return []
        return [self.glove(self.xp.asarray(vectors.lookup(words, self.vocabularies.glove_tries_lower_case)))]

    def _drop_groups(self, lemmas: list[Variable], tags: list[Variable], rest: list[Variable]) -> Variable:
        rates = self.settings.lemma_drop, self.settings.pos_drop, self.settings.word_drop
        groups = zip((lemmas, tags, rest), rates, strict=True)
        return F.concat([dropout(F.concat(group), rate, whole_rows=True) for group, rate in groups if group])


class ScalarMix(chainer.Link):
    """Equations 1 and 2: ELMo's layers, weighted by the softmax of trained scalars."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        with self.init_scope():
            self.s = chainer.Parameter(0, (1, layers))

    def forward(self, layers: Array) -> Variable:
        count, depth, size = layers.shape
        return F.matmul(F.softmax(self.s), layers.swapaxes(0, 1).reshape(depth, -1)).reshape(count, size)
