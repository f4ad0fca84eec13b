"""`hitachi-mrp train`, on the demo corpus written out as a user's files."""

import re
import shutil
from dataclasses import replace
from importlib.metadata import version

import pytest
import yaml
from typer.testing import CliRunner

import hitachi_mrp
from hitachi_mrp.cli.main import app
from hitachi_mrp.corpora.corpus import SUPPLIED
from hitachi_mrp.corpora.splits import hold_out
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.scoring.metrics import METRICS
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.state import SavedState
from tests.builders import sentence
from tests.models import blank_tagger, tiny_model
from tests.networks import SCHEDULE, SIZES, demo_corpus
from tests.pretrained import write_tiny_bert, write_tiny_elmo, write_tiny_glove


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HITACHI_MRP_MIRROR", str(tmp_path / "no mirror"))
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump({"glove": None, "all": SIZES | SCHEDULE}))
    with blank_tagger(tmp_path / "cache"):
        yield


def graphs(*frameworks, count=10):
    return [example.graphs[name] for example in demo_corpus().train[:count] for name in frameworks]


def train(folder, gold, *options, out="my model"):
    write_mrp(folder / "gold.mrp", gold)
    arguments = ["train", "gold.mrp", "--out", out, "--settings", "tiny.yaml", *options]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_model_parses_every_framework_of_the_files(tmp_path):
    result = train(tmp_path, graphs(*FRAMEWORKS))
    assert "Sentences: 9 for training, 1 for validation" in result.stderr
    assert "UCCA: epoch 1 of 2" in result.stderr
    assert "Without the SEM-I" in result.stderr
    parsed = hitachi_mrp.load(tmp_path / "my model").parse("Ann sees an owl.")
    assert {name: problems(graph) for name, graph in parsed.items()} == {name: [] for name in FRAMEWORKS}
    logs = read_json(tmp_path / "my model" / "training.json")
    assert {task: len(log["curve"]) for task, log in logs.items()} == {
        "sdp": 2,
        "eds": 2,
        "ucca": 2,
        "amr": 2,
    }
    dm, amr = (read_json(tmp_path / "my model" / name / "card.json") for name in ("dm", "amr"))
    assert dm["package_version"] == version("hitachi-mrp") and dm["training_data"] == {"gold.mrp": SUPPLIED}
    assert dm["validation"]["early_stopping"] == {
        "labeled_dependencies_f1": logs["sdp"]["best"]["dm"]["value"]
    }
    assert amr["validation"]["early_stopping"] == {"loss": -logs["amr"]["best"]["amr"]["value"]}
    assert (tmp_path / "my model" / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert not (tmp_path / "my model.partial").exists()


def test_one_framework_trains_alone_with_the_named_features(tmp_path):
    write_tiny_glove(tmp_path / "glove.txt", ["the"])
    write_tiny_elmo(tmp_path / "elmo")
    write_tiny_bert(tmp_path / "bert")
    options = "--framework", "psd", "--glove", "glove.txt", "--elmo", "elmo", "--bert", "bert"
    train(tmp_path, graphs("dm", "psd", "amr"), *options)
    assert list(hitachi_mrp.load(tmp_path / "my model").parse("Owls hunt.")) == ["psd"]
    bundles = sorted(path.name.partition("-")[0] for path in (tmp_path / "my model" / "features").iterdir())
    assert bundles == ["bert", "elmo", "glove"]


def test_a_validation_file_takes_the_place_of_the_held_out_tenth(tmp_path):
    write_mrp(tmp_path / "dev.mrp", [example.graphs["dm"] for example in demo_corpus().stopping])
    result = train(tmp_path, graphs("dm"), "--validation", "dev.mrp")
    assert "Sentences: 10 for training, 4 for validation" in result.stderr


def test_a_validation_sentence_is_never_trained_on(tmp_path):
    write_mrp(tmp_path / "dev.mrp", graphs("dm", count=3))
    result = train(tmp_path, graphs("dm"), "--validation", "dev.mrp")
    assert "Left out of training, as validation has them too: 3 sentences" in result.stderr
    assert "Sentences: 7 for training, 3 for validation" in result.stderr


def test_a_validation_graph_that_gives_no_targets_is_counted(tmp_path):
    held = [example.graphs["ucca"] for example in demo_corpus().stopping]
    held[0] = replace(held[0], edges=[replace(edge, label="CT") for edge in held[0].edges])
    write_mrp(tmp_path / "dev.mrp", held)
    result = train(tmp_path, graphs("ucca"), "--validation", "dev.mrp")
    assert re.search("Discarded 1: ucca: .*, in validation", result.stderr)


def test_discarded_graphs_are_counted_with_the_reason(tmp_path):
    gold = graphs("amr")
    gold[2], gold[4] = replace(gold[2], tops=[]), replace(gold[4], tops=[])
    gold[5] = replace(gold[5], text=" ")
    result = train(tmp_path, gold)
    assert "Discarded 2: amr: ill-formed (the first: gold.mrp, line 3: no top" in result.stderr
    assert "Discarded 1: amr: the text is blank (the first: gold.mrp, line 6)" in result.stderr
    assert "Sentences: 6 for training, 1 for validation" in result.stderr


def test_the_same_command_continues_to_the_weights_of_an_unbroken_run(tmp_path, monkeypatch):
    train(tmp_path, graphs("dm", "amr"), out="unbroken")
    save, saved = SavedState.save, []

    def stop_in_the_second_task(self, progress, *arrays):
        save(self, progress, *arrays)
        saved.append(progress.epoch)
        if len(saved) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(SavedState, "save", stop_in_the_second_task)
    assert train(tmp_path, graphs("dm", "amr")).exit_code != 0
    assert not (tmp_path / "my model").exists()
    train(tmp_path, graphs("dm", "amr"))
    assert saved == [1, 2, 1, 2]
    for path in ("dm/01/weights.h5", "amr/01/weights.h5"):
        assert (tmp_path / "my model" / path).read_bytes() == (tmp_path / "unbroken" / path).read_bytes()


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        (lambda: [], [], "no graph to train on"),
        (lambda: graphs("eds"), [], "eds needs training sentences with graphs in dm and eds"),
        (lambda: graphs("dm"), ["--framework", "amr"], "no usable amr graph"),
        (lambda: graphs("dm", count=1), [], "one dm sentence cannot serve for both"),
        (lambda: graphs("dm", count=2) * 2, [], "line 3: .* the second dm graph with that id"),
        (lambda: [replace(graphs("dm")[0], text=None)], [], "line 1: .* no `input`"),
        (lambda: [replace(graphs("amr")[0], text="a " * 601)], [], "line 1: .* 601 tokens; the limit is 600"),
        (lambda: [graphs("dm")[0], replace(graphs("amr")[0], text="Hi")], [], "line 2: .* another sentence"),
        (lambda: graphs("dm"), ["--glove", "missing.txt"], "missing.txt, which does not exist"),
    ],
)
def test_a_mistake_is_named_before_any_training(tmp_path, gold, options, message):
    with pytest.raises(UserError, match=message):
        train(tmp_path, gold(), *options)
    assert not list(tmp_path.glob("my model*"))


