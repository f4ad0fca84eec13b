"""Equation 15 on a CPU: a biLSTM pass for each abstract node, and its products with the tokens' keys.

A pass reads one constant input outside the node's tokens, and nothing of the sentence but its length. Passes
that have read the same inputs are in the same state, so a step computes each distinct state once. An LSTM
also forgets: prediction merges the states that have converged, so the work of a step levels off.
"""

from typing import NamedTuple

import numpy as np

from hitachi_mrp.nn.attention import IMPOSSIBLE
from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.nn.lstm_steps import gate_gradients, open_gates
from hitachi_mrp.nn.packing import Packing, sum_rows

MERGE_INTERVAL = 32  # steps
TOLERANCE = 1e-6  # about the rounding error that a float32 recurrence gathers

_DIRECTIONS = np.arange(2)[:, None]


class _Step(NamedTuple):
    """The S distinct states of a time step, forward ones first, and the passes that are in them."""

    parents: np.ndarray  # (S,): the state that each continues
    inputs: np.ndarray  # (S,): a row of the projected embeddings
    halves: tuple[slice, slice]  # each direction's states
    cells: np.ndarray  # (2, passes): where a pass stands, as a flat index of (L, Q)
    products: np.ndarray  # (2, passes): its state and sentence, as a flat index of (S, sentences)


class _Passes:
    """Where the running passes stand, and in which state. With the longest first, they are a prefix."""

    def __init__(self, ids: np.ndarray, id_count: int, owners: np.ndarray, tokens: Packing) -> None:
        self.ids, self.id_count = ids, id_count
        ranks = np.argsort(tokens.by_length)[owners]
        order = np.argsort(ranks, kind="stable")
        self.ranks = ranks[order]
        self.cells = np.stack([order, (tokens.lengths[owners[order]] - 1) * len(order) + order])
        self.states = _DIRECTIONS.repeat(len(order), axis=1)

    def advance(self, sentences: int) -> _Step:
        """Read one more token of each of the `sentences` longest sentences."""
        running = np.searchsorted(self.ranks, sentences)
        cells = self.cells[:, :running]
        moves = (2 * self.states[:, :running] + _DIRECTIONS) * self.id_count + self.ids.take(cells)
        distinct, states = np.unique(moves.ravel(), return_inverse=True)
        self.states = states.reshape(2, running)
        self.cells = cells + (1 - 2 * _DIRECTIONS) * self.ids.shape[1]
        parents, inputs = np.divmod(distinct, 2 * self.id_count)
        middle = int(self.states[1].min())
        products = self.states * sentences + self.ranks[:running]
        return _Step(parents, inputs, (slice(middle), slice(middle, None)), cells, products)

    def merge(self, hidden: np.ndarray, cell: np.ndarray) -> None:
        """Put the passes whose states have converged into one of those states."""
        is_backward = np.arange(len(hidden)) >= self.states[1].min()
        self.states = _representatives(np.column_stack([hidden, cell, is_backward]))[self.states]


