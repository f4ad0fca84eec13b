import numpy as np
import pytest

from hitachi_mrp.config.tasks import task_settings
from hitachi_mrp.errors import UserError
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.registry import frameworks_of
from hitachi_mrp.training.network import Network
from tests.networks import NO_DROPOUT, NO_FEATURES, demo_corpus, loss_sums, only, tiny_network, tiny_settings

EXAMPLES = demo_corpus().train[:3]
ENCODER = ["word_drop", "pos_drop", "lemma_drop", "encoder_dropout"]
REACHED = {  # Appendix A.1 and Table 4: the terms that each dropout rate bears on
    **dict.fromkeys(ENCODER, "edge label frame remote decoder coverage anchor"),
    "biaffine_dropout": "edge label remote",
    "edge_dropout": "edge remote",
    "label_dropout": "label",
    "frame_dropout": "frame",
    "pointer_dropout": "ucca/decoder",
    "decoder_dropout": "amr/edge amr/label amr/decoder coverage",
    "anchor_dropout": "anchor",
}


def untrained(task, examples):
    return Network.untrained(tiny_settings(task), frameworks_of(task), examples, Lexicons(), NO_FEATURES)


@pytest.mark.parametrize("rate", NO_DROPOUT)
def test_each_dropout_reaches_its_own_terms_in_training_only(rate):
    task = "multitask" if rate in task_settings()["multitask"].model_fields else "eds"
    plain, network = loss_sums(tiny_network(task), EXAMPLES), tiny_network(task, **{rate: 0.5})
    assert loss_sums(network, EXAMPLES) == plain
    np.random.seed(0)
    with chainer.no_backprop_mode():
        dropped = network(network.instances(EXAMPLES)[0])
    reached = {term for term in plain if {term[1], "/".join(term)} & set(REACHED[rate].split())}
    assert {term for term in plain if dropped[term].item() != plain[term]} == reached


def test_multi_task_training_has_every_head_but_eds():
    assert list(untrained("multitask", EXAMPLES).heads) == ["dm", "psd", "ucca", "amr"]


def test_the_vocabularies_come_from_the_sentences_and_node_labels_that_are_trained_on():
    known = untrained("amr", [only(EXAMPLES[0], "amr"), only(EXAMPLES[1], "dm")]).vocabularies
    assert set(known.form.entries) == {token.form.lower() for token in EXAMPLES[0].sentence.tokens}
    assert "person.0" in known.lemma.entries


def test_training_data_without_the_framework_is_refused():
    with pytest.raises(UserError, match="the training data has no psd graph"):
        untrained("sdp", [only(example, "dm") for example in EXAMPLES])
