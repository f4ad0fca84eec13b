"""The logistic regressions of section 5, step (ii): the questions that they answer, and their features.

The features are POS tags, DM frames and the labels of adjacent edges. Each question comes with a rule's
guess, which is one more feature. If training never raised the question with that guess, the guess is the
answer, so a small corpus cannot overrule a rule that it never put to the test.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import add
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from hitachi_mrp.frameworks.eds.gold import Gold
from hitachi_mrp.frameworks.eds.surface import Part, Site
from hitachi_mrp.frameworks.eds.words import Dependency, Word

INVERSE_REGULARISATION = 3.0
DECIMALS = 4
YES, NO = "yes", "no"

Features = tuple[str, ...]
"""The names of the indicator features that hold."""
Cases = defaultdict[str, Counter[tuple[Features, str]]]
"""By question, how often each answer went with each set of features."""


class Regression(BaseModel):
    """A logistic regression over the answers seen. Scikit-learn fits it, and applying it is a sum."""

    model_config = ConfigDict(extra="forbid")

    classes: list[str]
    bias: list[float]
    weights: dict[str, list[float]]  # by feature, then by class

    @classmethod
    def fit(cls, cases: Counter[tuple[Features, str]]) -> Self:
        """Learn from how often each answer went with each set of features. There must be some."""
        classes = sorted({answer for _, answer in cases})
        if len(classes) == 1:
            seen = sorted({name for features, _ in cases for name in features})
            return cls(classes=classes, bias=[0.0], weights={name: [0.0] for name in seen})

        # Imported here, so that parsing does not wait for it.
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        vectorizer = DictVectorizer()
        inputs = vectorizer.fit_transform(dict.fromkeys(features, 1) for features, _ in cases)
        answers = [classes.index(answer) for _, answer in cases]
        model = LogisticRegression(max_iter=1000)
        if "alpha" in model.get_params():  # scikit-learn 1.10 deprecates C for its inverse
            model.set_params(alpha=1 / INVERSE_REGULARISATION)
        else:
            model.set_params(C=INVERSE_REGULARISATION)
        model.fit(inputs, answers, sample_weight=list(cases.values()))
        table = np.vstack([model.intercept_, model.coef_.T])
        if len(classes) == 2:  # one column holds the log odds of the second class
            table = np.hstack([np.zeros_like(table), table])
        bias, *weights = table.round(DECIMALS).tolist()
        return cls(
            classes=classes, bias=bias, weights=dict(zip(vectorizer.feature_names_, weights, strict=True))
        )

    def predict(self, features: Features) -> str:
        rows = filter(None, map(self.weights.get, features))
        scores = [reduce(add, column) for column in zip(self.bias, *rows, strict=True)]
        return self.classes[scores.index(max(scores))]


@dataclass
class AbstractNodeClassifier:
    """Answers by regression. In training it answers from `gold` instead, and notes each case."""

    regressions: Mapping[str, Regression] = field(default_factory=dict)
    gold: Gold | None = None
    cases: Cases = field(default_factory=lambda: defaultdict(Counter))

    def exists(self, site: Site, features: Iterable[str], guess: bool) -> bool:
        """Step 2, on a node: is there an abstract node here?"""
        truth = site in self.gold.nodes if self.gold else None
        return self._confirm(f"{site[0]} exists", features, guess, truth)

    def ends_at(self, source: Site, candidate: Site, features: Iterable[str], guess: bool) -> bool:
        """Step 2, on an edge: does it end at an abstract node, rather than at that node's word?"""
        truth = self.gold.links(source, candidate) if self.gold else None
        return self._confirm(f"edge ends at {candidate[0]}", features, guess, truth)

    def label(self, site: Site, features: Iterable[str], guess: str) -> str:
        """Step 3: the label of an abstract node."""
        truth = self.gold.label(site) if self.gold else None
        return self._answer(f"{site[0]} label", features, guess, truth)

    def role(self, name: str, site: Site, other: Site, features: Iterable[str], guess: str) -> str:
        """Step 4: the label, and the direction, of the edge between an abstract node and another."""
        truth = self.gold.role(site, other) if self.gold else None
        return self._answer(f"{name} role", features, guess, truth)

    def _confirm(self, question: str, features: Iterable[str], guess: bool, truth: bool | None) -> bool:
        spelling = {True: YES, False: NO, None: None}
        return self._answer(question, features, YES if guess else NO, spelling[truth]) == YES

    def _answer(self, question: str, features: Iterable[str], guess: str, truth: str | None) -> str:
        guess_feature = f"guess {guess}"
        case = tuple(sorted({*features, guess_feature}))
        if truth is not None:
            self.cases[question][case, truth] += 1
            return truth
        regression = self.regressions.get(question)
        return regression.predict(case) if regression and guess_feature in regression.weights else guess


def word_features(word: Word) -> list[str]:
    features = [f"tag {word.tag}", f"frame {word.frame}", f"class {_word_class(word)}"]
    for edge in word.outgoing:
        features += [f"out {_kind(edge)}", f"out {_kind(edge)} {_word_class(edge.target)}"]
    for edge in word.incoming:
        features += [f"in {_kind(edge)}", f"in {_kind(edge)} {_word_class(edge.source)}"]
    return features


def part_features(part: Part) -> list[str]:
    return word_features(part.word) if part.takes_dm_edges else [f"label {part.label}"]


def edge_features(label: str, other: Word | None, word: Word) -> list[str]:
    """The features of an EDS edge that ends at `word`. It comes from a top, or a DM edge with `other`."""
    features = [f"tag {word.tag}", f"class {_word_class(word)}", f"edge {label}"]
    features += [f"out {_kind(edge)}" for edge in word.outgoing]
    features += [f"edge {label} tag {word.tag}", f"edge {label} class {_word_class(word)}"]
    if other:
        side = "before" if other.position < word.position else "after"
        features += [f"edge {label} {side} {_word_class(other)}", f"edge {label} from {other.frame}"]
        features += [f"expects {other.expects(label)} class {_word_class(word)}"]
    return features


def _word_class(word: Word) -> str:
    return word.type.partition("_")[0]


def _kind(edge: Dependency) -> str:
    return "conj" if edge.label.endswith("_c") else edge.label
