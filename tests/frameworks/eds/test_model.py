from math import log

import numpy as np
import pytest

from hitachi_mrp.frameworks.eds import anchors
from hitachi_mrp.frameworks.eds.anchors import AnchorScores
from hitachi_mrp.frameworks.eds.codec import AnchorQuery, EdsTargets
from hitachi_mrp.frameworks.eds.model import OUTSIDE, UNSEEN_LABEL
from hitachi_mrp.nn.attention import IMPOSSIBLE
from hitachi_mrp.nn.backend import F
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.nn.lstm import Lstm
from hitachi_mrp.nn.packing import Packing
from tests.builders import sentence
from tests.networks import demo_example, loss_sums, only, randomised, tiny_network, zeroed
from tests.nn.comparison import assert_same_function, variables

# Seven tokens, and three abstract nodes: a quantifier for each of the two names and for the bread.
BREAD = demo_example("Mira sells fresh bread in Oslo.")


def equation_15(head, states, label_id, tokens):
    """The distributions of the first and the last token, given one sentence's states less <ROOT>'s."""
    ids = np.array([label_id if j in tokens else OUTSIDE for j in range(len(states))])
    marked, _ = head.lstm(head.embedding(ids), Packing([len(ids)]))
    return [F.softmax(F.sum(marked * mlp(states), axis=1)[None]).array[0] for mlp in (head.first, head.last)]


def test_an_undecided_network_loses_log_n_at_each_end_of_a_span():
    network = tiny_network("eds")
    zeroed(network.eds)
    assert loss_sums(network, [BREAD]) == pytest.approx({("eds", "anchor"): 3 * 2 * log(7)})


def test_the_loss_is_the_cross_entropy_of_equation_15():
    network = tiny_network("eds")
    head = network.eds
    targets = [
        EdsTargets((AnchorQuery("udef_q", (1,)),), ((0, 1),)),
        EdsTargets((), ()),
        EdsTargets((AnchorQuery("novel_q", (1, 3)),), ((1, 3),)),
    ]
    with predicting():
        encoded = network.encoder([sentence("fresh bread"), sentence("no"), sentence("the baker and Mira")])
        first = equation_15(head, encoded.states[1:3], head.label_ids["udef_q"], {1})
        last = equation_15(head, encoded.states[6:10], UNSEEN_LABEL, {1, 3})
        loss = head.losses(encoded, targets)["anchor"].item()
    assert loss == pytest.approx(-np.log([first[0][0], first[1][1], last[0][1], last[1][3]]).sum(), rel=1e-4)


def test_each_abstract_node_gets_the_likeliest_ends():
    network = tiny_network("eds")
    head = network.eds
    [(draft, spans)] = network.predict("eds", [BREAD.sentence], {"dm": [BREAD.graphs["dm"]]})
    assert len(spans) == 3
    with predicting():
        states = network.encoder([BREAD.sentence]).states[1:]
        for query, span in zip(draft.queries, spans, strict=True):
            ends = equation_15(head, states, head.label_ids[query.label], query.tokens)
            assert span == tuple(end.argmax() for end in ends)


class Passes:
    """A small biLSTM, and a pass for each (sentence, label, marked tokens)."""

    def __init__(self, lengths, marks):
        self.tokens, self.owners = Packing(lengths), np.array([owner for owner, _, _ in marks])
        self.ids = np.full((max(lengths), len(marks)), OUTSIDE)
        for column, (_, label, marked) in enumerate(marks):
            self.ids[marked, column] = label
        self.lstm = randomised(Lstm(1, 3, 4, 0, directions=2), dtype=np.float64)
        embeddings, keys = variables((4, 3), (self.tokens.size, 2, 8))
        self.inputs = [embeddings, self.lstm[0].W_input, self.lstm[0].W_hidden, self.lstm[0].b, keys]

    def shared(self):
        return AnchorScores(self.ids, self.owners, self.tokens)(*self.inputs)

    def one_by_one(self):
        embeddings, *_, keys = self.inputs
        ends = [], []
        for ids, owner in zip(self.ids.T, self.owners, strict=True):
            length = self.tokens.lengths[owner]
            states, _ = self.lstm(embeddings[ids[:length]], Packing([length]))
            for end, rows in enumerate(ends):
                scores = F.sum(states * keys[self.tokens.slices[owner], end], axis=1)
                rows.append(F.concat([scores, np.full(len(ids) - length, IMPOSSIBLE)], axis=0))
        return [F.stack(rows) for rows in ends]


def test_passes_that_share_states_give_the_scores_and_gradients_of_separate_passes():
    marks = [
        (0, 2, [1]),
        (0, 2, [1]),
        (0, 3, [0, 2]),
        (1, 2, [1]),
        (1, 2, [1, 2, 5]),
        (1, 1, [4]),
        (2, 2, [0]),
    ]
    passes = Passes([3, 6, 1], marks)
    assert_same_function(passes.shared(), passes.one_by_one(), passes.inputs)


@pytest.mark.parametrize("steps_at_once", [1, 18, 1000])
def test_the_passes_for_a_gpu_give_the_same_scores_and_gradients(monkeypatch, steps_at_once):
    monkeypatch.setattr("hitachi_mrp.frameworks.eds.model.STEPS_AT_ONCE", steps_at_once)
    head = randomised(tiny_network("eds").eds, dtype=np.float64)
    passes = Passes([3, 6, 1], [(0, 2, [1]), (1, 1, [1, 2, 5]), (1, 2, [4]), (2, 2, [0])])
    [keys] = variables((passes.tokens.size, 2, head.lstm.out_size))
    given = passes.ids, passes.owners, passes.tokens, keys
    inputs = [keys, head.embedding.W, *head.lstm.params()]
    assert_same_function(head.separate_passes(*given), head.shared_passes(*given), inputs)


def test_in_a_long_sentence_converged_states_are_merged_and_the_scores_stay(monkeypatch):
    passes, widths = Passes([400], [(0, 2, [start]) for start in range(0, 400, 10)]), []
    open_gates = anchors.open_gates
    monkeypatch.setattr(
        anchors, "open_gates", lambda sums, cell: widths.append(len(cell)) or open_gates(sums, cell)
    )
    with predicting():
        for shared, separate in zip(passes.shared(), passes.one_by_one(), strict=True):
            np.testing.assert_allclose(shared.array, separate.array, atol=1e-5)
    assert max(widths) < len(passes.owners)  # of twice as many passes, with the two directions


def test_a_graph_with_no_abstract_node_or_no_dm_graph_teaches_nothing():
    examples = [demo_example("The baker opened a small shop."), only(BREAD, "eds")]
    assert tiny_network("eds").instances(examples) == ([], {"eds: no DM graph to convert": 1})
