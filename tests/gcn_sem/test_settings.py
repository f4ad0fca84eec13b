import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.gcn_sem.settings import SIZES, GcnSemSettings


def resolve(tmp_path, text, size="small"):
    (tmp_path / "own.yaml").write_bytes(text.encode())
    return GcnSemSettings.resolve(size, tmp_path / "own.yaml")


def test_the_values_of_section_4_2():
    paper, small = map(GcnSemSettings.resolve, ["paper", "small"])
    assert (paper.elmo.size, paper.tagger.epochs) == (1024, 100)
    for tagger in (paper.tagger, small.tagger):
        assert (tagger.gcn_size, tagger.lstm_size, tagger.dropout, tagger.batch_size) == (256, 300, 0.5, 16)


@pytest.mark.parametrize("size", SIZES)
def test_an_overlay_changes_only_what_it_names(tmp_path, size):
    plain = GcnSemSettings.resolve(size)
    own = resolve(tmp_path, "\ufeffelmo:\r\ntagger:\r\n  gcn: no\r\n  learning_rate: 1e-5\r\n", size)
    assert own.tagger == plain.tagger.model_copy(update={"gcn": False, "learning_rate": 1e-5})
    assert own.elmo == plain.elmo and resolve(tmp_path, "", size) == plain


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epochs: 3", "`epochs` is none of the keys seed, elmo, tagger"),
        ("tagger: {epoch: 3}", "in `tagger`, `epoch` is none of the keys .*epochs"),
        ("tagger: 3", "in `tagger`, settings are written as"),
        ("- 3", "settings are written as"),
        ("tagger: {epochs: true}", "in `tagger`, `epochs` is not a switch"),
        ("tagger: {epochs: yes}", "tagger.epochs: .*valid integer"),
        ("tagger: {dropout: 1}", "tagger.dropout: .*less than 1"),
        ("tagger: {head_tags: [index]}", "tagger.head_tags.0: .*'offset'"),
        ("elmo: {size: 7}", "elmo.size: .*multiple of 2"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    with pytest.raises(UserError, match=f"own.yaml: {message}"):
        resolve(tmp_path, text)


def test_an_unknown_size():
    with pytest.raises(UserError, match="`huge` is none of paper, small"):
        GcnSemSettings.resolve("huge")


def test_numbers_are_decimal_and_a_switch_can_be_a_word(tmp_path):
    tagger = resolve(tmp_path, "tagger: {epochs: 010, gcn: off, projective: No}").tagger
    assert (tagger.epochs, tagger.gcn, tagger.projective) == (10, False, False)
