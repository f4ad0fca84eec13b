"""Lower precision on whichever processor runs the tests."""

import ctypes

import numpy as np
import pytest

from hitachi_mrp.nn import onednn

needs_onednn = pytest.mark.skipif(not onednn.has_int8(), reason="needs oneDNN and AVX2")


def widened(halves):
    return (halves.astype(np.uint32) << 16).view(np.float32)


def use_bfloat16(monkeypatch):
    """The processor's own products. Without them, oneDNN's float32 product, whose arguments are the same."""
    if onednn.has_bfloat16():
        return
    if not onednn.has_int8():
        pytest.skip("needs oneDNN")
    call = onednn._call

    def in_float32(a_order, b_order, m, n, k, alpha, a, lda, b, ldb, *output):
        a, b = (
            widened(np.ctypeslib.as_array(ctypes.cast(address, ctypes.POINTER(ctypes.c_uint16)), (size,)))
            for address, size in ((a, m.value * k.value), (b, k.value * n.value))
        )
        call("dnnl_sgemm", a_order, b_order, m, n, k, alpha, a.ctypes, lda, b.ctypes, ldb, *output)

    def routed(name, *arguments):
        return in_float32(*arguments) if name == "dnnl_gemm_bf16bf16f32" else call(name, *arguments)

    monkeypatch.setattr(onednn, "_call", routed)
    monkeypatch.setattr(onednn, "_has", lambda _: True)
    assert onednn.has_bfloat16.__wrapped__()
    monkeypatch.setattr(onednn, "has_bfloat16", lambda: True)