class AnchorScores(chainer.Function):
    """From the embeddings, a one-layer biLSTM's weights and (N, K, 2H) keys, to K matrices of (Q, L) scores.

    Pass q reads `ids[:, q]` over the sentence `owners[q]` of `tokens`, which lays out the keys. Each sentence
    has a pass. The scores after its end are `IMPOSSIBLE`.
    """

    def __init__(self, ids: np.ndarray, owners: np.ndarray, tokens: Packing) -> None:
        self.ids, self.owners, self.tokens = ids, owners, tokens
        self.key_rows = [tokens.time_major_order(reverse) for reverse in (False, True)]
        self.is_recorded = chainer.config.enable_backprop

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array, ...]:
        embeddings, w_input, w_hidden, bias, keys = inputs
        ends, size = keys.shape[1], w_hidden.shape[1]
        projected = (embeddings @ w_input + bias).reshape(-1, 4 * size)
        self.keys = [keys[rows, :, r * size : (r + 1) * size] for r, rows in enumerate(self.key_rows)]
        passes = _Passes(self.ids, len(embeddings), self.owners, self.tokens)
        hidden = cell = np.zeros((2, size), keys.dtype)
        scores = np.zeros((ends, self.ids.size), keys.dtype)
        self.steps = []
        for time, tokens in enumerate(self.tokens.steps):
            if time and time % MERGE_INTERVAL == 0 and not self.is_recorded:
                passes.merge(hidden, cell)
            step = passes.advance(tokens.stop - tokens.start)
            previous_hidden, previous_cell = (state.take(step.parents, axis=0) for state in (hidden, cell))
            sums = projected.take(step.inputs, axis=0)
            for half, weights in zip(step.halves, w_hidden, strict=True):
                sums[half] += previous_hidden[half] @ weights
            gated = open_gates(sums, previous_cell)
            hidden, cell = gated.hidden, gated.cell
            by_half = zip(step.halves, self.keys, strict=True)
            products = np.concatenate(
                [hidden[half] @ own[tokens].reshape(-1, size).T for half, own in by_half]
            )
            for end, values in enumerate(products.reshape(-1, ends).T):
                for r in range(2):  # in turn, as the directions can stand at the same token
                    scores[end][step.cells[r]] += values[step.products[r]]
            if self.is_recorded:
                self.steps.append((step, previous_hidden, gated))
        is_padding = np.arange(len(self.ids)) >= self.tokens.lengths[self.owners, None]
        return tuple(
            np.where(is_padding, keys.dtype.type(IMPOSSIBLE), end.reshape(self.ids.shape).T) for end in scores
        )

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array, ...]) -> tuple[Array, ...]:
        embeddings, w_input, w_hidden, _, keys = inputs
        ends, size = keys.shape[1], w_hidden.shape[1]
        d_scores = np.stack([gradient.T for gradient in gradients], axis=2).reshape(-1, ends)
        d_w_hidden, d_keys = np.zeros_like(w_hidden), np.empty_like(keys)
        rows = np.concatenate([step[0].inputs for step in self.steps])
        d_all_sums, stop = np.empty((len(rows), 4 * size), keys.dtype), len(rows)
        # By state of the step after: the gradients of the hidden state and of the cell that it continued.
        d_continued, parents = np.zeros((0, 2 * size), keys.dtype), np.zeros(0, np.intp)
        for (step, previous_hidden, gated), tokens in zip(
            reversed(self.steps), reversed(self.tokens.steps), strict=True
        ):
            count, sentences = len(step.parents), tokens.stop - tokens.start
            d_state = sum_rows(d_continued, parents, count)
            d_products = np.zeros((count, sentences * ends), keys.dtype)
            places = step.products.reshape(-1, 1) * ends + np.arange(ends)
            np.add.at(d_products.ravel(), places.ravel(), d_scores.take(step.cells, axis=0).ravel())
            d_hidden = d_state[:, :size].copy()
            for r, half in enumerate(step.halves):
                d_hidden[half] += d_products[half] @ self.keys[r][tokens].reshape(-1, size)
                d_keys[self.key_rows[r][tokens], :, r * size : (r + 1) * size] = (
                    d_products[half].T @ gated.hidden[half]
                ).reshape(sentences, ends, size)
            d_sums, d_continued = d_all_sums[stop - count : stop], np.empty_like(d_state)
            d_continued[:, size:] = gate_gradients(gated, d_hidden, d_state[:, size:], d_sums)
            for r, half in enumerate(step.halves):
                d_continued[half, :size] = d_sums[half] @ w_hidden[r].T
                d_w_hidden[r] += previous_hidden[half].T @ d_sums[half]
            parents, stop = step.parents, stop - count
        d_projected = sum_rows(d_all_sums, rows, 2 * len(embeddings)).reshape(2, -1, 4 * size)
        return (
            (d_projected @ w_input.swapaxes(1, 2)).sum(axis=0),
            embeddings.T @ d_projected,
            d_w_hidden,
            d_projected.sum(axis=1, keepdims=True),
            d_keys,
        )


def _representatives(states: np.ndarray) -> np.ndarray:
    """For each row, one that is within `TOLERANCE` of it, or else itself. Such rows have like sums."""
    order = np.argsort(states.sum(axis=1, dtype=np.float64))
    states, places = states[order], np.arange(len(states))
    starts_run = np.r_[True, ~_is_close(states[1:], states[:-1])]
    firsts = np.maximum.accumulate(places * starts_run)
    return order[np.where(_is_close(states, states[firsts]), firsts, places)][np.argsort(order)]


def _is_close(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    return (abs(rows - others) <= TOLERANCE * np.maximum(abs(others), 1)).all(axis=1)
