import numpy as np
import pytest

from hitachi_mrp.encoder.bert import Bert
from tests.pretrained import write_tiny_bert

pytestmark = pytest.mark.oracle

SENTENCES = [
    ["<ROOT>", "The", "ferry", "did", "n't", "wait", "for", "the", "café", "'s", "owner", "."],
    ["Hello"],
    ["Rain"],
    ["Unrepeatable", "3.14", "well-meant", "a b", "東京", "🙂", "x" * 101],
    ["[CLS]", "and", "[SEP]", "[MASK]", "</s>"],
]


@pytest.fixture(scope="module", params=["tiny", "google-bert/bert-base-uncased", "FacebookAI/roberta-base"])
def models(request, tmp_path_factory):
    """Ours, and a function that gives the features of one sentence by way of transformers."""
    import torch
    from transformers import AutoModel, AutoTokenizer, BertTokenizer

    name = request.param
    if name == "tiny":
        name = str(write_tiny_bert(tmp_path_factory.mktemp("bert"), positions=512))
    if "roberta" in name:
        tokenizer = AutoTokenizer.from_pretrained(name, split_special_tokens=True, add_prefix_space=True)
    else:
        tokenizer = BertTokenizer.from_pretrained(name, split_special_tokens=True)
    model = AutoModel.from_pretrained(name, add_pooling_layer=False).eval()

    def reference(tokens):
        inputs = tokenizer(tokens, is_split_into_words=True, return_tensors="pt")
        with torch.no_grad():
            pieces = model(**inputs).last_hidden_state[0].numpy()
        owners = np.array(inputs.word_ids())
        return np.stack([pieces[owners == index].mean(axis=0) for index in range(len(tokens))])

    return Bert(name), reference


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-3, strict=True)


def test_a_batch_of_sentences(models):
    bert, reference = models
    for sentence, features in zip(SENTENCES, bert.embed(SENTENCES), strict=True):
        assert_close(features, reference(sentence))


def test_a_sentence_of_two_windows(models):
    bert, reference = models
    tokens = np.random.default_rng(0).choice(["the", "cat", "dog", "sleep", "."], 600).tolist()
    (features,) = bert.embed([tokens])
    assert_close(features[:300], reference(tokens[:510])[:300])
    assert_close(features[300:], reference(tokens[-510:])[-300:])
