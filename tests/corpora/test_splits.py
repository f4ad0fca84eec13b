from collections import Counter

import pytest

from hitachi_mrp.corpora.splits import SAMPLE, HeldOut, appendix_a, hold_out, split
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.text.sentence import Example, Sentence


def made_up(kind, frameworks, count):
    ids = [f"{kind}-{number}" for number in range(count)]
    return [Example(Sentence(id, "", ()), {name: Graph(id, name) for name in frameworks}) for id in ids]


def ids(examples):
    return [example.sentence.id for example in examples]


@pytest.fixture(scope="module")
def release():
    return [
        *made_up("wsj", ["dm", "psd", "eds"], 2100),
        *made_up("ucca", ["ucca"], 1050),
        *made_up("amr", ["amr"], 2020),
        *made_up("several", FRAMEWORKS, 90),
        *made_up("two", ["ucca", "amr"], 30),
    ]


def test_appendix_a_holds_out_only_sentences_of_one_group(release):
    parts = split(release, appendix_a({}))
    train, stopping, tuning = (Counter(id.split("-")[0] for id in ids(part)) for part in parts)
    assert stopping == {"wsj": 500, "ucca": 300, "amr": 500}
    assert tuning == {"wsj": 1500, "ucca": 700, "amr": 1500}
    assert train == {"wsj": 100, "ucca": 50, "amr": 20, "several": 90, "two": 30}
    assert sorted(id for part in parts for id in ids(part)) == sorted(ids(release))


def test_the_draw_does_not_depend_on_the_order(release):
    assert split(release, appendix_a({}))[1:] == split(release[::-1], appendix_a({}))[1:]


def test_more_data_in_other_frameworks_moves_no_validation_sentence():
    examples = made_up("several", FRAMEWORKS, 40)
    assert split(examples, SAMPLE)[1:] == split([*made_up("amr", ["amr"], 40), *examples], SAMPLE)[1:]


def test_too_few_sentences_is_an_error():
    with pytest.raises(UserError, match="needs 5 sentences in just amr, and there are 4"):
        split(made_up("amr", ["amr"], 4), [HeldOut(("amr",), 2, 3)])


def test_the_sample_holds_out_the_same_8_and_8_in_every_framework(sample):
    train, stopping, tuning = split(sample, SAMPLE)
    assert (len(train), len(stopping), len(tuning)) == (73, 8, 8)
    assert len({*ids(train), *ids(stopping), *ids(tuning)}) == 89
    assert all(set(example.graphs) == set(FRAMEWORKS) for example in stopping + tuning)


def test_a_tenth_of_a_sixth_framework_is_held_out():
    examples = [Example(Sentence(str(n), f"Owl {n}", ()), {"toy": Graph(str(n), "toy")}) for n in range(30)]
    assert list(map(len, hold_out(examples))) == [27, 3]
