"""Section 5: EDS from DM, by (i) surface nodes, (ii) abstract nodes and (iii) their anchors.

`draft` does the first two steps and lists what the anchor network must answer; `decode` adds its answers.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError, word_indices
from hitachi_mrp.frameworks.eds.abstract import Expansion
from hitachi_mrp.frameworks.eds.classifier import AbstractNodeClassifier, Cases, Regression
from hitachi_mrp.frameworks.eds.gold import Gold
from hitachi_mrp.frameworks.eds.lexicon import Lexicon, constant_key, context_key, corrections, label_key
from hitachi_mrp.frameworks.eds.surface import Part, Reading, read_surface
from hitachi_mrp.frameworks.eds.words import Word, read_words
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence

FEWEST_CASES = 3  # of a word in one context, before that context can overrule its label
FRAGMENT = "unknown"  # the ERG's predicate for an utterance that is no sentence

TokenSpan = tuple[int, int]
"""The first token and the last."""


@dataclass(frozen=True)
class AnchorQuery:
    """An abstract node as the anchor network sees it: its label, and the paper's set T_i."""

    label: str
    tokens: tuple[int, ...]

    @property
    def default_span(self) -> TokenSpan:
        """All of T_i, for a node that nothing else anchors."""
        return self.tokens[0], self.tokens[-1]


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


class EdsScores(NamedTuple):
    draft: Draft
    spans: Sequence[TokenSpan]  # one for each query


class EdsCodec(Codec[EdsTargets, EdsScores]):
    lexicon: Lexicon
    regressions: dict[str, Regression]  # by question
    abstract_labels: list[str]  # those generated for the training graphs; rules can generate others

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        usable = [example for example in examples if "dm" in example.graphs]
        parsed = [(example, read_words(example.sentence, example.graphs["dm"])) for example in usable]
        lexicon = _fit_lexicon(parsed, Lexicon.from_semi(lexicons.semi))
        cases: Cases = defaultdict(Counter)
        labels: set[str] = set()
        for example, words in parsed:
            readings = _readings(example.sentence, words, lexicon)
            classifier = AbstractNodeClassifier(
                gold=Gold(example.sentence, example.graphs["eds"], readings), cases=cases
            )
            parts = Expansion(example.sentence, readings, classifier).parts
            labels.update(part.label for part in parts if not part.anchor)
        regressions = {question: Regression.fit(cases[question]) for question in sorted(cases)}
        return cls(lexicon=lexicon, regressions=regressions, abstract_labels=sorted(labels))

    def draft(self, sentence: Sentence, dm: Graph, regressions: bool = True) -> Draft:
        """Steps (i) and (ii), from a predicted DM graph."""
        words = self.predicted_words(sentence, dm)
        return self._expand(sentence, _readings(sentence, words, self.lexicon), regressions)

    def predicted_words(self, sentence: Sentence, dm: Graph) -> list[Word]:
        return read_words(sentence, dm)

    def decode(self, sentence: Sentence, scores: EdsScores) -> Graph:
        """Anchor the draft's abstract nodes. The ends of a span can come in either order."""
        draft, spans = scores
        anchors: dict[Part, Sequence[int]] = {part: part.anchor or () for part in draft.surface}
        last = len(sentence.tokens) - 1
        for part, span in zip(draft.abstract, spans, strict=True):
            anchors[part] = [min(max(index, 0), last) for index in span]
        ordered = sorted(anchors, key=lambda part: (min(anchors[part]), -max(anchors[part])))
        ids = {part: number for number, part in enumerate(ordered)}
        graph = Graph(sentence.id, "eds", sentence.text, [ids[draft.top]] if draft.top else [])
        for part, number in ids.items():
            anchor = sentence.tokens[min(anchors[part])].start, sentence.tokens[max(anchors[part])].end
            graph.attach(
                Node(number, part.label, [("carg", part.constant)] if part.constant else [], [anchor])
            )
            graph.edges.extend(Edge(number, ids[target], role) for role, target in part.arguments.items())
        return graph

    def decode_well_formed(self, sentence: Sentence, scores: EdsScores) -> Graph:
        """If DM's nodes give no predicate, one node stands for the whole text."""
        graph = self.decode(sentence, scores)
        if not graph.nodes and word_indices(sentence):
            whole = sentence.tokens[0].start, sentence.tokens[-1].end
            graph.tops = [graph.add_node(FRAGMENT, anchors=[whole]).id]
        return graph

    def encode(self, example: Example) -> EdsTargets:
        """The queries that the gold DM graph gives, without those that have no gold node."""
        draft, spans = self._answered_draft(example)
        known = [(query, span) for query, span in zip(draft.queries, spans, strict=True) if span]
        return EdsTargets(tuple(query for query, _ in known), tuple(span for _, span in known))

    def learns_from(self, targets: EdsTargets) -> bool:
        return len(targets.spans) > 0

    def round_trip(self, example: Example) -> Graph:
        draft, spans = self._answered_draft(example)
        defaults = [query.default_span for query in draft.queries]
        return self.decode(
            example.sentence,
            EdsScores(draft, [gold or own for gold, own in zip(spans, defaults, strict=True)]),
        )

    def _expand(self, sentence: Sentence, readings: Sequence[Reading], regressions: bool = True) -> Draft:
        expansion = Expansion(
            sentence, readings, AbstractNodeClassifier(self.regressions if regressions else {})
        )
        surface = tuple(part for part in expansion.parts if part.anchor)
        abstract = tuple(part for part in expansion.parts if not part.anchor)
        queries = tuple(AnchorQuery(part.label, part.tokens_below()) for part in abstract)
        return Draft(surface, abstract, expansion.top, queries)

    def _answered_draft(self, example: Example) -> tuple[Draft, list[TokenSpan | None]]:
        if "dm" not in example.graphs:
            raise UnusableGraphError("no DM graph to convert")
        sentence, dm = example.sentence, example.graphs["dm"]
        readings = _readings(sentence, read_words(sentence, dm), self.lexicon)
        gold = Gold(sentence, example.graphs["eds"], readings)  # first, as expansion relabels some nodes
        draft = self._expand(sentence, readings)
        return draft, [gold.span(part.site) for part in draft.abstract]


def _readings(sentence: Sentence, words: Sequence[Word], lexicon: Lexicon) -> list[Reading]:
    return [read_surface(sentence, word, lexicon) for word in words]


def _fit_lexicon(parsed: Sequence[tuple[Example, list[Word]]], by_rule: Lexicon) -> Lexicon:
    labels, contexts, constants = [], [], []
    for example, words in parsed:
        readings = _readings(example.sentence, words, by_rule)
        gold = Gold(example.sentence, example.graphs["eds"], readings)
        for reading in readings:
            if (own := reading.own) and (node := gold.nodes.get(own.site)) and node.label:
                labels.append((label_key(own.word), own.label, node.label))
                contexts.append(context_key(example.sentence, own.word))
                if constant := node.get("carg"):
                    guess = by_rule.constant(node.label, reading.text)
                    constants.append((constant_key(node.label, reading.text), guess, constant))
    general, seen = corrections(labels), Counter(contexts)
    specific = corrections(
        (context, general.get(key, guess), answer)
        for context, (key, guess, answer) in zip(contexts, labels, strict=True)
        if seen[context] >= FEWEST_CASES
    )
    return by_rule.model_copy(update={"labels": general | specific, "constants": corrections(constants)})
