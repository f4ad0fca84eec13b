"""Runs a program in a child process, so that it ends, and says why, whatever its native code does.

Python handles a signal only between two of its own instructions, and never sees a library abort. And where a
limit refuses it memory, SciPy's OpenBLAS asks again for ever. So another process has to watch.

python -m hitachi_mrp.supervisor MODULE [ARGUMENT]...
"""

import ctypes
import os
import runpy
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from hitachi_mrp.errors import UserError, escaped
from hitachi_mrp.memory import ADVICE, OutOfMemoryError, is_at_limit, lack_of_memory, process_limits

KILLED = f"the process was killed, perhaps for lack of memory. {ADVICE}"
GRACE_SECONDS = 5.0  # for an interrupted program to tidy up
STALL_SECONDS = 3.0  # of processor time
_POLL_SECONDS = 0.5
_INTERRUPTED = 130  # the exit status
_CRASHES = {signal.SIGABRT, signal.SIGSEGV, signal.SIGBUS, signal.SIGILL}
_PR_SET_PDEATHSIG = 1
_PROBE = signal.SIGURG  # other programs ignore it


def supervise(program: Callable[[], object]) -> None:
    """Run `program`, and end with one line if it fails in a way that the user can mend.

    Call it before any thread starts. SIGTERM interrupts the program as Ctrl-C does.
    """
    # A shell has its background jobs ignore Ctrl-C.
    stops = {signal.SIGTERM} | (
        {signal.SIGINT} if signal.getsignal(signal.SIGINT) != signal.SIG_IGN else set()
    )
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {*stops, signal.SIGCHLD})
    if sys.platform == "linux":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it were ignored, the child's status would be lost
        supervisor = os.getpid()
        if child := os.fork():
            os._exit(_watch(child, stops))  # the exit handlers and the buffers are the child's
        die_with(supervisor)
        signal.signal(_PROBE, lambda *_: Path(os.devnull).read_bytes())
        signal.siginterrupt(_PROBE, False)
    for number in stops:
        signal.signal(number, partial(_interrupt_once, stops))
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        program()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BaseException as error:
        if shortage := lack_of_memory(error):
            sys.exit(f"error: {shortage}")
        if isinstance(error, UserError | OSError):
            sys.exit(escaped(f"error: {error}"))
        raise


def die_with(parent: int) -> None:
    """Have Linux kill this process when its parent ends."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(1)


def _interrupt_once(stops: set[signal.Signals], *_: object) -> NoReturn:
    """Ctrl-C comes from both the terminal and the supervisor, and the second would cut the tidying short."""
    for number in stops:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _watch(child: int, stops: set[signal.Signals]) -> int:
    """Wait for the child, and return the exit status."""
    stalls = _Stalls(child) if process_limits() else None
    deadline, is_stalled = None, False
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        received = signal.sigtimedwait({*stops, signal.SIGCHLD}, _POLL_SECONDS)
        if received and received.si_signo in stops and deadline is None:
            deadline = time.monotonic() + GRACE_SECONDS
            os.kill(child, signal.SIGTERM)
        is_stalled = is_stalled or bool(stalls and stalls.found())
        if is_stalled or (deadline and time.monotonic() > deadline):
            os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(ended[1])
    if deadline or stops & signal.sigpending():
        return status if status >= 0 else _INTERRUPTED
    # OpenBLAS interrupts its own process if it cannot start a thread.
    is_short = is_stalled or (status == _INTERRUPTED and stalls is not None)
    if status >= 0 and not is_short:
        return status
    if is_short:
        cause = str(OutOfMemoryError.of_host())
    elif -status == signal.SIGKILL:
        cause = KILLED
    elif -status in _CRASHES and stalls:
        cause = f"a library crashed, probably {OutOfMemoryError.of_host()}"
    else:
        cause = f"the process was ended by a signal: {signal.strsignal(-status)}"
    with suppress(OSError):
        os.write(2, f"error: {cause}\n".encode())
    return 1 if is_short else 128 - status


class _Stalls:
    """Finds a process that keeps asking for memory which a limit refuses.

    It is at its limit, it spends much of its time in the kernel, and yet it touches no new page and
    neither reads nor writes. One that merely fits tightly returns to Python, and answers a probe with a read.
    """

    def __init__(self, root: int) -> None:
        import psutil

        self._root = psutil.Process(root)
        self._since: dict[int, tuple[object, float, float]] = {}  # by process: its state, and its times then

    def found(self) -> bool:
        import psutil

        with suppress(psutil.Error, OSError):  # one has just ended
            for process in (self._root, *self._root.children(recursive=True)):
                if not is_at_limit(process.pid):
                    continue
                page_faults = Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b")")[2].split()[7]
                state, (user, system, *_) = (page_faults, process.io_counters()), process.cpu_times()
                before, user_before, system_before = self._since.setdefault(
                    process.pid, (state, user, system)
                )
                spent = user - user_before + system - system_before
                if state == before and spent >= STALL_SECONDS and system - system_before > spent / 3:
                    return True
                if state != before or spent >= STALL_SECONDS:
                    del self._since[process.pid]
                process.send_signal(_PROBE)
        return False


if __name__ == "__main__":
    supervise(partial(runpy.run_module, sys.argv.pop(1), run_name="__main__", alter_sys=True))
