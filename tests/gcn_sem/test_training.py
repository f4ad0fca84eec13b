import shutil
from dataclasses import replace

import numpy as np
import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, write_json
from hitachi_mrp.gcn_sem.language_model import train_elmo
from hitachi_mrp.gcn_sem.parser import GcnSemParser
from hitachi_mrp.gcn_sem.training import CRITERION, train_tagger
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.batches import Epochs
from tests.builders import sentence
from tests.taggers import elmo_settings, tagger_settings, tiny_corpus

pytestmark = pytest.mark.usefixtures("own_cache")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_memorises_graphs_and_the_folder_can_be_moved(elmo_folder, tmp_path):
    corpus = replace(tiny_corpus(), stopping=tiny_corpus().train)
    elmo = shutil.copytree(elmo_folder, tmp_path / "elmo")
    train_tagger(
        tagger_settings(epochs=30, dropout=0, learning_rate=0.05), 0, corpus, elmo, tmp_path / "model"
    )
    shutil.rmtree(elmo)
    moved = (tmp_path / "model").rename(tmp_path / "moved")
    assert read_json(moved / "training.json")["best"][CRITERION]["value"] == 1
    graphs = GcnSemParser.load(moved).parse([each.sentence for each in corpus.train])
    assert graphs == [each.graphs["ucca"] for each in corpus.train]


def test_an_interrupted_run_goes_on_to_the_same_files(elmo_folder, model, tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    runs = {
        elmo_folder: lambda *rest: train_elmo(elmo_settings(), 0, tiny_corpus(), *rest),
        model: lambda *rest: train_tagger(tagger_settings(), 0, tiny_corpus(), elmo_folder, *rest),
    }
    for unbroken, train in runs.items():
        folder, heard = tmp_path / unbroken.name, []
        with pytest.raises(KeyboardInterrupt):
            train(folder, interrupt)
        assert not folder.exists()
        train(folder, heard.append)
        assert heard == [2 / 3, 1] and contents(folder) == contents(unbroken)
        train(folder, interrupt)  # a finished run is not made again


def test_batches_of_like_lengths_cover_each_epoch_in_a_new_order():
    epochs, orders = Epochs(range(23), batch_size=4, seed=0, length=lambda item: item), []
    for _ in range(2):
        *full, last = (next(epochs) for _ in range(6))
        assert sorted([*np.ravel(full), *last]) == list(range(23))
        assert np.ravel(sorted(full)).tolist() == sorted(np.ravel(full))
        orders.append(full)
    assert sorted(orders[0]) != orders[0] != orders[1]


@pytest.mark.parametrize(
    ("part", "message"), [("train", "needs syntactic trees"), ("stopping", "development data has no ucca")]
)
def test_data_that_cannot_serve_is_refused(part, message, elmo_folder, tmp_path):
    bare = [Example(sentence(each.sentence.text), each.graphs) for each in tiny_corpus().train]
    corpus = replace(tiny_corpus(), **{part: bare if part == "train" else []})
    with pytest.raises(UserError, match=message):
        train_tagger(tagger_settings(), 0, corpus, elmo_folder, tmp_path)


def changed(name, **changes):
    return lambda folder: write_json(folder / name, read_json(folder / name) | changes)


def without_card(folder):
    (folder / "card.json").unlink()
    changed("gcn-sem.json", format=1)(folder)
    return folder


def test_the_card_has_the_kept_epochs_score_and_a_model_without_one_parses_the_same(model, tmp_path):
    best = read_json(model / "training.json")["best"][CRITERION]["value"]
    assert read_json(model / "card.json")["validation"] == {"early_stopping": {CRITERION: best}}
    older = without_card(shutil.copytree(model, tmp_path / "model"))
    sentences = [each.sentence for each in tiny_corpus().train]
    assert GcnSemParser.load(older).parse(sentences) == GcnSemParser.load(model).parse(sentences)


@pytest.mark.parametrize("name", ["card.json", "weights.h5", "elmo/elmo_weights.hdf5"])
def test_a_damaged_or_missing_file_is_named(model, tmp_path, name):
    copy = shutil.copytree(model, tmp_path / "model")
    (copy / name).write_bytes((copy / name).read_bytes()[:-4] + b"abcd")
    with pytest.raises(UserError, match=f"{name} (differs|is not JSON)"):
        GcnSemParser.load(copy)
    (copy / name).unlink()
    with pytest.raises(UserError, match=f"incomplete: it has no {name}"):
        GcnSemParser.load(copy)


def linked(folder):
    (folder / "weights.h5").symlink_to((folder / "weights.h5").rename(folder.parent / "outside.h5"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (changed("gcn-sem.json", format=3), r"not a model that this release can read \(format"),
        (changed("gcn-sem.json", tagsets={"entity_types": [], "labels": ["A"]}), "has shape"),
        (changed("elmo/elmo_options.json", trained_on=None), "other ELMo weights"),
        (lambda folder: (folder / "weights.h5").write_bytes(b"cut"), r"cannot read .*weights\.h5"),
        (lambda folder: shutil.rmtree(folder / "elmo"), "not an ELMo folder"),
        (linked, "symbolic link"),
    ],
)
def test_a_damaged_model_without_a_card_is_named(model, tmp_path, damage, message):
    damage(without_card(shutil.copytree(model, tmp_path / "model")))
    with pytest.raises(UserError, match=message):
        GcnSemParser.load(tmp_path / "model")


def test_elmo_s_vectors_are_standardised_on_the_training_text(model):
    tagger = GcnSemParser.load(model).tagger
    vectors = (tagger.vectors([each.sentence for each in tiny_corpus().train]) - tagger.centre) * tagger.scale
    np.testing.assert_allclose(vectors.mean(axis=0), 0, atol=1e-4)
    np.testing.assert_allclose(vectors.std(axis=0), 0.3, rtol=0.1)
