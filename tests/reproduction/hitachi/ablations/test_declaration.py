"""A user's file of ablations."""

import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.ablations.declaration import Arm, read_ablations


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "own.yaml").write_bytes(text.encode(encoding))
        return read_ablations(tmp_path / "own.yaml")

    return read


@pytest.mark.parametrize(
    ("change", "frameworks"),
    [
        ("encoder_layers: 1", list(FRAMEWORKS)),
        ("softmax_parents: true", ["ucca", "amr"]),
        ("joint_training: false", ["dm", "psd"]),
        ("ensemble: true", ["dm", "psd", "ucca"]),
        ("gold_dm: true", ["eds"]),
    ],
)
def test_by_default_it_is_for_the_frameworks_that_have_its_keys(read, change, frameworks):
    assert read(f"mine: {{change: {{{change}}}}}")["mine"].applies_to == frameworks


def test_eds_can_change_the_dm_that_it_starts_from(read):
    assert read("mine: {frameworks: eds, change: {semi_filter: false}}")["mine"].applies_to == ["eds"]


def test_the_baseline_reaches_both_arms(read):
    text = "mine:\r\n  title:\r\n  baseline: {bert: yes, epochs: 9}\r\n  change: {epochs: 3}\r\n"
    arms = read(text, "utf-8-sig")["mine"].arms
    assert arms == (Arm(bert=True, settings={"epochs": 9}), Arm(bert=True, settings={"epochs": 3}))


def test_an_arm_can_be_a_row_of_table_3(read):
    mine = read("mine: {corpus: open, baseline: {variant: bert-sfl}, change: {variant: bert-mtl}}")["mine"]
    assert ([arm.row for arm in mine.arms], mine.corpus) == (["bert-sfl", "bert-mtl"], "open")
    assert (Arm().row, Arm(fine_tuning="table4").row) == (None, "bert-mtl-ft")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "an ablation is written as `NAME:`"),
        ("- change: {epochs: 3}", "an ablation is written as `NAME:`"),
        ("mine:", "`mine`: a name is followed by indented"),
        ("false: {change: {epochs: 3}}", "Put it in quotes"),
        ("mine: {epochs: 3}", "`epochs` is not one of an ablation's keys: title, "),
        ("mine: {title: Mine}", "change: Field required"),
        ("mine: {change: {beam_widht: 3}}", "no setting `beam_widht`. Is it `beam_width`"),
        ("mine: {change: {settings: {epochs: 3}}}", "no setting `settings`"),
        ("mine: {change: {bert: large}}", "bert: Input should be a valid boolean"),
        ("mine: {frameworks: [sdp], change: {epochs: 3}}", "`sdp` is not one of the frameworks"),
        ("mine: {frameworks: [amr], change: {ensemble: true}}", "amr has no setting `ensemble`"),
        ("mine: {change: {beam_width: 2, ct_edges: false}}", "no framework has all"),
        ("mine: {baseline: {epochs: 3}, change: {epochs: 3}}", "only repeats `baseline`"),
        ("mine: {baseline: {fine_tuning: table5}, change: {encoder_size: 8}}", "takes `encoder_size` from"),
        ("mine: {baseline: {fine_tuning: table5}, change: {bert: false}}", "takes `bert` from"),
        ("mine: {baseline: {variant: bert-mtl}, change: {encoder_size: 8}}", "takes `encoder_size` from"),
        (
            "mine: {baseline: {variant: bert-sfl}, change: {fine_tuning: table4}}",
            "bert-sfl has no fine-tuning",
        ),
        ("mine: {change: {variant: sfl-ensemble}}", "variant: Input should be"),
        ("mine: {corpus: wsj, change: {epochs: 3}}", "`wsj` is not one of the corpora"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(UserError, match=f"own.yaml: .*{message}"):
        read(text)
