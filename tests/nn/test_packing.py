import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.nn.backend import F
from hitachi_mrp.nn.packing import NO_ROW, Packing, sum_rows, take_rows
from tests.nn.comparison import assert_numerical_gradients, assert_same_function, variables


def test_where_the_rows_lie():
    packing = Packing([2, 3, 1])
    assert packing.slices == [slice(0, 2), slice(2, 5), slice(5, 6)]
    assert packing.owners.tolist() == [0, 0, 1, 1, 1, 2]
    assert packing.positions.tolist() == [0, 1, 0, 1, 2, 0]
    assert packing.padded.tolist() == [[0, 1, NO_ROW], [2, 3, 4], [5, NO_ROW, NO_ROW]]
    assert packing.rows([[1, 1], [], [0]]).tolist() == [1, 1, 5]


def test_each_step_visits_the_longest_sequence_first():
    packing = Packing([2, 3, 1])
    forward, backward = packing.time_major_order(), packing.time_major_order(reverse=True)
    assert [forward[step].tolist() for step in packing.steps] == [[2, 0, 5], [3, 1], [4]]
    assert [backward[step].tolist() for step in packing.steps] == [[4, 1, 5], [3, 0], [2]]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=6), st.booleans())
def test_every_row_is_visited_once_and_a_sequence_keeps_its_place(lengths, reverse):
    packing = Packing(lengths)
    order = packing.time_major_order(reverse)
    assert sorted(order) == list(range(sum(lengths)))
    for step in packing.steps:
        assert packing.owners[order[step]].tolist() == packing.by_length[: step.stop - step.start].tolist()


def test_taking_rows_is_an_embedding_lookup_with_an_ignored_id():
    [matrix] = variables((4, 3))
    rows = np.array([[3, NO_ROW, 0], [3, 3, NO_ROW]])
    expected = F.embed_id(rows, matrix, ignore_label=NO_ROW)
    assert_same_function([take_rows(matrix, rows)], [expected], [matrix])
    assert_numerical_gradients(lambda: [take_rows(matrix, rows)], [matrix])


def test_rows_with_one_destination_add_up():
    values = np.float32([[1, 2], [10, 20], [100, 200]])
    total = sum_rows(values, np.array([2, 0, 2]), size=4)
    assert total.tolist() == [[10, 20], [0, 0], [101, 202], [0, 0]]
    assert total.dtype == np.float32
