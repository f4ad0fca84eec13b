"""The logistic regressions of section 5. scikit-learn fits them; applying one is a sum of its weights."""

from collections import Counter
from functools import reduce
from operator import add
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

Features = tuple[str, ...]
"""The names of the indicator features that hold."""

INVERSE_REGULARISATION = 3.0
DECIMALS = 4


class Regression(BaseModel):
    """Binary or multi-class, according to the answers seen. With one answer it is constant."""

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
