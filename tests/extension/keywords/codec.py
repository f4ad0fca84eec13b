from collections.abc import Sequence
from typing import Self

from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence

Classes = list[int]
"""An index into the codec's `labels` for each token. Here it serves as both the targets and the scores."""


class KeywordCodec(Codec[Classes, Classes]):
    labels: list[str | None]  # the first, None, is for a token without a node

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        seen = {node.label for example in examples for node in example.graphs["keywords"].nodes if node.label}
        return cls(labels=[None, *sorted(seen)])

    def encode(self, example: Example) -> Classes:
        classes = [0] * len(example.sentence.tokens)
        for node in example.graphs["keywords"].nodes:
            if node.label not in self.labels:
                raise UnusableGraphError("an unknown label")
            for index in example.sentence.tokens_under(node.anchors):
                classes[index] = self.labels.index(node.label)
        return classes

    def decode(self, sentence: Sentence, scores: Classes) -> Graph:
        graph = Graph(sentence.id, "keywords", sentence.text)
        for token, index in zip(sentence.tokens, scores, strict=True):
            if label := self.labels[index]:
                graph.add_node(label, anchors=[token.span])
        return graph

    def round_trip(self, example: Example) -> Graph:
        return self.decode(example.sentence, self.encode(example))
