"""Runs a stage as it was trained: in PyTorch, in fp32."""

import sys
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import torch

from scout.runtime.cuda import Gpu
from scout.runtime.recorded_engine import RecordedEngine
from scout.runtime.resident import Resident, fitting
from scout.runtime.weights import Weights


class TorchEngine:
    """Eager, on the CPU."""

    def __init__(self, weights: Weights, stage: str, threads: int) -> None:
        self._step, self._examples = step_on(weights, stage, "cpu")
        self._threads = threads

    def run(self, inputs: Mapping[str, Resident]) -> dict[str, Resident]:
        torch.set_num_threads(self._threads)  # the process has one setting, for all its engines
        with torch.inference_mode():
            tensors = [
                as_tensor(fitting(inputs, name, like)).to(like)
                for name, like in self._examples.items()
            ]
            outputs = zip(self._step.OUTPUTS, self._step(*tensors), strict=True)
            return {name: it.numpy() for name, it in outputs}


class TorchCudaEngine(RecordedEngine):
    """Recorded once, as launching its kernels one by one takes longer than running them."""

    @torch.no_grad()
    def __init__(
        self, weights: Weights, stage: str, device: str, resident: Collection[str]
    ) -> None:
        step, inputs = step_on(weights, stage, device)
        self._step = step  # the graph reads its weights
        results = zip(step.OUTPUTS, step(*inputs.values()), strict=True)
        outputs = {name: it.new_empty(it.shape) for name, it in results}

        @torch.no_grad()
        def work(_stream: int) -> None:
            for buffer, result in zip(outputs.values(), step(*inputs.values()), strict=True):
                buffer.copy_(result)

        super().__init__(Gpu(device), inputs, outputs, work, resident)


def step_on(weights: Weights, stage: str, device: str) -> tuple[Any, dict[str, torch.Tensor]]:
    """The stage's module, and buffers of its own for the inputs."""
    step, examples = steps_on(weights, device)[stage]
    inputs = {
        name: it.to(device, copy=True) for name, it in zip(step.INPUTS, examples, strict=True)
    }
    return step.eval().to(device, memory_format=torch.channels_last), inputs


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
