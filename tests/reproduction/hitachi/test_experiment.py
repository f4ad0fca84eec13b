"""The `reproduce` commands refuse a part of the settings that none of their jobs would read."""

import pytest

from hitachi_mrp.errors import UserError
from tests.reproduction.users import User


@pytest.mark.parametrize(
    ("command", "text", "place"),
    [
        ("table3", "bert: off\nimproved: {amr: {beam_width: 2}}", "`improved`"),
        ("table3", "bert: off\nmultitask: {epochs: 1}", "`multitask`"),
        ("table1", "bert: off\nall: {lambda_biaffine: 2}", "`lambda_biaffine` in `all`"),
        ("table3", "sdp: {extra_data: on}", "`extra_data` in `sdp`"),
        ("ablations", "bert: off\nfine_tuning: {epochs: 1}", "`fine_tuning`"),
    ],
)
def test_it_is_refused_by_name(tmp_path, command, text, place):
    user = User(tmp_path)
    user.command = command
    (tmp_path / "settings.yaml").write_text(text)
    with pytest.raises(UserError, match=f"settings.yaml: {place} would have no effect"):
        user.would_run("--corpus demo")


def test_what_is_off_or_empty_asks_for_nothing(tmp_path):
    user = User(tmp_path)
    user.set(improved=None, multitask={}, sdp={"extra_data": False})
    assert "train.sfl.sdp.1" in user.would_run("--corpus demo")
