"""The CUDA kernels: each is one launch for what takes NumPy a dozen passes in `gates` and `adam`."""

from dataclasses import dataclass
from typing import Any

from hitachi_mrp.nn.backend import chainer


@dataclass(frozen=True)
class Kernel:
    """C++ for one element, whose arguments all have the type T. Outputs are given, and may be read too."""

    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    body: str

    def __call__(self, *arguments: Any) -> None:
        inputs, outputs = (", ".join(f"T {name}" for name in names) for names in (self.inputs, self.outputs))
        chainer.backends.cuda.elementwise(inputs, outputs, self.body, self.name)(*arguments)


OPEN_GATES = Kernel(
    "lstm_open_gates",
    ("previous_cell",),
    ("admit", "keep", "emit", "candidate", "hidden", "cell"),
    """
    const T one_half = 0.5;
    admit = tanh(admit * one_half) * one_half + one_half;
    keep = tanh(keep * one_half) * one_half + one_half;
    emit = tanh(emit * one_half) * one_half + one_half;
    candidate = tanh(candidate);
    cell = keep * previous_cell + admit * candidate;
    hidden = emit * tanh(cell);
    """,
)

GATE_GRADIENTS = Kernel(
    "lstm_gate_gradients",
    ("admit", "keep", "emit", "candidate", "previous_cell", "cell", "d_hidden", "d_cell"),
    ("d_admit", "d_keep", "d_emit", "d_candidate", "d_previous_cell"),
    """
    const T squashed = tanh(cell);
    const T d_total = d_cell + d_hidden * emit * (1 - squashed * squashed);
    d_admit = d_total * candidate * admit * (1 - admit);
    d_keep = d_total * previous_cell * keep * (1 - keep);
    d_emit = d_hidden * squashed * emit * (1 - emit);
    d_candidate = d_total * admit * (1 - candidate * candidate);
    d_previous_cell = d_total * keep;
    """,
)

ADAM_STEP = Kernel(
    "clipped_adam_step",
    ("gradient", "scale", "rate", "one_minus_beta1", "one_minus_beta2", "epsilon"),
    ("value", "mean", "square"),
    """
    const T clipped = gradient * scale;
    mean += one_minus_beta1 * (clipped - mean);
    square += one_minus_beta2 * (clipped * clipped - square);
    value -= rate * mean / (sqrt(square) + epsilon);
    """,
)
