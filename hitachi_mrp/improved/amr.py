"""AMR's codec with the switches `concept_lexicon`, `senses_by_arguments`, `known_phrases`, `repaired_amr`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os.path import commonprefix
from typing import Self

from pydantic import BaseModel, ConfigDict

from hitachi_mrp.frameworks.amr.codec import AmrCodec, AmrScores
from hitachi_mrp.frameworks.amr.entities import anonymised_concept
from hitachi_mrp.frameworks.amr.preprocess import Preprocessed, frame_nodes, token_labels, usual_senses
from hitachi_mrp.frameworks.amr.tree import TreeNode
from hitachi_mrp.frameworks.amr.values import WORDS
from hitachi_mrp.frameworks.codec import Lexicons, from_settings
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.improved.amr_tree import with_distinct_roles, with_merged_mentions
from hitachi_mrp.improved.phrases import PhraseRecogniser
from hitachi_mrp.improved.settings import AmrSwitches, SharedSettings
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example

NO_WORD = ""
ROUNDS = 5
SHARED_PREFIX = 4  # letters that make a word and a concept look related
RELATED_WEIGHT = 20.0
LEAST_EVIDENCE = 2.5  # occurrences, for a word and a concept that do not look related

Pair = tuple[set[str], set[str]]
"""The labels that a sentence's tokens offer, and those of its nodes."""


class ConceptLexicon(BaseModel):
    """The concept that each lemma stands for.

    Section 7.2 can copy "explain" but must generate it for "explanation", which little data cannot teach.
    """

    model_config = ConfigDict(extra="forbid")

    learned: dict[str, str]  # by lemma; one that is mostly its own concept maps to itself
    stems: dict[str, list[str]]  # the SEM-I's verbs (v) and adjectives (a), for lemmas that training lacks

    @classmethod
    def fit(cls, pairs: Sequence[Pair], semi: Mapping[str, Sequence[str]]) -> Self:
        themselves = Counter(word for words, concepts in pairs for word in words & concepts)
        learned = WORDS["pronouns"] | {word: word for word in themselves}
        offers = defaultdict(list)
        for words, _ in pairs:
            for word in words:
                offers[word].append(words)
        for (word, concept), links in sorted(_links(pairs).items(), key=lambda item: item[::-1]):
            chances = sum(concept not in words for words in offers[word])
            is_supported = links >= LEAST_EVIDENCE or _look_related(word, concept)
            if word != NO_WORD and is_supported and links > max(chances / 2, themselves[word]):
                learned[word] = concept
        predicates = [name.split("_") for name in semi if name.startswith("_")]
        stems = {kind: sorted({parts[1] for parts in predicates if parts[2] == kind}) for kind in "va"}
        return cls(learned=dict(sorted(learned.items())), stems=stems)

    def concept(self, lemma: str, tag: str) -> str:
        if lemma in self.learned:
            return self.learned[lemma]
        for rule in WORDS["derivations"]:
            for suffix, ending in rule["suffixes"] if tag.startswith(rule["tag"]) else ():
                stem = lemma.removesuffix(suffix) + ending
                if lemma.endswith(suffix) and len(stem) > 2 and stem in self._stems[rule["stem"]]:
                    return stem
        return lemma

    @cached_property
    def _stems(self) -> dict[str, set[str]]:
        return {kind: set(stems) for kind, stems in self.stems.items()}


class ImprovedAmrCodec(AmrCodec):
    recogniser: PhraseRecogniser
    concepts: ConceptLexicon | None = None
    frame_senses: dict[str, str] | None = None  # for nodes with numbered arguments; `senses` has the others
    repaired_amr: bool = from_settings(False)

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        codec = super().fit(examples, lexicons, settings)
        if isinstance(settings, SharedSettings):
            counts, least = codec.uncopyable_counts, settings.min_concept_count
            codec.uncopyable_counts = {label: count for label, count in counts.items() if count >= least}
        return codec

    @classmethod
    def word_tables(
        cls, usable: Sequence[Preprocessed], lexicons: Lexicons, settings: CommonSettings | None
    ) -> dict[str, object]:
        tables = super().word_tables(usable, lexicons, settings)
        tables["recogniser"] = PhraseRecogniser.fit(
            [(item.sentence, item.mentions) for item in usable], settings
        )
        if isinstance(settings, AmrSwitches) and settings.concept_lexicon:
            tables["concepts"] = ConceptLexicon.fit(list(map(_words_and_concepts, usable)), lexicons.semi)
        if isinstance(settings, AmrSwitches) and settings.senses_by_arguments:
            tables["senses"], tables["frame_senses"] = senses_by_arguments(item.anonymised for item in usable)
        return tables

    def concept_of(self, lemma: str, tag: str) -> str:
        return self.concepts.concept(lemma, tag) if self.concepts else lemma

    def usual_sense(self, lemma: str, has_arguments: bool) -> str | None:
        as_frame = (self.frame_senses or {}).get(lemma)
        return (as_frame if has_arguments else None) or self.senses.get(lemma) or as_frame

    def best_tree(self, scores: AmrScores) -> list[TreeNode]:
        tree = super().best_tree(scores)
        if not self.repaired_amr:
            return tree
        labels, parents = [node.label for node in tree], [node.parent for node in tree]
        probabilities = self.role_probabilities(scores, labels, parents)
        return with_distinct_roles(with_merged_mentions(tree), probabilities, self.edge_labels)


def senses_by_arguments(graphs: Iterable[Graph]) -> tuple[dict[str, str], dict[str, str]]:
    """The usual senses of the nodes without numbered arguments, and of those with them."""
    plain: list[Node] = []
    frames: list[Node] = []
    for graph in graphs:
        with_arguments = frame_nodes(graph)
        for node in graph.nodes:
            (frames if node.id in with_arguments else plain).append(node)
    return usual_senses(plain), usual_senses(frames)


def _words_and_concepts(item: Preprocessed) -> Pair:
    """The sentence's words and concepts, without the entities, whose tokens are known."""
    labels = token_labels(item.sentence, item.mentions), [node.label for node in item.tree]
    words, concepts = (
        {label for label in each if label and not anonymised_concept(label)} for each in labels
    )
    return words, concepts


def _links(pairs: Sequence[Pair]) -> dict[tuple[str, str], float]:
    """IBM model 1 over what copying leaves unexplained: how often each word gave each concept."""
    choices = [
        [(word, concept) for word in [NO_WORD, *sorted(words - concepts)]]
        for words, concepts in pairs
        for concept in sorted(concepts - words)
    ]
    priors = {link: RELATED_WEIGHT if _look_related(*link) else 1.0 for links in choices for link in links}
    occurrences = Counter(word for words, _ in pairs for word in [NO_WORD, *words])
    counts = dict.fromkeys(priors, 1.0)
    for _ in range(ROUNDS):
        # The added one keeps a rare word from claiming all that its sentence has.
        weights = {link: priors[link] * count / (occurrences[link[0]] + 1) for link, count in counts.items()}
        counts = dict.fromkeys(priors, 0.0)
        for links in choices:
            total = sum(weights[link] for link in links)
            for link in links:
                counts[link] += weights[link] / total
    return counts


def _look_related(word: str, concept: str) -> bool:
    return len(commonprefix([word, concept])) >= SHARED_PREFIX  # noqa: RUF071 (characters, not folders)
