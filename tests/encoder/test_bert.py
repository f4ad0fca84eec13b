import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from hitachi_mrp.encoder import bert_files
from hitachi_mrp.encoder.bert import Bert, windows
from hitachi_mrp.encoder.transformer import ChainerTransformer, CpuTransformer
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.nn.device import select_device
from tests.pretrained import BYTE_PIECES, PIECES, only_vocabulary, write_tiny_bert

SENTENCES = [["<ROOT>", "The", "cat", "sleeps"], [], ["dog"], ["cat"], ["a", "b"] * 50, ["dog"]]


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HITACHI_MRP_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def folder(tmp_path):
    return write_tiny_bert(tmp_path / "bert")


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return Bert(str(write_tiny_bert(tmp_path_factory.mktemp("bert"))))


def last_layer(bert, pieces):
    return bert.network([[PIECES.index(piece) for piece in ["[CLS]", *pieces, "[SEP]"]]])[0][1:-1]


def test_a_token_is_the_mean_of_its_pieces(bert):
    the, sleep, ing, cat = last_layer(bert, ["the", "sleep", "##ing", "cat"])
    (features,) = bert.embed([["The", "sleeping", "cat"]])
    np.testing.assert_allclose(features, [the, (sleep + ing) / 2, cat], atol=1e-6)


@pytest.mark.parametrize("token", ["", " ", "\u200b", "\u0301"])
def test_a_token_with_no_pieces_is_unknown(bert, token):
    (features,) = bert.embed([["the", token, "cat"]])
    np.testing.assert_allclose(features, last_layer(bert, ["the", "[UNK]", "cat"]), atol=1e-6)


def test_a_reserved_word_in_the_text_is_only_text(bert):
    spelled = last_layer(bert, ["[", "s", "##e", "##p", "]"])
    np.testing.assert_allclose(bert.embed([["[SEP]"]])[0][0], spelled.mean(axis=0), atol=1e-6)


@given(st.lists(st.lists(st.text(), max_size=20), max_size=3))
def test_any_token_gets_one_finite_row(bert, sentences):
    assert bert.shape == (16,)
    for sentence, features in zip(sentences, bert.embed(sentences), strict=True):
        assert (features.shape, features.dtype) == ((len(sentence), 16), np.float32)
        assert np.isfinite(features).all()


@pytest.mark.parametrize("budget", [5, 1000])
@pytest.mark.parametrize("precision", ["float32", "mixed"])
def test_a_sentence_does_not_depend_on_its_batch(tmp_path, monkeypatch, budget, precision):
    monkeypatch.setattr(CpuTransformer, "pieces_at_once", budget)
    bert = Bert(str(write_tiny_bert(tmp_path, width=128)), precision=precision)
    sentences = [*SENTENCES, *(list("abcdefghijklmnopqrst")[:length] for length in range(20))]
    together, backwards = bert.embed(sentences), bert.embed(sentences[::-1])[::-1]
    for sentence, features, again in zip(sentences, together, backwards, strict=True):
        np.testing.assert_array_equal(features, again)
        tolerance = 0 if bert.is_batch_invariant else 1e-5
        np.testing.assert_allclose(features, bert.embed([sentence])[0], rtol=0, atol=tolerance)


def test_int8_features_are_near_the_exact_ones_and_cached_apart(bert, folder):
    quantised = Bert(str(folder), precision="mixed")
    exact, near = (np.concatenate(each.embed(SENTENCES)) for each in (bert, quantised))
    assert 1e-4 < np.linalg.norm(near - exact) / np.linalg.norm(exact) < 0.2
    assert quantised.fingerprint == bert.fingerprint and quantised.cache_key != bert.cache_key


def test_int8_features_of_other_hardware_are_cached_apart(folder, monkeypatch):
    keys = [Bert(str(folder), precision="mixed").cache_key for _ in range(2)]
    encode = CpuTransformer.__call__
    monkeypatch.setattr(CpuTransformer, "__call__", lambda *given: [1.001 * x for x in encode(*given)])
    assert keys[0] == keys[1] != Bert(str(folder), precision="mixed").cache_key


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize(("arithmetic", "least", "most"), [("float32", 0, 1e-5), ("float16", 1e-5, 1e-2)])
def test_the_network_for_a_gpu_is_the_one_for_a_cpu(tmp_path, kind, arithmetic, least, most):
    folder, sequences = write_tiny_bert(tmp_path, kind=kind), [[2, 7, 3], [2], [5, 6, 7, 8, 9] * 4]
    here = Bert(str(folder)).network
    there = ChainerTransformer(folder / "model.safetensors", here.config, arithmetic, select_device(None))
    wanted, got = (np.concatenate(network(sequences)) for network in (here, there))
    assert got.dtype == np.float32
    assert least <= np.linalg.norm(got - wanted) / np.linalg.norm(wanted) < most


