import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.skipping import skip_outside_ci

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")  # the tests' matrices are too small to share out

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The optional folder of reference data beside the checkout, with its corpora as the mirror."""
    if not (SHARED / "corpora").is_dir():
        skip_outside_ci("needs the reference data in ../shared")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HITACHI_MRP_MIRROR", str(SHARED / "corpora"))
        yield SHARED


@pytest.fixture(scope="session")
def sample(shared):
    """The organisers' 89 sample sentences."""
    from hitachi_mrp.corpora.sample import sample_examples

    return sample_examples()
