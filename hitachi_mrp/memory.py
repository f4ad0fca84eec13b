"""Recognises a lack of memory, which each library reports in its own way."""

import errno
import re
import resource
from contextlib import suppress
from pathlib import Path

from hitachi_mrp.errors import UserError

ADVICE = "Free some, or use fewer --jobs or smaller batches."
# Each limit on one process, with its shell command and the field of /proc/PID/status that it bounds.
_LIMITS = {resource.RLIMIT_AS: ("ulimit -v", "VmPeak"), resource.RLIMIT_DATA: ("ulimit -d", "VmData")}
_MARGIN = 64 << 20  # more than a thread's stack, or one of OpenBLAS's buffers
_REFUSAL = re.compile(r"out of memory|bad_alloc|cannot allocate memory|alloc(ation)?[ _]failed", re.I)
_UNMAPPED = re.compile(r"failed to map segment|cannot map zero-fill pages")  # the dynamic loader's words
_GPU = re.compile(r"cupy|cuda|cublas|curand", re.I)


class OutOfMemoryError(UserError):
    """The machine's or the GPU's memory ran out. No input is to blame."""

    @classmethod
    def of_host(cls) -> "OutOfMemoryError":
        if limits := process_limits():
            command, _ = _LIMITS[kind := min(limits, key=limits.__getitem__)]
            return cls(f"out of memory under `{command} {limits[kind] >> 10}`. Raise that limit.")
        return cls(f"out of memory. {ADVICE}")


def lack_of_memory(error: BaseException) -> OutOfMemoryError | None:
    """What to tell the user, if this error is a lack of memory or followed from one."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, OutOfMemoryError):
            return cause
        if _is_refusal(cause):
            is_gpu = _GPU.search(f"{type(cause).__module__} {cause if type(cause) is RuntimeError else ''}")
            return OutOfMemoryError(f"out of GPU memory. {ADVICE}") if is_gpu else OutOfMemoryError.of_host()
        cause = cause.__context__
    # At the limit, code that does not check its allocations fails in any way, even with a SyntaxError.
    if isinstance(error, UserError | SystemExit) or (isinstance(error, OSError) and error.errno):
        return None
    return OutOfMemoryError.of_host() if is_at_limit() else None


def raise_lack_of_memory(error: BaseException) -> None:
    """Raise a lack of memory as such, in a handler that would blame a file, a sentence or a library."""
    if shortage := lack_of_memory(error):
        raise shortage from None


def _is_refusal(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno:
        return error.errno == errno.ENOMEM
    if isinstance(error, RuntimeError | ImportError | OSError):
        # Without a limit, a library that cannot be mapped is on a file system that forbids programs.
        return bool(_REFUSAL.search(str(error)) or (process_limits() and _UNMAPPED.search(str(error))))
    return isinstance(error, MemoryError)


def process_limits() -> dict[int, int]:
    """The limits on memory that are set, in bytes. Child processes inherit them."""
    limits = {kind: resource.getrlimit(kind)[0] for kind in _LIMITS}
    return {kind: limit for kind, limit in limits.items() if limit != resource.RLIM_INFINITY}


def is_at_limit(process: int | str = "self") -> bool:
    """Whether this process, or a child, has come so near a limit that a small allocation could fail."""
    for kind, limit in process_limits().items():
        with suppress(OSError):  # it has ended, or this is not Linux
            status = Path(f"/proc/{process}/status").read_bytes()
            used = re.search(rb"%b:\s*(\d+) kB" % _LIMITS[kind][1].encode(), status)
            if used and limit - (int(used[1]) << 10) < _MARGIN:
                return True
    return False
