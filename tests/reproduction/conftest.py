import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def released_record(tmp_path):
    """`results/open` as release 0.1.0 had it."""
    with tarfile.open(Path(__file__).parents[1] / "released" / "record.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "open"
