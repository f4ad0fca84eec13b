"""The settings of each run: the paper's, the search over them, and users' own files."""

from pathlib import Path

import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.config.tasks import fixes_a_shape, task_settings
from hitachi_mrp.errors import UserError

# Typed from the paper's text, apart from resources/paper/.
EMBEDDINGS = {
    "word_size": 100,
    "lemma_size": 100,
    "pos_size": 100,
    "entity_size": 100,
    "glove_mlp": 125,
    "elmo_mlp": 512,
}
IN_THE_TEXT = {"min_count": 4}
AMR_IN_THE_TEXT = {"beam_width": 5, "deep_small_size": 512, "shallow_wide_size": 1024}
COMMON, DOZAT = (0.9, 0.999), (0, 0.95)
_ = None  # not a setting of that run

CHOSEN_FOR = [("sdp", "dm"), ("sdp", "psd"), ("ucca", "ucca"), ("amr", "amr")]
TABLE_4 = {
    "word_drop": (0.1, 0.1, 0.1, 0.1),
    "pos_drop": (0.1, 0.4, 0.1, 0.2),
    "lemma_drop": (0.2, 0.1, 0.4, 0.2),
    "encoder_layers": (3, 2, 2, 3),
    "encoder_size": (512, 512, 512, 512),
    "encoder_dropout": (0.25, 0.5, 0.5, 0.1),
    "biaffine_dropout": (0.45, 0.2, 0.2, 0.2),
    "edge_dropout": (0.25, 0.25, 0.25, 0.25),
    "learning_rate": (0.000858, 0.000675, 0.00117, 0.00059),
    "adam_betas": (COMMON, COMMON, DOZAT, DOZAT),
    "edge_mlp": (600, 600, 500, 600),
    "label_mlp": (600, 600, 400, 600),
    "frame_mlp": (600, 600, _, _),
    "frame_dropout": (0.55, 0.55, _, _),
    "label_dropout": (0.33, 0.5, 0.25, 0.33),
    "pointer_dropout": (_, _, 0.5, _),
    "decoder_type": (_, _, _, "deep small"),
    "decoder_dropout": (_, _, _, 0.33),
    "lambda_edge": (_, _, 0.3, _),
    "lambda_label": (0.0210, 0.0242, 0.3, 0.395),
    "lambda_frame": (0.5, 0.5, _, _),
    "lambda_remote": (_, _, 0.2, _),
    "lambda_pointer": (_, _, 0.2, _),
    "lambda_coverage": (_, _, _, 0.339),
    "lambda_generation": (_, _, _, 0.271),
    "epochs": (50, 50, 40, 50),
    "batch_size": (64, 64, 100, 64),
}

TABLE_5_RUNS = ["multitask", "sdp", "ucca", "amr"]
TABLE_5 = {
    "encoder_layers": (3, 3, 3, 3),
    "encoder_size": (512, 512, 512, 512),
    "edge_mlp": (600, 600, 600, 600),
    "label_mlp": (600, 600, 600, 600),
    "frame_mlp": (600, 600, _, _),
    "decoder_type": ("deep small", _, _, "deep small"),
    "word_drop": (0.2, 0.1, 0.1, 0.1),
    "pos_drop": (0.2, 0.2, 0.1, 0.2),
    "lemma_drop": (0.2, 0.2, 0.4, 0.2),
    "encoder_dropout": (0.5, 0.25, 0.5, 0.1),
    "biaffine_dropout": (0.45, 0.45, 0.2, 0.2),
    "edge_dropout": (0.25, 0.25, 0.25, 0.25),
    "label_dropout": (0.33, 0.33, 0.25, 0.33),
    "frame_dropout": (_, 0.55, _, _),
    "pointer_dropout": (_, _, 0.5, _),
    "decoder_dropout": (_, _, _, 0.33),
    "learning_rate": (0.00006, 0.001, 0.00117, 0.00059),
    "adam_betas": (COMMON, DOZAT, DOZAT, DOZAT),
    "lambda_biaffine": (1.0, _, _, _),
    "lambda_edge": (_, _, 0.3, _),
    "lambda_label": (0.15, 0.025, 0.3, 0.395),
    "lambda_frame": (0.5, 0.5, _, _),
    "lambda_remote": (0.5, _, 0.2, _),
    "lambda_pointer": (0.08, _, 0.2, _),
    "lambda_generation": (1.2, _, _, 0.271),
    "lambda_coverage": (1.0, _, _, 0.339),
    "epochs": (60, 50, 40, 50),
    "batch_size": (128, 64, 100, 64),
}

