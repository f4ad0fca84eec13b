import fcntl
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import h5py
import numpy as np
import pytest

from hitachi_mrp import digests as storage
from hitachi_mrp import load
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, write_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.parsing.model_folder import held_frameworks, restore, save_model, withdraw
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.training.checkpoint import save_network
from hitachi_mrp.training.ensemble import Ensemble
from tests.models import add_to_model, tiny_model
from tests.networks import NO_FEATURES, demo_corpus, network_for, same_weights, tiny_network, tiny_pretrained

SENTENCES = [example.sentence for example in demo_corpus().test[:2]]


@pytest.fixture
def pretrained(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "sources" / "cache"))
    return tiny_pretrained(tmp_path / "sources")


@pytest.fixture
def model(tmp_path, pretrained):
    return tiny_model(tmp_path / "model", ["dm"], pretrained)


def without_cards(model):
    """As models were saved before they listed their files."""
    for card in model.glob("*/card.json"):
        card.unlink()
    write_json(model / "model.json", {"format": 1})
    return model


def bundles(model):
    return sorted(path.name.split("-")[0] for path in (model / "features").iterdir())


def in_bundle(model, pattern):
    (path,) = model.glob(f"features/{pattern}")
    return path


def test_a_parser_gives_every_framework_and_opens_the_features_once(tmp_path):
    opened = []
    model = tiny_model(tmp_path / "model")
    parser = Parser.load(model, FRAMEWORKS, lambda sources: opened.append(sources) or NO_FEATURES)
    found = {name: [(g.framework, g.id) for g in graphs] for name, graphs in parser.parse(SENTENCES).items()}
    assert found == {name: [(name, one.id) for one in SENTENCES] for name in FRAMEWORKS}
    assert len(opened) == 1
    assert same_weights(parser.ensembles["dm"].members[0].dm, tiny_network("sdp").dm)


def test_eds_starts_from_the_graphs_of_the_dm_ensemble(tmp_path):
    members = [tiny_network("sdp"), tiny_network("sdp", seed=1)]
    model = add_to_model(tiny_model(tmp_path / "model", ["eds"]), "dm", members, {"members": ["a", "b"]})
    dm = Ensemble("dm", members).parse(SENTENCES)
    eds = Ensemble("eds", [tiny_network("eds")]).parse(SENTENCES, {"dm": dm})
    assert dm != Ensemble("dm", members[:1]).parse(SENTENCES)
    assert Parser.load(model, ["eds"]).parse(SENTENCES) == {"dm": dm, "eds": eds}
    assert read_json(model / "dm" / "selection.json") == {"members": ["a", "b"]}


def test_a_folder_without_the_framework_or_its_foundation_is_refused(tmp_path):
    model = tiny_model(tmp_path / "model", ["eds"])
    for wanted, missing in [("amr", "amr"), ("eds", "dm")]:
        with pytest.raises(UserError, match=f"holds no {missing} model"):
            Parser.load(model, [wanted])
    with pytest.raises(UserError, match=r"not a model folder.*Try .*model"):
        Parser.load(tmp_path, ["dm"])


def test_a_copy_parses_the_same_without_the_sources_or_the_cache(model, pretrained, tmp_path):
    expected = Ensemble("dm", [network_for("dm", pretrained=pretrained)]).parse(SENTENCES)
    copy = shutil.copytree(model, tmp_path / "else where")
    shutil.rmtree(model), shutil.rmtree(tmp_path / "sources")
    assert Parser.load(copy, ["dm"]).parse(SENTENCES) == {"dm": expected}
    files = [path for path in copy.rglob("*") if path.is_file()]
    assert [path for path in files if str(tmp_path).encode() in path.read_bytes()] == []
    assert {path.suffix for path in files} <= {"", ".json", ".txt", ".h5", ".hdf5", ".npy", ".safetensors"}


def test_files_are_linked_where_they_can_be_and_else_copied(model, pretrained, tmp_path, monkeypatch):
    source = tmp_path / "sources" / "bert" / "model.safetensors"
    assert in_bundle(model, "*/model.safetensors").samefile(source)

    def another_disk(*_, **__):
        raise OSError("Invalid cross-device link")

    monkeypatch.setattr("os.link", another_disk)
    copied = in_bundle(tiny_model(tmp_path / "other", ["dm"], pretrained), "*/model.safetensors")
    assert not copied.samefile(source) and copied.read_bytes() == source.read_bytes()


def test_jobs_that_save_at_once_share_one_bundle(pretrained, tmp_path):
    for name in FRAMEWORKS:
        save_network(network_for(name, pretrained=pretrained), tmp_path / name, [name])
    model = tmp_path / "model"
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda name: save_model(model, name, [tmp_path / name], pretrained, {}), FRAMEWORKS))
    assert held_frameworks(model) == list(FRAMEWORKS) and bundles(model) == ["bert", "elmo", "glove"]


def test_features_stay_only_while_a_framework_uses_them(model, pretrained):
    tiny_model(model, ["psd"], pretrained)
    assert bundles(tiny_model(model, ["dm"])) == ["bert", "elmo", "glove"]
    assert bundles(tiny_model(model, ["psd"])) == []


