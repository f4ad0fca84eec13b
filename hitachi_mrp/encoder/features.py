"""Section 3.1: seven features of each token, dropped in groups and concatenated (equations 1 and 2)."""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.corpora.sentence import Sentence, Token
from hitachi_mrp.encoder.pretrained import Pretrained, surfaces
from hitachi_mrp.encoder.vocabulary import ROOT, Vocabularies
from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.nn.layers import Embedding, Mlp, dropout
from hitachi_mrp.nn.packing import NO_ROW
from hitachi_mrp.settings import CommonSettings


class ScalarMix(chainer.Link):
    """Equations 1 and 2: ELMo's layers, weighted by the softmax of trained scalars."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        with self.init_scope():
            self.s = chainer.Parameter(0, (1, layers))

    def forward(self, layers: Array) -> Variable:
        count, depth, size = layers.shape
        return F.matmul(F.softmax(self.s), layers.swapaxes(0, 1).reshape(depth, -1)).reshape(count, size)


class TokenFeatures(chainer.Chain):
    def __init__(self, settings: CommonSettings, vocabularies: Vocabularies, pretrained: Pretrained) -> None:
        super().__init__()
        self.settings, self.vocabularies, self.pretrained = settings, vocabularies, pretrained
        self.node_size = settings.lemma_size + 2 * settings.pos_size
        self.size = self.node_size + settings.word_size + settings.entity_size
        with self.init_scope():
            self.form = Embedding(len(vocabularies.form), settings.word_size)
            self.lemma = Embedding(len(vocabularies.lemma), settings.lemma_size)
            self.upos = Embedding(len(vocabularies.upos), settings.pos_size)
            self.xpos = Embedding(len(vocabularies.xpos), settings.pos_size)
            self.entity = Embedding(len(vocabularies.entity), settings.entity_size)
            if pretrained.glove:
                self.glove = Mlp(pretrained.glove.dimension, settings.glove_mlp)
                self.node_size += settings.glove_mlp
                self.size += settings.glove_mlp
            if elmo := pretrained.extractors.get("elmo"):
                self.elmo_mix = ScalarMix(elmo.shape[0])
                self.elmo = Mlp(elmo.shape[1], settings.elmo_mlp)
                self.size += settings.elmo_mlp
            if bert := pretrained.extractors.get("bert"):
                self.bert = Mlp(bert.shape[0], settings.bert_mlp)
                self.size += settings.bert_mlp

    def forward(self, sentences: Sequence[Sentence]) -> Variable:
        """h⁰ of each token, with <ROOT> before each sentence: the lemma, the tags, then the rest."""

        def embed(field: str) -> Variable:
            vocabulary = getattr(self.vocabularies, field)
            ids = [[ROOT, *(vocabulary.id(getattr(token, field)) for token in s.tokens)] for s in sentences]
            return self[field](np.concatenate(ids))

        rest = [embed("form"), embed("entity"), *self._glove([w for s in sentences for w in surfaces(s)])]
        if "elmo" in self.pretrained.extractors:
            rest.append(
                self.elmo(self.elmo_mix(self.xp.asarray(self.pretrained.contextual("elmo", sentences))))
            )
        if "bert" in self.pretrained.extractors:
            rest.append(self.bert(self.xp.asarray(self.pretrained.contextual("bert", sentences))))
        return self._drop_groups(embed("lemma"), [embed("upos"), embed("xpos")], rest)

    def embed_nodes(self, labels: Sequence[str], tokens: Sequence[Token | None]) -> Variable:
        """Section 7.2: a node as if it were a token, with the tags of the token that it copies, if any."""
        known = self.vocabularies
        lemmas = self.lemma(np.array([known.lemma.id(label) for label in labels], np.intp))
        upos = self.upos(np.array([known.upos.id(t.upos) if t else NO_ROW for t in tokens], np.intp))
        xpos = self.xpos(np.array([known.xpos.id(t.xpos) if t else NO_ROW for t in tokens], np.intp))
        return self._drop_groups(lemmas, [upos, xpos], self._glove(labels))

    def _glove(self, words: Sequence[str]) -> list[Variable]:
        return (
            [self.glove(self.xp.asarray(self.pretrained.glove.lookup(words)))]
            if self.pretrained.glove
            else []
        )

    def _drop_groups(self, lemmas: Variable, tags: list[Variable], rest: list[Variable]) -> Variable:
        rates = self.settings.lemma_drop, self.settings.pos_drop, self.settings.word_drop
        groups = zip(([lemmas], tags, rest), rates, strict=True)
        return F.concat([dropout(F.concat(group), rate, whole_rows=True) for group, rate in groups if group])
