"""Facts about the code and the machine that a result was made with."""

import importlib
import platform
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_info

from hitachi_mrp.files import PACKAGE, RESOURCES
from hitachi_mrp.workers import available_cores


def commit() -> str | None:
    """The checkout's commit, marked if the package differs from it. None for an installed copy."""
    if not (PACKAGE.parent / ".git").exists() or not shutil.which("git"):
        return None

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=PACKAGE, capture_output=True, text=True).stdout.strip()

    return git("rev-parse", "HEAD") + (
        "-modified" if git("status", "--porcelain", ".", str(RESOURCES)) else ""
    )


def hardware() -> dict[str, Any]:
    described = Path("/proc/cpuinfo").read_text().splitlines() if Path("/proc/cpuinfo").exists() else []
    names = [line.partition(":")[2].strip() for line in described if line.startswith("model name")]
    return {
        "processor": names[0] if names else platform.processor(),
        "cores": available_cores(),
        "system": platform.system(),
        "blas": blas_kernel(),
        "bfloat16": not {"avx512_bf16", "bf16"}.isdisjoint(" ".join(described).split()),
    }


def blas_kernel() -> str:
    """NumPy's BLAS, with the kernels that it chose, which can change the speed twofold."""
    importlib.import_module("numpy")  # threadpoolctl sees only the libraries that are loaded
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    pools.sort(key=lambda pool: "numpy" not in pool["filepath"])  # SciPy has its own
    keys = ("internal_api", "version", "architecture")
    return " ".join(filter(None, map(pools[0].get, keys))) if pools else "unknown"


def peak_megabytes() -> int:
    """The most memory that this process has held."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit // 2**20