def test_an_existing_folder_is_never_replaced(tmp_path):
    (tmp_path / "my model").mkdir()
    (tmp_path / "my model" / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match="never replaces"):
        train(tmp_path, graphs("dm"))
    assert (tmp_path / "my model" / "notes.txt").read_text() == "mine"


def test_a_tenth_of_each_framework_is_held_out_and_copies_stay_together():
    examples = [
        Example(sentence(f"dm{n}", id=f"{n}{copy}"), {"dm": None}) for n in range(30) for copy in "ab"
    ]
    examples += [Example(sentence(f"amr{n}", id=str(n)), {"amr": None}) for n in range(5)]
    training, held = hold_out(examples)
    assert sorted(name for example in held for name in example.graphs) == ["amr"] + ["dm"] * 6
    assert len(training) == 58
    assert not {e.sentence.text for e in training} & {e.sentence.text for e in held}


def set_beside_the_tiny_sizes(folder, **changes):
    (folder / "tiny.yaml").write_text(yaml.safe_dump({"glove": None, "all": SIZES | SCHEDULE} | changes))


def saved_settings(folder, framework):
    return read_json(folder / "my model" / framework / "01" / "network.json")["settings"]


def test_the_improved_section_changes_training_and_decoding(tmp_path):
    improved = {"sdp": {"encoder_size": 6}, "psd": {"epochs": 3}, "dm": {"semi_filter": "off"}}
    set_beside_the_tiny_sizes(tmp_path, improved=improved)
    result = train(tmp_path, graphs("dm", "psd"))
    dm, psd = saved_settings(tmp_path, "dm"), saved_settings(tmp_path, "psd")
    assert (dm["encoder_size"], dm["epochs"], dm["semi_filter"]) == (6, 2, False)
    assert (psd["encoder_size"], psd["epochs"], psd["semi_filter"]) == (6, 3, True)
    logs = read_json(tmp_path / "my model" / "training.json")
    assert {run: (len(log["curve"]), *log["best"]) for run, log in logs.items()} == {
        "dm": (2, "dm"),
        "psd": (3, "psd"),
    }
    assert "PSD: epoch 1 of 3" in result.stderr


