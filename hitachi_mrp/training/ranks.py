"""The processes that share one training run: just this one, or all that `mpiexec` started."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.nn.backend import Array, chainer

Item = TypeVar("Item")

_SIZE_VARIABLES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE")  # MPICH's launcher and its kin; Open MPI's
_to_host = chainer.backends.cuda.to_cpu


class Ranks:
    """The ranks of a run. This class is one process on its own, and `MpiRanks` is several."""

    rank, size, rank_on_machine = 0, 1, 0

    @property
    def leads(self) -> bool:
        """Only the leader validates, reports and writes."""
        return self.rank == 0

    def own_gpu(self, first: int | None) -> int | None:
        return None if first is None else first + self.rank_on_machine

    def own_share(self, batch: Sequence[Item]) -> Sequence[Item]:
        return batch[self.rank :: self.size]

    def broadcast(self, value: Item) -> Item:
        """Return the leader's value on every rank."""
        return value

    def copy_from_leader(self, arrays: Sequence[Array]) -> None:
        """Overwrite each array with the leader's."""

    def add_up(self, link: chainer.Link, loss: float) -> float:
        """Replace each gradient by its sum over the ranks, and return the sum of their losses."""
        return loss

    @contextmanager
    def failing_together(self) -> Iterator[None]:
        yield


ALONE = Ranks()


class MpiRanks(Ranks):
    """The ranks that `mpiexec` started. Arrays travel through host memory, so MPI need not know CUDA."""

    def __init__(self, communicator: Any) -> None:
        self.communicator = communicator
        self.rank, self.size = communicator.rank, communicator.size
        self.rank_on_machine = communicator.intra_rank

    def broadcast(self, value: Item) -> Item:
        return self.communicator.mpi_comm.bcast(value)

    def copy_from_leader(self, arrays: Sequence[Array]) -> None:
        for array in arrays:
            buffer = np.ascontiguousarray(_to_host(array))
            self.communicator.mpi_comm.Bcast(buffer)
            chainer.backend.copyto(array, buffer)

    def add_up(self, link: chainer.Link, loss: float) -> float:
        from mpi4py import MPI

        for _, parameter in sorted(link.namedparams()):
            # A rank that had no graph for some head has no gradients there.
            own = link.xp.zeros_like(parameter.array) if parameter.grad is None else parameter.grad
            total = np.array(_to_host(own), order="C")
            self.communicator.mpi_comm.Allreduce(MPI.IN_PLACE, total)
            parameter.grad = link.xp.asarray(total)
        return self.communicator.allreduce_obj(loss)

    @contextmanager
    def failing_together(self) -> Iterator[None]:
        """After an error, this process aborts the others as it exits, or they would wait for it for ever."""
        from mpi4py.run import set_abort_status

        try:
            yield
        except BaseException:
            set_abort_status(1)
            raise


@cache
def current_ranks() -> Ranks:
    started = max(int(os.environ.get(variable) or 1) for variable in _SIZE_VARIABLES)
    if started == 1:
        return ALONE
    try:
        import chainermn
        from mpi4py import MPI
    except (ImportError, RuntimeError) as error:  # mpi4py's RuntimeError is a missing MPI library
        cause = str(error).splitlines()[0]
        raise UnavailableError(f"{started} ranks need MPI ({cause}). Run: pip install mpi4py mpich") from None
    if MPI.COMM_WORLD.size != started:
        raise UserError(
            f"mpiexec started {started} ranks, but mpi4py sees {MPI.COMM_WORLD.size}. "
            "Use the mpiexec of the MPI library that mpi4py loads."
        )
    return MpiRanks(chainermn.create_communicator("naive"))
