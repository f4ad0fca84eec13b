"""Chainer 7.8.1, made importable on today's Python and NumPy. Import Chainer only through this module."""

import importlib.util
import os
import sys
import types
import warnings
from typing import Any

import numpy as np

from hitachi_mrp.errors import UnavailableError

if importlib.util.find_spec("chainer") is None:
    raise UnavailableError("Chainer is not installed. Run: hitachi-mrp setup")

os.environ.setdefault("CHAINER_CUDNN", "0")  # CuPy 14 has no cuDNN

# Its start-up check needs numpy.distutils and pkg_resources, which are gone.
_environment_check: Any = types.ModuleType("chainer._environment_check")
_environment_check.check = lambda: None
sys.modules["chainer._environment_check"] = _environment_check

vars(np).setdefault(
    "sctypes",
    {
        "int": [np.int8, np.int16, np.int32, np.int64],
        "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
        "float": [np.float16, np.float32, np.float64],
        "complex": [np.complex64, np.complex128],
    },
)

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import chainer
    import chainer.functions as F
    import chainer.links as L
    from chainer import Variable

Array = Any
"""A NumPy or a CuPy array."""

__all__ = ["Array", "F", "L", "Variable", "chainer"]