def test_trials_make_a_search_that_keeps_the_best_on_validation(tmp_path):
    rates = {"learning_rate": {"log10_uniform": [-2.6, -1.9], "chosen": 0.5}}
    wider = SCHEDULE | {"epochs": 12, "encoder_layers": 1}  # the tiny sizes learn nothing, and would all tie
    set_beside_the_tiny_sizes(tmp_path, trials={"sdp": 3}, sdp=rates, all=wider)
    result = train(tmp_path, graphs("dm", count=30))
    ((kept, log),) = read_json(tmp_path / "my model" / "training.json").items()
    scores = log["best"]["dm"]["trials"]
    assert list(scores) == ["sdp.1", "sdp.2", "sdp.3"]
    assert scores[kept] == max(scores.values()) > min(scores.values())
    assert f"of trial {kept[-1]}, with validation" in result.stderr
    assert saved_settings(tmp_path, "dm")["learning_rate"] <= 0.1
    assert not (tmp_path / "my model.partial").exists()


@pytest.mark.parametrize(
    ("changes", "place"),
    [
        ({"multitask": {"epochs": 1}}, "`multitask`"),
        ({"fine_tuning": {"epochs": 1}}, "`fine_tuning`"),
        ({"held_out": {"sdp": [1, 1]}}, "`held_out`"),
        ({"redwoods": ["."]}, "`redwoods`"),
        ({"czengvallex": "tiny.yaml"}, "`czengvallex`"),
        ({"all": {"amr_repeats": 2}}, "`amr_repeats` in `all`"),
        ({"amr": {"epochs": 1}}, "`epochs` in `amr`"),
        ({"sdp": {"derived_psd": True}}, "`derived_psd` in `sdp`"),
        ({"trials": {"ucca": 2}}, "`ucca` in `trials`"),
        ({"improved": {"psd": {"epochs": 1}}}, "`epochs` in `improved.psd`"),
        ({"improved": {"dm": {"extra_data": "yes"}}}, "`extra_data` in `improved.dm`"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(tmp_path, changes, place):
    set_beside_the_tiny_sizes(tmp_path, **changes)
    with pytest.raises(UserError, match=f"tiny.yaml: {place} would have no effect"):
        train(tmp_path, graphs("dm"))
    assert not list(tmp_path.glob("my model*"))


def test_an_empty_folder_keeps_its_mode_and_a_read_only_one_is_refused(tmp_path):
    (folder := tmp_path / "my model").mkdir(0o500)
    with pytest.raises(UserError, match="read-only"):
        train(tmp_path, graphs("dm"))
    folder.chmod(0o700)
    train(tmp_path, graphs("dm"))
    assert folder.stat().st_mode & 0o777 == 0o700 and (folder / "dm").is_dir()


def test_our_additions_are_the_default_and_the_papers_system_an_option(tmp_path):
    switches = "concept_lexicon", "softmax_parents", "repetition_penalty"
    train(tmp_path, graphs("amr"))
    assert all(map(saved_settings(tmp_path, "amr").get, switches))
    shutil.rmtree(tmp_path / "my model")
    train(tmp_path, graphs("amr"), "--system", "paper")
    assert not any(map(saved_settings(tmp_path, "amr").get, switches))


def test_the_epochs_and_the_seed_win_over_the_settings_file(tmp_path):
    set_beside_the_tiny_sizes(tmp_path, seed=5, sdp={"epochs": 4}, improved={"dm": {"epochs": 6}})
    for out, seed in (("my model", "0"), ("same", "0"), ("other", "2")):
        train(tmp_path, graphs("dm"), "--epochs", "1", "--seed", seed, out=out)
    assert len(read_json(tmp_path / "my model" / "training.json")["sdp"]["curve"]) == 1
    first, same, other = (
        (tmp_path / out / "dm/01/weights.h5").read_bytes() for out in ("my model", "same", "other")
    )
    assert first == same != other


def test_it_ends_with_each_frameworks_own_metric_as_score_would_give_it(tmp_path):
    held = [graph for example in demo_corpus().stopping for graph in example.graphs.values()]
    write_mrp(tmp_path / "dev.mrp", held)
    result = train(tmp_path, graphs(*FRAMEWORKS), "--validation", "dev.mrp")
    results = hitachi_mrp.load(tmp_path / "my model").parse_file(tmp_path / "dev.mrp")
    parsed = [graph for each in results for graph in each.graphs.values()]
    for name, metric in zip(FRAMEWORKS, ["sdp", "sdp", "edm", "ucca", "smatch"], strict=True):
        f1 = METRICS[metric].score(name, held, parsed).total().f
        assert re.search(
            f"{name.upper()}: kept .* validation {METRICS[metric].title} F1 {f1:.3f}", result.stderr
        )
        card = read_json(tmp_path / "my model" / name / "card.json")
        assert card["validation"]["score"] == {"metric": metric, "f1": f1, "graphs": 4}


def test_fine_tuning_keeps_the_features_and_the_data_and_lists_a_new_label(tmp_path):
    write_tiny_glove(tmp_path / "glove.txt", ["the"])
    train(tmp_path, graphs("dm", "psd"), "--glove", "glove.txt", out="first")
    (tmp_path / "glove.txt").unlink()
    relabelled = [replace(g, edges=[replace(e, label="NEW") for e in g.edges]) for g in graphs("dm")]
    write_mrp(tmp_path / "new.mrp", relabelled + graphs("amr"))
    arguments = ["train", "new.mrp", "--init", "first", "--out", "my model", "--epochs", "2"]
    CliRunner().invoke(app, arguments, catch_exceptions=False)
    old, new = (read_json(tmp_path / out / "dm/01/network.json") for out in ("first", "my model"))
    assert new["codecs"]["dm"]["edge_labels"] == [*old["codecs"]["dm"]["edge_labels"], "NEW"]
    assert new["fingerprints"] == old["fingerprints"] != {}
    assert saved_settings(tmp_path, "amr")["encoder_size"] == SIZES["encoder_size"]
    assert read_json(tmp_path / "my model/dm/card.json")["training_data"].keys() == {"gold.mrp", "new.mrp"}
    shutil.rmtree(tmp_path / "first")
    assert list(hitachi_mrp.load(tmp_path / "my model").parse("Owls hunt.")) == ["dm", "amr"]


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ({"amr": {"encoder_size": 9}}, [], "--init takes `encoder_size` from"),
        ({"improved": {"amr": {"informed_edges": True}}}, [], "--init takes `informed_edges` from"),
        ({}, ["--bert", "off"], "--init takes `bert` from"),
        ({}, ["--system", "paper"], "--init takes the system from"),
        ({}, ["--init", "."], "is not a model folder"),
    ],
)
def test_fine_tuning_refuses_what_it_cannot_do(tmp_path, settings, options, message):
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(settings))
    with pytest.raises(UserError, match=message):
        train(tmp_path, graphs("amr"), "--init", str(tiny_model(tmp_path / "first", ["amr"])), *options)
