import pytest

from hitachi_mrp.corpora.lexicons import load_semi
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.reproduction.hitachi.references import ceiling

REQUIRED = {"dm": 0.95, "psd": 0.93, "eds": 0.88, "ucca": 0.98, "amr": 0.90}


@pytest.fixture(scope="module")
def lexicons(shared):
    return Lexicons(load_semi())


@pytest.mark.parametrize("framework", REQUIRED)
def test_the_round_trip_on_the_sample_reaches_its_ceiling(sample, lexicons, framework):
    assert ceiling(framework, sample, lexicons).all.f >= REQUIRED[framework]