NOT_IN_THE_PAPER = {"task", "bert_mlp", "max_gradient_norm", "patience", "min_updates"}
NOT_IN_THE_PAPER |= {"pointer_attention_size", "position_size", "order_lstm_size"}
NOT_IN_TABLE_5 = {"frame_dropout", "pointer_dropout", "decoder_dropout"}  # for multi-task training

# Table 4's search space: a set of choices, or the two ends of an interval.
SEARCHED_IN_ALL = {
    "word_drop": {0.1, 0.2, 0.4},
    "pos_drop": {0.1, 0.2, 0.4},
    "lemma_drop": {0.1, 0.2, 0.4},
    "encoder_layers": {2, 3},
    "encoder_size": {256, 512},
    "encoder_dropout": {0.1, 0.25, 0.5},
    "biaffine_dropout": {0.2, 0.45},
    "edge_dropout": {0.25, 0.4},
    "learning_rate": (10**-3.32, 10**-2.92),
    "adam_betas": {COMMON, DOZAT},
}
SEARCHED = {
    "sdp": {"frame_dropout": {0.2, 0.55}, "label_dropout": {0.33, 0.5}, "lambda_label": (0.02, 0.03)},
    "ucca": {"edge_mlp": {400, 500, 600}, "label_mlp": {400, 500, 600}, "label_dropout": {0.25, 0.33}},
    "amr": {
        "label_dropout": {0.33, 0.5},
        "decoder_type": {"deep small", "shallow wide"},
        "decoder_dropout": {0.25, 0.33, 0.5},
        "lambda_label": (0.1, 0.5),
        "lambda_coverage": (0.2, 0.4),
        "lambda_generation": (0.2, 0.4),
    },
}


def column(table, index):
    values = {key: row[index] for key, row in table.items() if row[index] is not None}
    return EMBEDDINGS | IN_THE_TEXT | (AMR_IN_THE_TEXT if "decoder_type" in values else {}) | values


def trials(recipe, task, count=None):
    return [recipe.trial(task, number) for number in range(1, (count or recipe.trials[task]) + 1)]


@pytest.fixture(scope="module")
def paper():
    return Recipe.resolve(presets("paper", "sample"))


@pytest.fixture
def resolve(tmp_path):
    def resolve(text):
        (tmp_path / "mine.yaml").write_bytes(text.encode())
        return Recipe.resolve([Overlay.read(tmp_path / "mine.yaml")])

    return resolve


def stated(settings, left_out):
    """Without the switches that are off. One that is on would be a value that the paper does not have."""
    return settings.model_dump(exclude=left_out, exclude_defaults=True)


@pytest.mark.parametrize("run", CHOSEN_FOR, ids=lambda run: run[1])
def test_single_runs_have_the_values_that_table_4_chose(paper, run):
    assert stated(paper.untuned(*run), NOT_IN_THE_PAPER) == column(TABLE_4, CHOSEN_FOR.index(run))


def test_multitask_training_is_table_5s(paper):
    assert stated(paper.untuned("multitask"), NOT_IN_THE_PAPER | NOT_IN_TABLE_5) == column(TABLE_5, 0)


@pytest.mark.parametrize("task", TABLE_5_RUNS[1:])
def test_fine_tuning_is_table_5s(paper, task):
    expected = column(TABLE_5, TABLE_5_RUNS.index(task))
    assert stated(paper.fine_tuning(task), NOT_IN_THE_PAPER) == expected


def test_the_paper_has_its_own_trials_and_bert_and_runs_every_epoch(paper):
    assert paper.trials == {"sdp": 20, "ucca": 50, "amr": 25}
    assert paper.features.bert.endswith("bert-large-uncased")
    assert paper.untuned("multitask").patience is None


@pytest.mark.parametrize("task", SEARCHED)
def test_the_search_fills_table_4s_space_and_varies_nothing_else(paper, task):
    drawn, space = trials(paper, task, 200), SEARCHED_IN_ALL | SEARCHED[task]
    for key, fixed in paper.untuned(task, "dm" if task == "sdp" else task):
        values, allowed = {getattr(trial, key) for trial in drawn}, space.get(key, {fixed})
        if isinstance(allowed, set):
            assert values == allowed, key
        else:
            low, high = allowed
            margin = (high - low) / 20
            assert low <= min(values) < low + margin and high - margin < max(values) <= high, key


def test_the_learning_rate_is_uniform_in_its_exponent(resolve):
    recipe = resolve("all: {learning_rate: {log10_uniform: [-5, -1], chosen: 0.001}}")
    assert 80 < sum(trial.learning_rate < 0.001 for trial in trials(recipe, "sdp", 200)) < 120


