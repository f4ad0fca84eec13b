"""A token's head as a tag, which the paper leaves open.

Each kind of tag gives a matrix: the tag by which token i would name token j as its head.
"""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.gcn_sem.features import UPOS, upos_ids
from hitachi_mrp.gcn_sem.settings import HeadTag
from hitachi_mrp.text.sentence import Sentence

# Heads that lie farther away share the last tag on their side.
FARTHEST_TOKEN, FARTHEST_OF_A_POS = 20, 6
ROOT_TAG = 0


def _offsets(sentence: Sentence) -> np.ndarray:
    """Such as "three tokens to the left"."""
    places = np.arange(len(sentence.tokens))
    return (places - places[:, None]).clip(-FARTHEST_TOKEN, FARTHEST_TOKEN) + FARTHEST_TOKEN


def _pos_offsets(sentence: Sentence) -> np.ndarray:
    """Such as "the second verb to the left"."""
    pos = upos_ids(sentence)
    places, same = np.arange(len(pos)), pos[:, None] == pos
    so_far = same.cumsum(axis=0)  # [i, j]: the tokens up to i that have j's POS
    to_the_right = so_far.diagonal() - so_far
    steps = np.where(places > places[:, None], to_the_right, to_the_right + same - 1)
    steps = steps.clip(-FARTHEST_OF_A_POS, FARTHEST_OF_A_POS) + FARTHEST_OF_A_POS
    return pos * (2 * FARTHEST_OF_A_POS + 1) + steps


_KINDS = {
    "offset": (_offsets, 2 * FARTHEST_TOKEN + 1),
    "pos_offset": (_pos_offsets, len(UPOS) * (2 * FARTHEST_OF_A_POS + 1)),
}


def tag_count(kinds: Sequence[HeadTag]) -> int:
    return 1 + sum(_KINDS[kind][1] for kind in kinds)


def candidate_tags(sentence: Sentence, kinds: Sequence[HeadTag]) -> np.ndarray:
    """(kinds, n, n + 1): each token's tags for the root, and then for each token, as its head."""
    size, first = len(sentence.tokens), ROOT_TAG + 1
    tags = np.full((len(kinds), size, size + 1), ROOT_TAG)
    for matrix, (encode, count) in zip(tags, (_KINDS[kind] for kind in kinds), strict=True):
        matrix[:, 1:] = first + encode(sentence)
        first += count
    return tags
