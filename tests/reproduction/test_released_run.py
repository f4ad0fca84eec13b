"""A run folder that release 0.1.0 wrote opens whole."""

import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.reproduction.hitachi.documents import write_documents
from tests.released import unpacked
from tests.reproduction.users import User

CELL = "--corpus demo --variant sfl-ensemble --framework dm"


@pytest.fixture
def user(tmp_path):
    user = User(tmp_path)
    user.out = unpacked("run", tmp_path) / "run"
    with (tmp_path / "settings.yaml").open("a") as settings:
        settings.write("precision: float32\n")  # the changelog's step
    return user


def test_its_documents_are_written_again_with_the_same_scores(user):
    rows, ablations = user.read("table3.json")["rows"], user.read("ablations.json")
    write_documents(user.out)
    assert user.read("table3.json")["rows"] == rows and rows["sfl"]["dm"] > 0.5
    assert user.read("ablations.json") == ablations
    assert "No SEM-I filter" in read_text(user.out / "report.html")


def test_its_model_gives_its_predictions(user):
    parser = Parser.load(user.out / "models" / "sfl", ["dm"], Pretrained)
    graphs = parser.parse([example.sentence for example in demo_examples("test")])["dm"]
    assert graphs == read_mrp(user.out / "predictions" / "sfl.mrp")


@pytest.mark.slow
def test_its_jobs_are_kept_if_the_user_accepts_them(user):
    assert "train.sfl.sdp.1" in user.would_run(CELL)
    assert user.would_run(f"{CELL} --accept-older") == []
