"""A build backend whose wheel is Chainer's own, unmodified."""

import os
import subprocess
import sys
from pathlib import Path


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # The outer pip's hook variables would point the inner pip back at this backend.
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("_PYPROJECT_HOOKS", "PEP517"))}
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "chainer==7.8.1"]
    subprocess.run([*command, "--wheel-dir", wheel_directory], check=True, env=environment)
    return next(Path(wheel_directory).glob("chainer-*.whl")).name