def test_a_failed_save_leaves_the_old_model(model, pretrained, tmp_path):
    save_network(tiny_network("sdp", pretrained, seed=1), tmp_path / "new", ["dm"])
    before = Parser.load(model, ["dm"]).parse(SENTENCES)
    with pytest.raises(TypeError):
        save_model(model, "dm", [tmp_path / "new"], pretrained, {"not JSON": object()})
    assert Parser.load(model, ["dm"]).parse(SENTENCES) == before


def test_a_newer_format_asks_for_an_upgrade(model):
    write_json(model / "model.json", {"format": 3})
    with pytest.raises(UserError, match=r"format 3.*Upgrade"):
        Parser.load(model, ["dm"])


def test_paths_in_the_description_are_not_followed(model):
    without_cards(model)
    path, before = model / "dm" / "01" / "network.json", Parser.load(model, ["dm"]).parse(SENTENCES)
    write_json(path, read_json(path) | {"features": {"glove": str(model.parent / "absent")}})
    assert Parser.load(model, ["dm"]).parse(SENTENCES) == before
    write_json(path, read_json(path) | {"fingerprints": {"bert": "/../../sources"}})
    with pytest.raises(UserError, match="damaged fingerprint"):
        Parser.load(model, ["dm"])


@pytest.mark.parametrize(
    "part", ["model.json", "dm", "dm/card.json", "dm/01/weights.h5", "features", "features/*/rows.npy"]
)
def test_a_symbolic_link_is_refused(model, tmp_path, part):
    (path,) = model.glob(part)
    path.symlink_to(path.rename(tmp_path / "outside"))
    with pytest.raises(UserError, match="symbolic link"):
        Parser.load(model, ["dm"])


@pytest.mark.parametrize("part", ["dm/01/weights.h5", "features/*/elmo_weights.hdf5"])
@pytest.mark.parametrize("way", ["link", "storage", "virtual"])
def test_hdf5_that_points_at_another_file_is_refused(model, tmp_path, part, way):
    (path,), outside = without_cards(model).glob(part), str(tmp_path / "outside")
    with h5py.File(path, "a") as file:
        if way == "link":
            file["group/x"] = h5py.ExternalLink(outside, "x")
        elif way == "storage":
            file.create_dataset("group/x", (1,), "f4", external=[(outside, 0, 4)])
        else:
            layout = h5py.VirtualLayout((1,), "f4")
            layout[:] = h5py.VirtualSource(outside, "x", (1,))
            file.create_virtual_dataset("group/x", layout)
    with pytest.raises(UserError, match="'group/x' from elsewhere"):
        Parser.load(model, ["dm"])


def test_a_pickled_array_is_not_unpickled(model, tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.save(in_bundle(without_cards(model), "*/rows.npy"), np.array([MakesFolder()]))
    with pytest.raises(UserError, match=r"word vectors in .* are damaged"):
        Parser.load(model, ["dm"])
    assert not (tmp_path / "ran").exists()


def test_a_missing_or_changed_feature_is_named(model):
    tokenizer = in_bundle(without_cards(model), "*/tokenizer.json")
    tokenizer.write_text(tokenizer.read_text() + " ")
    with pytest.raises(UserError, match="other bert weights"):
        Parser.load(model, ["dm"])
    shutil.rmtree(tokenizer.parent)
    with pytest.raises(UserError, match="incomplete: it has no features/bert-"):
        Parser.load(model, ["dm"])


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_withdrawn_framework_takes_its_features_along_and_comes_back(model, tmp_path):
    before, archive = contents(tiny_model(model, ["psd"])), tmp_path / "archive" / "dm"
    weights = in_bundle(model, "*/model.safetensors").stat()
    withdraw(model, "dm", archive)
    assert held_frameworks(model) == read_json(model / "model.json")["frameworks"] == ["psd"]
    assert bundles(model) == [] and list(Parser.load(model, ["psd"]).ensembles) == ["psd"]
    assert os.path.samestat(in_bundle(archive, "*/model.safetensors").stat(), weights)
    restore(model, "dm", archive)
    assert contents(model) == before


def test_withdrawing_never_overwrites_a_model(model, tmp_path):
    withdraw(model, "dm", tmp_path / "archive")
    tiny_model(model, ["dm"])
    for move in (withdraw, restore):
        with pytest.raises(UserError, match="exists"):
            move(model, "dm", tmp_path / "archive")


def test_an_interrupted_move_is_completed_by_repeating_it(model, tmp_path, monkeypatch):
    before, left = contents(tiny_model(model, ["psd"])), [0]

    def interrupting(call):
        def counted(*arguments):
            left[0] -= 1
            if left[0] == 0:
                raise KeyboardInterrupt
            return call(*arguments)

        return counted

    monkeypatch.setattr(os, "rename", interrupting(os.rename))
    monkeypatch.setattr(os, "replace", interrupting(os.replace))
    for steps in count(1):
        interrupted = False
        for move, held in ((withdraw, ["psd"]), (restore, ["dm", "psd"])):
            left[0] = steps
            with suppress(KeyboardInterrupt):
                move(model, "dm", tmp_path / "archive")
            interrupted, left[0] = interrupted or left[0] <= 0, 0
            assert set(read_json(model / "model.json")["frameworks"]) <= set(held_frameworks(model))
            move(model, "dm", tmp_path / "archive")
            assert read_json(model / "model.json")["frameworks"] == held_frameworks(model) == held
        assert contents(model) == before
        if not interrupted:
            break
    assert steps > 5


def test_an_older_framework_is_withdrawn_and_restored_beside_a_newer_one(model, tmp_path):
    withdraw(without_cards(model), "dm", tmp_path / "archive")
    restore(tiny_model(model, ["psd"]), "dm", tmp_path / "archive")
    assert read_json(model / "model.json") == {"format": 1, "frameworks": ["dm", "psd"], "cards": ["psd"]}
    assert load(model).frameworks == ["dm", "psd"]


@pytest.fixture
def ensemble(tmp_path, pretrained):
    """A copy, so that damage does not reach the sources through hard links."""
    networks = [tiny_network("sdp", pretrained, seed=seed) for seed in range(2)]
    saved = add_to_model(tmp_path / "saved", "dm", networks, {"members": ["a", "b"]})
    return shutil.copytree(tiny_model(saved, ["psd"]), tmp_path / "copy")


def zero_second_half(path):
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))