def test_the_seed_decides_the_trials(resolve):
    first, again, other = (trials(resolve(f"seed: {seed}"), "amr") for seed in (7, 7, 8))
    assert first == again
    assert len({*first, *other}) == 50


def test_fixing_one_setting_moves_no_other_draw(paper, resolve):
    expected = [trial.model_copy(update={"word_drop": 0.3}) for trial in trials(paper, "sdp")]
    assert trials(resolve("sdp: {word_drop: 0.3}"), "sdp") == expected


@pytest.mark.parametrize("corpus", ["demo", "sample"])
@pytest.mark.parametrize("task", SEARCHED)
def test_small_still_searches(corpus, task):
    recipe = Recipe.resolve(presets("small", corpus))
    assert len(set(trials(recipe, task))) == recipe.trials[task] >= 3


def test_every_run_on_the_sample_gets_300_updates():
    recipe = Recipe.resolve(presets("small", "sample"))
    runs = [recipe.untuned(*run) for run in [*CHOSEN_FOR, ("eds",), ("multitask",)]]
    runs += [recipe.fine_tuning(task) for task in task_settings() if task != "multitask"]
    for run in [*runs, *(trial for task in SEARCHED for trial in trials(recipe, task))]:
        assert 300 <= run.min_updates <= run.epochs * -(-73 // run.batch_size)


def test_a_narrower_section_wins(resolve):
    recipe = resolve("fine_tuning: {epochs: 5}\nucca: {epochs: 4, batch_size: 9}\nall: {epochs: 3}")
    assert [recipe.untuned(task).epochs for task in ("eds", "multitask")] == [3, 3]
    assert [recipe.trial(task, 1).epochs for task in ("sdp", "ucca")] == [3, 4]
    assert (recipe.fine_tuning("ucca").epochs, recipe.fine_tuning("ucca").batch_size) == (5, 9)


def test_a_later_overlay_wins():
    recipe = Recipe.resolve([Overlay(amr={"epochs": 4}, trials={"amr": 2}), Overlay(all={"epochs": 3})])
    assert recipe.untuned("amr").epochs == 3
    assert recipe.trials == {"sdp": 20, "ucca": 50, "amr": 2}


@pytest.mark.parametrize("task", ["sdp", "eds", "ucca", "amr"])
def test_fine_tuning_keeps_the_multitask_models_shapes(resolve, task):
    size = "{choices: [8], chosen: {multitask: 24}}"
    recipe = resolve(f"{task}: {{encoder_size: 8, min_count: 9}}\nmultitask: {{encoder_size: {size}}}")
    multitask = dict(recipe.untuned("multitask"))
    shapes = {
        key: value for key, value in recipe.fine_tuning(task) if fixes_a_shape(key) and key in multitask
    }
    assert shapes.items() <= multitask.items()
    assert (shapes["encoder_size"], shapes["min_count"]) == (24, 4)


@pytest.mark.parametrize(
    "text",
    [
        "all: {learning_rate: 1e-3}",
        "all: {learning_rate: '0.001'}",
        "all: {learning_rate: {uniform: [1e-3, 1e-3], chosen: 1e-3}}",
        "all: {learning_rate: {choices: [1e-3], chosen: 1E-3}}",
        "\ufeff---\r\n# mine\r\nall:\r\n    learning_rate: .001  # slower\r\n",
        "sdp:\ntrials:\nseed:\nall:\n  learning_rate: 0.001",
        "sdp: &slow {learning_rate: 0.001}\namr: {<<: *slow, epochs: 2}",
    ],
)
def test_yaml_as_people_type_it(resolve, paper, text):
    recipe = resolve(text)
    assert recipe.untuned("amr").learning_rate == recipe.trial("amr", 1).learning_rate == 0.001
    assert (recipe.seed, recipe.trials) == (paper.seed, paper.trials)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "all:\n#  epochs: 3\n"])
