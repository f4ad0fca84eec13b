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


_GATES = "input_gate", "forget_gate", "output_gate", "candidate"

OPEN_GATES = Kernel(
    "lstm_open_gates",
    ("previous_cell", "input_sum", "forget_sum", "output_sum", "candidate_sum"),
    (*_GATES, "hidden", "cell", "squashed"),
    """
    const T one_half = 0.5;
    input_gate = tanh(input_sum * one_half) * one_half + one_half;
    forget_gate = tanh(forget_sum * one_half) * one_half + one_half;
    output_gate = tanh(output_sum * one_half) * one_half + one_half;
    candidate = tanh(candidate_sum);
    cell = forget_gate * previous_cell + input_gate * candidate;
    squashed = tanh(cell);
    hidden = output_gate * squashed;
    """,
)

GATE_GRADIENTS = Kernel(
    "lstm_gate_gradients",
    (*_GATES, "previous_cell", "squashed", "d_hidden", "d_cell"),
    ("d_input_sum", "d_forget_sum", "d_output_sum", "d_candidate_sum", "d_previous_cell"),
    """
    const T d_total = d_cell + d_hidden * output_gate * (1 - squashed * squashed);
    d_input_sum = d_total * candidate * input_gate * (1 - input_gate);
    d_forget_sum = d_total * previous_cell * forget_gate * (1 - forget_gate);
    d_output_sum = d_hidden * squashed * output_gate * (1 - output_gate);
    d_candidate_sum = d_total * input_gate * (1 - candidate * candidate);
    d_previous_cell = d_total * forget_gate;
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
