"""A test that needs ../shared cannot pass unseen in CI."""

import pytest

from tests import conftest


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_without_the_reference_data_a_test_skips_but_fails_in_ci(tmp_path, monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setattr(conftest, "SHARED", tmp_path / "absent")
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as caught:
        next(conftest.shared.__wrapped__())
    assert caught.type is outcome
