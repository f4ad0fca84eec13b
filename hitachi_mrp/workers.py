"""`map` over several processes, with its results and errors in order.

The standard library's pools finish their queued work before they stop, and can hang if a worker is killed
as it answers. Here each worker has a pipe of its own, so that any process can end at any moment.
"""

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Self, TypeVar

from hitachi_mrp.errors import UserError
from hitachi_mrp.memory import lack_of_memory
from hitachi_mrp.supervisor import die_with

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A forked worker starts at once, and shares the models that are loaded. macOS cannot fork safely.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_AHEAD = 4  # results for each worker that may wait behind a slow item
_INTERRUPTS = {signal.SIGINT, signal.SIGTERM}
_MEMBERSHIPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def available_cores() -> int:
    """The cores that this process may use, given its CPU affinity, its control groups and its Slurm job."""
    limits = [len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1]
    for group in _control_groups("cpu"):
        quota = _numbers(group / "cpu.max") or _numbers(
            group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"
        )
        limits += [math.ceil(quota[0] / quota[1])] if quota else []
    return min(filter(None, [*limits, _slurm("CPUS_ON_NODE")]))


def available_megabytes() -> int:
    """The memory that this process and its children may use, given its control groups and its Slurm job."""
    import psutil

    sizes = [psutil.virtual_memory().total]
    for group in _control_groups("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            sizes += _numbers(group / name)
    granted = _slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * _slurm("CPUS_ON_NODE")
    return min(min(sizes) >> 20, granted or sys.maxsize)


def fitting_processes(megabytes: int) -> int:
    """How many processes of this size can each have a core and their memory, but at least one."""
    return max(1, min(available_cores(), available_megabytes() // megabytes))


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of this process's groups, of either version, and of those above, whose limits hold too.

    A container may see its own group as the root, and then the deeper folders do not exist.
    """
    with suppress(OSError):  # this is not Linux
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                root, group = _GROUPS / (controller if controllers else ""), Path(name.lstrip("/"))
                yield from (root / each for each in (group, *group.parents))


def _numbers(*files: Path) -> list[int]:
    """The numbers in the files, or none if a file is missing or sets no limit (`max` or `-1`)."""
    with suppress(OSError):
        words = [word for file in files for word in file.read_text().split()]
        if all(map(str.isdecimal, words)):
            return list(map(int, words))
    return []


def _slurm(name: str) -> int:
    """What Slurm has granted, which not every cluster enforces through control groups. 0 is no limit."""
    value = os.environ.get(f"SLURM_{name}", "")
    return int(value) if value.isdecimal() else 0


def thread_variables(threads: int) -> dict[str, str]:
    """The environment that limits the libraries which load later, and the processes which start later."""
    return dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), str(threads))


def use_one_thread() -> None:
    from threadpoolctl import threadpool_limits

    os.environ.update(thread_variables(1))
    threadpool_limits(1)


def ordered_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], workers: int
) -> Generator[_Result, None, None]:
    """`Workers.map`, with workers that end with the generator."""
    with Workers(workers) as pool:
        yield from pool.map(function, items)


class Workers:
    """Up to `count` processes, each on one BLAS thread. A count of one means this process alone.

    They start when there is work for them, and end with the `with` block or with this process.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._functions: dict[Connection, object] = {}  # the one that each worker has
        self._idle: list[Connection] = []
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def map(
        self, function: Callable[[_Item], _Result], items: Iterable[_Item]
    ) -> Generator[_Result, None, None]:
        """As the built-in `map`, which reads its items only a little ahead. One can run at a time.

        An error, of the function or of `items`, is raised after the results before it. The function, the
        items and the results must be picklable, and the function reaches each worker once.
        """
        if self.count <= 1:
            yield from map(function, items)
            return
        try:
            yield from self._spread(function, iter(items))
        except BaseException:
            self._stop()  # some may be dead, or still at work
            raise

    def _spread(self, function: Callable[[_Item], _Result], items: Iterator[_Item]) -> Iterator[_Result]:
        outcomes: deque[_Outcome] = deque()
        busy: dict[Any, _Outcome] = {}  # by connection
        has_more = True

        def can_send() -> bool:
            return has_more and len(busy) < self.count and len(outcomes) < self.count * _AHEAD

        while has_more or outcomes:
            for connection in wait(list(busy), timeout=0 if can_send() or outcomes[0].is_known else None):
                assert isinstance(connection, Connection)
                has_more &= busy.pop(connection).receive(connection)
                self._idle.append(connection)
            while can_send():
                try:
                    item = next(items)
                except StopIteration:
                    has_more = False
                except Exception as error:
                    has_more = False
                    outcomes.append(_Outcome(is_known=True, error=error))
                else:
                    outcomes.append(busy.setdefault(self._send(function, item), _Outcome()))
            if outcomes and outcomes[0].is_known:
                if (outcome := outcomes.popleft()).error:
                    raise outcome.error
                yield outcome.result

    def _send(self, function: Callable[[_Item], Any], item: _Item) -> Connection:
        connection = self._idle.pop() if self._idle else _start(function, self._stack)
        has_function = self._functions.get(connection, function) == function
        self._functions[connection] = function
        with suppress(ConnectionError):  # the worker is dead, which reading from it reports
            connection.send((None if has_function else function, item))
        return connection

    def _stop(self) -> None:
        self._stack.close()
        self._functions, self._idle = {}, []


@dataclass
class _Outcome:
    is_known: bool = False
    result: Any = None
    error: Exception | None = None

    def receive(self, connection: Connection) -> bool:
        """Returns whether the item gave a result."""
        try:
            self.result, self.error = connection.recv()
        except (EOFError, OSError):
            self.error = UserError("a worker process was killed. If memory is short, give a lower --jobs.")
        self.is_known = True
        return self.error is None


def _start(function: Callable[[Any], Any], stack: ExitStack) -> Connection:
    ours, theirs = _CONTEXT.Pipe()
    stack.enter_context(ours)
    process = _CONTEXT.Process(target=_serve, args=(function, theirs), daemon=True)
    # An interruption waits until the worker has its own handlers, and until it is sure to be stopped.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
    try:
        with theirs:
            process.start()
        stack.callback(process.join)
        stack.callback(process.kill)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return ours


def _serve(function: Callable[[Any], Any], connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)
    _end_with_parent()
    gc.freeze()  # or the collector would copy each page that is shared with the parent
    # The parent has gone, or a message does not fit in memory, which the parent reports.
    with suppress(EOFError, ConnectionError, MemoryError):
        use_one_thread()
        while True:
            new_function, item = connection.recv()
            function = new_function or function
            try:
                answer = function(item), None
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                connection.send((None, lack_of_memory(error) or error))  # pickling loses its causes
            else:
                connection.send(answer)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent

    def wait_for_it() -> None:
        parent.join()
        os._exit(1)

    if sys.platform == "linux":
        die_with(parent.pid or 0)  # a thread could not run while native code holds the interpreter
    else:
        threading.Thread(target=wait_for_it, daemon=True).start()