def test_an_empty_file_changes_nothing(resolve, paper, text):
    assert resolve(text) == paper


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("all:\nepochs: 2", "mine.yaml: `epochs` is not one of the top-level keys: seed,"),
        ("dm:", "`dm` is not one of the top-level keys"),
        ("all: {epoch: 2}", "mine.yaml: `all` has no setting `epoch`"),
        ("sdp: {beam_width: 2}", "`sdp` has no setting `beam_width`"),
        ("fine_tuning: {lambda_biaffine: 2}", "`fine_tuning` has no setting `lambda_biaffine`"),
        ("fine_tuning: {encoder_size: 8}", "takes `encoder_size` from `multitask`"),
        ("all: {epochs: 2}\nall: {batch_size: 3}", "mine.yaml, line 2: bad YAML: `all` comes twice"),
        ("all:\n  epochs: 2\n  epochs: 3", "line 3: bad YAML: `epochs` comes twice"),
        ("all:\n\tepochs: 2", "mine.yaml, line 2: bad YAML"),
        ("seed: 2019-13-03", "mine.yaml: bad YAML"),
        ("seed: 1\0", "mine.yaml: bad YAML"),
        ("epochs=2", "mine.yaml: settings are written as `key: value`"),
        ("trials: {sdp: 0}", "trials.sdp: Input should be greater than 0"),
        ("all: {epochs: 2.5}", "epochs: Input should be a valid integer"),
        ("all: {patience: true}", "patience: it is not a switch"),
        ("all: {patience: yes}", "patience: Input should be a valid integer"),
        ("all: {epochs: 1:30}", "epochs: Input should be a valid integer"),
        ("bert: on", "bert: it takes a path or a name, or `off`"),
        ("sdp: &a {epochs: 1}\namr: {<<: *a, epochs: 2, epochs: 3}", "`epochs` comes twice"),
        ("all:\n  word_drop: 0,1", "word_drop: Input should be a valid number"),
        ("multitask: {word_drop: 1}", "multitask: word_drop: Input should be less than 1"),
        ("fine_tuning: {learning_rate: .nan}", "learning_rate: Input should be"),
        ("amr: {decoder_type: deep}", "'deep small' or 'shallow wide'"),
        ("amr: {lambda_coverage: 0.9}", "add up to more than 1"),
        ("all: {psd_repeats: 7}\nimproved: {psd: {derived_psd: true}}", "Set psd_repeats: 1"),
        ("all: {word_drop: {choices: [0.1]}}", "`word_drop` in `all` is a bad range: chosen: Field required"),
        ("all: {word_drop: {chosen: 0.1}}", "exactly one of choices, uniform and log10_uniform"),
        ("all: {learning_rate: {log10_uniform: [0.001, 0.01], chosen: 0.01}}", "takes exponents"),
        ("sdp: {patience: {choices: [3], chosen: {dm: 3, sdp: 3}}}", "also needs a value for `psd`"),
        ("amr: {patience: {choices: [3], chosen: {amr: 3, dm: 4}}}", "is chosen for `dm`, which is not"),
        ("improved: {psd: {semi_filter: off}}", "`semi_filter` in `improved` is a setting of `dm`"),
        ("glove: absent.txt", "absent.txt, which does not exist"),
        ("elmo: ~no-such-user/elmo", "elmo, which does not exist"),
        ("bert: ./absent", "absent, which does not exist"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(resolve, text, message):
    with pytest.raises(UserError) as caught:
        resolve(text)
    (line,) = str(caught.value).splitlines()
    assert message in line


def test_features_can_be_named_or_turned_off(resolve):
    features = resolve("glove: spacy\nbert: owner/model").features
    assert (features.glove, features.elmo, features.bert) == ("spacy", None, "owner/model")
    assert resolve("{bert: owner/model:4}").features.bert == "owner/model:4"


@pytest.mark.parametrize("word", ["null", "off", "OFF", "no", "false"])
def test_the_words_that_turn_a_feature_off(resolve, word):
    assert resolve(f"bert: {word}").features.bert is None


def test_numbers_are_decimal_and_a_switch_can_be_a_word(resolve):
    recipe = resolve("ucca: {epochs: 010, ct_edges: off, order_lstm: No, annealing: on, tree_decoding: yes}")
    ucca = recipe.untuned("ucca")
    assert (ucca.epochs, ucca.ct_edges, ucca.order_lstm) == (10, False, False)
    assert (ucca.annealing, ucca.tree_decoding) == (True, True)


def test_paths_start_at_the_file_wherever_the_command_is_run(resolve, tmp_path, monkeypatch):
    (tmp_path / "elmo").mkdir()
    assert resolve("elmo: elmo").features.elmo == str(tmp_path / "elmo")
    monkeypatch.chdir(tmp_path / "elmo")
    assert Overlay.read(Path("../mine.yaml")).elmo == str(tmp_path / "elmo")


def test_on_the_open_corpus_psd_takes_dms_values_and_the_other_trainings_keep_the_papers():
    ours, paper = Recipe.resolve(presets("small", "open")), Recipe.resolve()
    assert ours.untuned("sdp", "psd") == ours.untuned("sdp", "dm")
    for key in ("pos_drop", "lemma_drop", "lambda_label"):
        for training in (
            lambda r: r.untuned("sdp", "dm"),
            lambda r: r.fine_tuning("sdp"),
            lambda r: r.trial("sdp", 2),
        ):
            assert getattr(training(ours), key) == getattr(training(paper), key)
