"""The encoder's entity feature (sections 3.1 and 7.1): each token's anonymised label, such as PERSON.0.

Where AMR's loss is computed, a sentence gets the labels that are aligned from its graph. Otherwise it gets
the tagger's entities, mapped by the AMR training data.
"""

from collections.abc import Iterable, Sequence

from hitachi_mrp.frameworks.amr.entities import Mention, label_mentions
from hitachi_mrp.frameworks.amr.preprocess import Preprocessing
from hitachi_mrp.frameworks.amr.recogniser import Recogniser
from hitachi_mrp.text.sentence import OUTSIDE, Example, Sentence


def fit_recogniser(examples: Iterable[Example], known_phrases: bool) -> Recogniser | None:
    """None if there is no AMR graph to learn the mapping from."""
    aligned = [(each.sentence, _aligned(each)) for each in examples if "amr" in each.graphs]
    return Recogniser.fit(aligned, known_phrases) if aligned else None


def predicted_labels(recogniser: Recogniser | None, sentence: Sentence) -> list[str]:
    """Without a recogniser, the tagger's own tags."""
    if recogniser is None:
        return [token.entity for token in sentence.tokens]
    return _by_token(sentence, recogniser.mentions(sentence))


def aligned_labels(example: Example) -> list[str]:
    return _by_token(example.sentence, _aligned(example))


def _aligned(example: Example) -> list[Mention]:
    return Preprocessing().anonymised(example)[1]


def _by_token(sentence: Sentence, mentions: Sequence[Mention]) -> list[str]:
    labels = {index: label for mention, label in label_mentions(mentions).items() for index in mention.tokens}
    return [labels.get(index, OUTSIDE) for index in range(len(sentence.tokens))]