def test_a_damaged_conversion_is_named(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    Bert(str(folder)).embed(SENTENCES)
    [converted] = (tmp_path / "cache").rglob("model.bin")
    converted.write_bytes(converted.read_bytes()[:1000])
    with pytest.raises(UserError, match=f"{converted.parent}.*delete it"):
        Bert(str(folder)).embed(SENTENCES)


def test_roberta_reads_each_word_after_a_space_and_has_two_positions_fewer(tmp_path):
    roberta = Bert(str(write_tiny_bert(tmp_path, kind="roberta")))
    pieces = [BYTE_PIECES.index(piece) for piece in ["<s>", "Ġ", "A", "Ġ", "<", "s", ">", "</s>"]]
    [vectors] = roberta.network([pieces])
    expected = [vectors[1:3].mean(axis=0), vectors[3:7].mean(axis=0)]
    np.testing.assert_allclose(roberta.embed([["A", "<s>"]])[0], expected, atol=1e-6)
    assert roberta.embed([["a"] * 100])[0].shape == (100, 16)


@given(st.integers(0, 300), st.integers(2, 62))
def test_windows_keep_each_piece_once_and_with_context(length, capacity):
    pieces, outputs = range(length), []
    for window in windows(length, capacity):
        context = pieces[window.context]
        assert len(context) == min(length, capacity)
        for piece in context[window.output]:
            assert piece - context[0] >= min(piece, capacity // 4)
            assert context[-1] - piece >= min(length - 1 - piece, capacity // 4)
            outputs.append(piece)
    assert outputs == list(pieces)


def test_a_long_sentence_is_read_in_windows(bert):
    tokens = np.random.default_rng(0).choice(list("abcdefg"), 80).tolist()  # 62 fit between the marks
    expected = [*last_layer(bert, tokens[:62])[:40], *last_layer(bert, tokens[-62:])[-40:]]
    np.testing.assert_allclose(bert.embed([tokens])[0], expected, atol=1e-5)


def test_the_weight_names_of_the_original_checkpoints_are_read(bert, folder):
    weights = load_file(folder / "model.safetensors")
    renamed = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): weight
        for name, weight in weights.items()
    }
    save_file(renamed, folder / "model.safetensors")
    np.testing.assert_array_equal(Bert(str(folder)).embed(SENTENCES)[0], bert.embed(SENTENCES)[0])


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_the_fingerprint_follows_every_file_but_not_the_place(bert, folder, name):
    assert Bert(str(folder)).fingerprint == bert.fingerprint
    with (folder / name).open("ab") as file:
        file.write(b" ")
    assert Bert(str(folder)).fingerprint != bert.fingerprint


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_truncated_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(UserError, match=name):
        Bert(str(folder)).embed(SENTENCES)
    (folder / name).unlink()
    with pytest.raises(UserError, match=f"it has no {name}") as caught:
        Bert(str(folder))
    assert not isinstance(caught.value, UnavailableError)  # or the table would go on without its BERT rows


@pytest.mark.parametrize("options", [None, {"do_lower_case": True}, {"do_lower_case": False}])
def test_a_vocabulary_serves_as_the_tokenizer(folder, options):
    words = [["Owls", "HUNT", "café"]]
    [expected] = Bert(str(folder)).embed(words)
    only_vocabulary(folder)
    if options:
        (folder / "tokenizer_config.json").write_text(json.dumps(options))
    [found] = Bert(str(folder)).embed(words)
    assert np.array_equal(found, expected) == (options != {"do_lower_case": False})


def test_a_vocabulary_for_another_kind_of_tokenizer_is_refused(folder):
    (only_vocabulary(folder) / "tokenizer_config.json").write_text(
        '{"tokenizer_class": "BertJapaneseTokenizer"}'
    )
    with pytest.raises(UserError, match="tokenizer_class"):
        Bert(str(folder))


def test_a_missing_folder_is_not_looked_for_on_the_hub(folder):
    shutil.rmtree(folder)
    with pytest.raises(UnavailableError, match="there is no BERT folder"):
        Bert(str(folder))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "gpt2"}, "model_type: gpt2 is not supported"),
        ({"hidden_act": "relu"}, "hidden_act"),
        ({"num_attention_heads": 3}, "not a multiple"),
        ({"num_hidden_layers": 3}, r"has no weight encoder\.layer\.2"),
        ({"intermediate_size": 5}, "has shape"),
        ({"vocab_size": 5}, "more word pieces"),
    ],
)
def test_settings_that_do_not_fit_are_refused(folder, change, message):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(UserError, match=message):
        Bert(str(folder)).embed(SENTENCES)


def test_a_name_with_a_number_keeps_that_many_layers(tmp_path, monkeypatch):
    folder = write_tiny_bert(tmp_path / "bert")
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(bert_files, "_from_hub", lambda _, name: folder / name)
    whole, cut = Bert("lab/tiny"), Bert("lab/tiny:1")
    assert cut.fingerprint != whole.fingerprint
    assert not np.allclose(cut.embed(SENTENCES)[0], whole.embed(SENTENCES)[0])
    first_layer = write_tiny_bert(tmp_path / "first")
    config = json.loads((first_layer / "config.json").read_text()) | {"num_hidden_layers": 1}
    (first_layer / "config.json").write_text(json.dumps(config))
    np.testing.assert_array_equal(cut.embed(SENTENCES)[0], Bert(str(first_layer)).embed(SENTENCES)[0])
    for count in (0, 99):
        with pytest.raises(UserError, match=f"cannot keep {count} layers"):
            Bert(f"lab/tiny:{count}")
