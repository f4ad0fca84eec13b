"""Section 5: EDS from DM, by (i) surface nodes, (ii) abstract nodes and (iii) their anchors.

`draft` does the first two steps and lists what the anchor network must answer; `decode` adds its answers.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from hitachi_mrp.corpora.sentence import Example, Sentence
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.eds.abstract import Expansion
from hitachi_mrp.frameworks.eds.gold import Gold
from hitachi_mrp.frameworks.eds.judge import Cases, Judge
from hitachi_mrp.frameworks.eds.lexicon import Lexicon, constant_key, corrections, label_key
from hitachi_mrp.frameworks.eds.parts import Part
from hitachi_mrp.frameworks.eds.regression import Regression
from hitachi_mrp.frameworks.eds.surface import Reading, read_surface
from hitachi_mrp.frameworks.eds.words import read_words
from hitachi_mrp.graphs.graph import Edge, Graph, Node

TokenSpan = tuple[int, int]
"""The first token and the last."""


@dataclass(frozen=True)
class AnchorQuery:
    """An abstract node as the anchor network sees it: its label, and the paper's set T_i."""

    label: str
    tokens: tuple[int, ...]


@dataclass(frozen=True)
class EdsTargets:
    queries: tuple[AnchorQuery, ...]
    spans: tuple[TokenSpan, ...]


@dataclass(frozen=True)
class Draft:
    """An EDS graph that lacks only the anchors of its abstract nodes."""

    surface: tuple[Part, ...]
    abstract: tuple[Part, ...]
    top: Part | None
    queries: tuple[AnchorQuery, ...]  # one for each abstract node


class EdsCodec(Codec[EdsTargets]):
    lexicon: Lexicon
    regressions: dict[str, Regression]  # by question
    abstract_labels: list[str]  # those generated for the training graphs; rules can generate others

    @classmethod
    def fit(cls, examples: Sequence[Example], lexicons: Lexicons) -> Self:
        usable = [example for example in examples if "dm" in example.graphs]
        lexicon = _fit_lexicon(usable, Lexicon.from_semi(lexicons.semi))
        cases: Cases = defaultdict(Counter)
        labels: set[str] = set()
        for example in usable:
            readings = _readings(example.sentence, example.graphs["dm"], lexicon)
            judge = Judge(gold=Gold(example.sentence, example.graphs["eds"], readings), cases=cases)
            parts = Expansion(example.sentence, readings, judge).parts
            labels.update(part.label for part in parts if not part.anchor)
        regressions = {question: Regression.fit(cases[question]) for question in sorted(cases)}
        return cls(lexicon=lexicon, regressions=regressions, abstract_labels=sorted(labels))

    def draft(self, sentence: Sentence, dm: Graph) -> Draft:
        expansion = Expansion(sentence, _readings(sentence, dm, self.lexicon), Judge(self.regressions))
        surface = tuple(part for part in expansion.parts if part.anchor)
        abstract = tuple(part for part in expansion.parts if not part.anchor)
        queries = tuple(AnchorQuery(part.label, part.tokens_below()) for part in abstract)
        return Draft(surface, abstract, expansion.top, queries)

    def decode(self, sentence: Sentence, draft: Draft, spans: Sequence[TokenSpan]) -> Graph:
        """The finished graph, given a span for each query. The ends of a span can come in either order."""
        anchors: dict[Part, Sequence[int]] = {part: part.anchor or () for part in draft.surface}
        last = len(sentence.tokens) - 1
        for part, span in zip(draft.abstract, spans, strict=True):
            anchors[part] = [min(max(index, 0), last) for index in span]
        ordered = sorted(anchors, key=lambda part: (min(anchors[part]), -max(anchors[part])))
        ids = {part: number for number, part in enumerate(ordered)}
        graph = Graph(sentence.id, "eds", sentence.text, [ids[draft.top]] if draft.top else [])
        for part, number in ids.items():
            anchor = sentence.tokens[min(anchors[part])].start, sentence.tokens[max(anchors[part])].end
            graph.nodes.append(
                Node(number, part.label, [("carg", part.constant)] if part.constant else [], [anchor])
            )
            graph.edges.extend(Edge(number, ids[target], role) for role, target in part.arguments.items())
        return graph

    def encode(self, example: Example) -> EdsTargets:
        """The queries that the gold DM graph gives, as at test time, less those with no gold node."""
        draft, spans = self._answered_draft(example)
        known = [(query, span) for query, span in zip(draft.queries, spans, strict=True) if span]
        return EdsTargets(tuple(query for query, _ in known), tuple(span for _, span in known))

    def round_trip(self, example: Example) -> Graph:
        draft, spans = self._answered_draft(example)
        defaults = [(query.tokens[0], query.tokens[-1]) for query in draft.queries]
        return self.decode(
            example.sentence, draft, [gold or own for gold, own in zip(spans, defaults, strict=True)]
        )

    def _answered_draft(self, example: Example) -> tuple[Draft, list[TokenSpan | None]]:
        if "dm" not in example.graphs:
            raise UnusableGraphError("no DM graph to convert")
        sentence, dm = example.sentence, example.graphs["dm"]
        draft = self.draft(sentence, dm)
        gold = Gold(sentence, example.graphs["eds"], _readings(sentence, dm, self.lexicon))
        return draft, [gold.span(part.site) for part in draft.abstract]


def _readings(sentence: Sentence, dm: Graph, lexicon: Lexicon) -> list[Reading]:
    return [read_surface(sentence, word, lexicon) for word in read_words(sentence, dm)]


def _fit_lexicon(examples: Sequence[Example], by_rule: Lexicon) -> Lexicon:
    labels, constants = [], []
    for example in examples:
        readings = _readings(example.sentence, example.graphs["dm"], by_rule)
        gold = Gold(example.sentence, example.graphs["eds"], readings)
        for reading in readings:
            if (own := reading.own) and (node := gold.nodes.get(own.site)) and node.label:
                labels.append((label_key(own.word), own.label, node.label))
                if constant := node.get("carg"):
                    guess = by_rule.constant(node.label, reading.text)
                    constants.append((constant_key(node.label, reading.text), guess, constant))
    return by_rule.model_copy(update={"labels": corrections(labels), "constants": corrections(constants)})