def test_the_loss_of_any_file_or_damage_to_it_is_named(ensemble):
    files = [path for part in ("dm", "features") for path in (ensemble / part).rglob("*") if path.is_file()]
    assert len(files) == 15
    for path in files:
        content, name = path.read_bytes(), re.escape(path.relative_to(ensemble).as_posix())
        zero_second_half(path)
        with pytest.raises(UserError, match=f"damaged: {name} differs|{name} is not JSON"):
            load(ensemble)
        path.unlink()
        with pytest.raises(UserError, match=f"incomplete: it has no {name}"):
            load(ensemble)
        path.write_bytes(content)
    assert load(ensemble).frameworks == ["dm", "psd"]


def test_a_member_of_another_model_is_refused(ensemble):
    shutil.copytree(ensemble / "dm" / "02", ensemble / "dm" / "03")
    with pytest.raises(UserError, match="dm/03 is not one of its networks"):
        load(ensemble)


def test_a_lost_framework_is_noticed_unless_only_others_are_named(ensemble):
    shutil.rmtree(ensemble / "dm")
    tiny_model(ensemble, ["ucca"])
    with pytest.raises(UserError, match="has lost its dm model"):
        load(ensemble)
    assert load(ensemble, "psd").frameworks == ["psd"]


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("dm/02", shutil.rmtree, "has no dm/02/network.json"),
        ("dm/01/weights.h5", os.unlink, "has no dm/01/weights.h5"),
        ("dm/01/weights.h5", zero_second_half, "cannot read .*weights.h5"),
        ("features/*/vectors.npy", zero_second_half, "many word vectors .* are zero"),
        ("psd", shutil.rmtree, "has lost its psd model"),
    ],
)
def test_an_older_model_is_checked_as_far_as_it_can_be(ensemble, pattern, damage, message):
    write_json(without_cards(ensemble) / "training.json", {"sdp": {"best": {"dm": {}, "psd": {}}}})
    damage(*ensemble.glob(pattern))
    with pytest.raises(UserError, match=message):
        load(ensemble)


def test_a_card_cannot_name_a_file_outside_the_folder(model):
    path = model / "dm" / "card.json"
    write_json(path, read_json(path) | {"files": {"../sources/bert/config.json": ""}})
    with pytest.raises(UserError, match="outside the model folder"):
        load(model)


def test_large_files_are_read_once_and_again_after_a_change(ensemble, monkeypatch):
    hashed, digest = [], storage.file_digest
    monkeypatch.setattr(storage, "_QUICK_TO_HASH", 0)
    monkeypatch.setattr(storage, "file_digest", lambda path: hashed.append(path) or digest(path))
    before = sorted((path, path.stat().st_mtime_ns) for path in [ensemble, *ensemble.rglob("*")])
    load(ensemble)
    assert hashed and len(set(hashed)) == len(hashed)
    hashed.clear()
    load(ensemble)
    assert hashed == []
    assert before == sorted((path, path.stat().st_mtime_ns) for path in [ensemble, *ensemble.rglob("*")])
    zero_second_half(in_bundle(ensemble, "*/vectors.npy"))
    with pytest.raises(UserError, match=r"vectors\.npy differs"):
        load(ensemble)


def test_checking_needs_no_writable_cache(ensemble, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(storage, "_QUICK_TO_HASH", 0)
    assert load(ensemble, "psd").frameworks == ["psd"]


def test_saving_replaces_damaged_features_instead_of_listing_them(ensemble, pretrained):
    zero_second_half(in_bundle(ensemble, "*/vectors.npy"))
    assert load(tiny_model(ensemble, ["psd"], pretrained)).frameworks == ["dm", "psd"]


def test_weights_load_while_another_program_locks_them(model):
    with (model / "dm" / "01" / "weights.h5").open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert load(model).frameworks == ["dm"]
