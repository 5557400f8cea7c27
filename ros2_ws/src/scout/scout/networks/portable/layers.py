"""Named weights, and the operations that NumPy and PyTorch spell differently."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import special

BARRED = -1e4  # an attention logit
NORM_EPSILON = 1e-6
Values = Any  # an array or a tensor


class Layers:
    """NumPy's side. Training's subclass makes each weight when it is first asked for."""

    def __init__(self, weights: Mapping[str, Values]) -> None:
        self.weights = weights

    def weight(self, name: str, *shape: int) -> Values:
        return self.weights[name]

    def linear(self, name: str, x: Values, width: int) -> Values:
        rows = x.reshape(-1, x.shape[-1]) @ self.weight(f"{name}.weight", width, x.shape[-1]).T
        return (rows + self.weight(f"{name}.bias", width)).reshape(*x.shape[:-1], width)

    def norm(self, name: str, x: Values) -> Values:
        gain, shift = (self.weight(f"{name}.{it}", x.shape[-1]) for it in ("gain", "bias"))
        return self.standardised(x) * gain + shift

    def attention(self, name: str, x: Values, memory: Values, bias: Values, heads: int) -> Values:
        """(batch, n, width) reads (batch, m, width). `bias` broadcasts to (batch, heads, n, m)."""
        width = x.shape[-1]

        def by_head(part: str, of: Values) -> Values:
            projected = self.linear(f"{name}.{part}", of, width)
            return projected.reshape(len(of), -1, heads, width // heads).swapaxes(1, 2)

        logits = by_head("query", x) @ by_head("key", memory).swapaxes(2, 3)
        mixed = self.softmax(logits * (heads / width) ** 0.5 + bias) @ by_head("value", memory)
        return self.linear(f"{name}.output", mixed.swapaxes(1, 2).reshape(x.shape), width)

    def perceptron(self, name: str, x: Values, hidden: int, width: int) -> Values:
        return self.linear(f"{name}.out", self.gelu(self.linear(f"{name}.in", x, hidden)), width)

    def added(self, name: str, x: Values, change: Values) -> Values:
        return self.norm(f"{name}.norm", x + self.dropout(change))

    def standardised(self, x: Values) -> Values:
        return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + NORM_EPSILON)

    def gelu(self, x: Values) -> Values:
        return x * special.ndtr(x)

    def softmax(self, x: Values) -> Values:
        return special.softmax(x, -1)

    def dropout(self, x: Values) -> Values:
        return x
