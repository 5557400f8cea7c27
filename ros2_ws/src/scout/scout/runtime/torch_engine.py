"""Runs a stage as it was trained: eager PyTorch, in fp32."""

import sys
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import torch

from scout.runtime.resident import Resident, fitting
from scout.runtime.weights import Weights


class TorchEngine:
    def __init__(
        self, weights: Weights, stage: str, threads: int, device: str, resident: Collection[str]
    ) -> None:
        step, examples = steps_on(weights, device)[stage]
        self._step = step.eval().to(device, memory_format=torch.channels_last)
        self._threads, self._device = threads, device
        self._examples = dict(zip(step.INPUTS, examples, strict=True))
        self._resident = () if device == "cpu" else resident

    def run(self, inputs: Mapping[str, Resident]) -> dict[str, Resident]:
        torch.set_num_threads(self._threads)  # the process has one setting, for all its engines
        with torch.inference_mode():
            tensors = [
                as_tensor(fitting(inputs, name, like)).to(self._device, like.dtype)
                for name, like in self._examples.items()
            ]
            outputs = zip(self._step.OUTPUTS, self._step(*tensors), strict=True)
            return {
                name: it if name in self._resident else it.cpu().numpy() for name, it in outputs
            }


def as_tensor(value: Resident) -> torch.Tensor:
    if isinstance(value, torch.Tensor):
        return value
    return torch.from_numpy(np.require(value, requirements=["C", "W"]))


@lru_cache(maxsize=1)
def steps_on(weights: Weights, _device: str) -> dict[str, Any]:
    """Stages share modules, so each device needs its own."""
    # timm imports Triton if it can, and that crashes once Mesa has loaded its own LLVM.
    if "glcontext.egl" in sys.modules:
        sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
    from scout.runtime.export import torch_steps

    return torch_steps(weights)
