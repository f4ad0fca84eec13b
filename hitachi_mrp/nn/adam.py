"""Adam with gradient clipping (Appendix A.1).

It makes the update of Chainer's `Adam` under a `GradientClipping` hook, in place: a cache-sized
block at a time on the CPU, and in one kernel a parameter on a GPU.
"""

import math
from typing import Self

import numpy as np

from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.nn.device import Kernel

_BLOCK = 1 << 15
_EPSILON = 1e-8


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


class ClippedAdam(chainer.Optimizer):
    def __init__(self, learning_rate: float, betas: tuple[float, float], max_norm: float) -> None:
        self.learning_rate, self.betas, self.max_norm = learning_rate, betas, max_norm
        self.moments: dict[str, Array] = {}

    def setup(self, link: chainer.Link) -> Self:
        """Call it once the link is on its device."""
        super().setup(link)
        self.moments = {name: link.xp.zeros((2, p.size), p.dtype) for name, p in sorted(link.namedparams())}
        return self

    def update(self) -> None:
        """Step along the gradients that the target's parameters hold. A missing one counts as zero."""
        xp = self.target.xp
        parameters = sorted(self.target.namedparams())
        gradients = [(xp.zeros_like(p.array) if p.grad is None else p.grad).ravel() for _, p in parameters]
        # One copy costs a GPU less than a launch for each parameter.
        parts = gradients if xp is np else [xp.concatenate(gradients)]
        norm = math.sqrt(sum(part.dot(part) for part in parts))
        if not math.isfinite(norm):
            raise FloatingPointError("the gradient is not finite")
        scale = self.max_norm / max(norm, self.max_norm)
        self.t += 1
        rate = self.learning_rate * math.sqrt(1 - self.betas[1] ** self.t) / (1 - self.betas[0] ** self.t)
        for (name, parameter), gradient in zip(parameters, gradients, strict=True):
            values, (mean, square) = parameter.array.reshape(-1), self.moments[name]
            if xp is not np:
                shares = (1.0 - beta for beta in self.betas)
                ADAM_STEP(gradient, scale, rate, *shares, _EPSILON, values, mean, square)
                continue
            for start in range(0, parameter.size, _BLOCK):
                part = slice(start, start + _BLOCK)
                self._step(values[part], gradient[part], mean[part], square[part], scale, rate)

    def _step(
        self, values: Array, gradient: Array, mean: Array, square: Array, scale: float, rate: float
    ) -> None:
        first, second = self.betas
        scratch = gradient * (scale * (1 - first))
        mean *= first
        mean += scratch
        scratch *= scratch
        scratch *= (1 - second) / (1 - first) ** 2
        square *= second
        square += scratch
        np.sqrt(square, out=scratch)
        scratch += _EPSILON
        np.divide(mean, scratch, out=scratch)
        scratch *= rate
        values -= scratch
