"""Two CPU ranks on this machine, under the `mpiexec` of requirements-mpi.txt."""

import os
import subprocess
import sys

import h5py
import numpy as np
import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, read_json
from hitachi_mrp.reproduction.improved.ranked import LOOPBACK, MPIEXEC, SHARED_MEMORY
from hitachi_mrp.training.ranks import ALONE, current_ranks
from tests.networks import NO_FEATURES
from tests.training import ranked


def on_two_ranks(scenario, folder):
    if not MPIEXEC.exists():
        pytest.skip("needs requirements-mpi.txt")
    command = [MPIEXEC, *LOOPBACK, "-n", "2", sys.executable, "-m", ranked.__name__, scenario, folder]
    environment = os.environ | SHARED_MEMORY | {"MPIEXEC_TIMEOUT": "600"}  # so that a deadlock fails
    return subprocess.run(command, cwd=PACKAGE.parent, env=environment, capture_output=True, text=True)


@pytest.mark.slow
def test_two_ranks_make_the_update_that_one_makes_on_the_joined_batch(tmp_path):
    result = on_two_ranks("updates", tmp_path)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "0.h5").read_bytes() == (tmp_path / "1.h5").read_bytes()
    with h5py.File(tmp_path / "1.h5") as file:
        for batch in ranked.BATCHES:
            loss, network = ranked.one_update(batch, ALONE)
            assert file[batch]["loss"][()] == pytest.approx(loss, rel=1e-5)
            for name, parameter in network.namedparams():
                gradient = np.zeros(parameter.shape) if parameter.grad is None else parameter.grad
                np.testing.assert_allclose(file[batch][f"gradient{name}"], gradient, rtol=1e-3, atol=1e-5)
                # Adam's first step is the gradient's sign, which for one near zero is only rounding.
                clear = (gradient == 0) if parameter.grad is None else (abs(gradient) > 1e-4)
                weight = file[batch][f"weight{name}"][...]
                np.testing.assert_allclose(weight[clear], parameter.array[clear], atol=1e-5)


@pytest.mark.slow
def test_a_whole_run_follows_one_ranks_curve_resumes_exactly_and_only_the_leader_writes(tmp_path):
    assert on_two_ranks("killed", tmp_path).returncode != 0
    result = on_two_ranks("runs", tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == ["reached 0.67", "reached 1.00"]
    assert [path.name for path in tmp_path.iterdir()] == ["0"]
    for name in ("training.json", "joint/weights.h5"):
        assert (tmp_path / "0/broken" / name).read_bytes() == (tmp_path / "0/unbroken" / name).read_bytes()
    ranked.WITHOUT_DROPOUT.run(ranked.CORPUS, NO_FEATURES, tmp_path / "alone")
    together, alone = (read_json(tmp_path / name / "training.json")["curve"] for name in ("0/plain", "alone"))
    for got, wanted in zip(together, alone, strict=True):
        assert got["loss"] == pytest.approx(wanted["loss"], rel=1e-4)
        assert got["validation"] == pytest.approx(wanted["validation"], rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "message"),
    [("failing", "only the second rank fails"), ("disagreeing", "rank 1 has other settings")],
)
def test_an_error_on_one_rank_ends_them_all(scenario, message, tmp_path):
    result = on_two_ranks(scenario, tmp_path)
    assert result.returncode == 1
    assert message in result.stderr and "Traceback" not in result.stderr
    assert not (tmp_path / "run").exists()


def test_ranks_without_mpi4py_are_refused_rather_than_each_training_alone(monkeypatch):
    monkeypatch.setenv("PMI_SIZE", "2")
    monkeypatch.setitem(sys.modules, "mpi4py", None)
    with pytest.raises(UserError, match=r"^2 ranks need MPI .* pip install mpi4py mpich$"):
        current_ranks.__wrapped__()
