import pytest

from tests.released import unpacked


@pytest.fixture
def released_record(tmp_path):
    """`results/open` as release 0.1.0 had it."""
    return unpacked("record", tmp_path) / "open"
