"""The questions that step (ii) of section 5 leaves to logistic regression.

Each comes with a rule's guess, which is one more feature. If training never raised the question with that
guess, the guess is the answer: a small corpus then cannot overrule a rule that it never put to the test.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from hitachi_mrp.frameworks.eds.gold import Gold
from hitachi_mrp.frameworks.eds.parts import Site
from hitachi_mrp.frameworks.eds.regression import Features, Regression

YES, NO = "yes", "no"

Cases = defaultdict[str, Counter[tuple[Features, str]]]
"""By question, how often each answer went with each set of features."""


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
