"""One interface to the networks, whichever backend runs them."""

import logging
from collections.abc import Collection, Mapping
from functools import cache
from typing import Protocol

from scout.core.arrays import Array
from scout.core.errors import SetupError
from scout.runtime.compute import AUTOMATIC, Backend, Compute, Precision
from scout.runtime.gpu import cuda_device
from scout.runtime.weights import Weights

_TOO_SMALL_FOR_A_GPU = ("short_term",)


class Engine(Protocol):
    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """Takes the inputs that it needs by name."""


def load_engine(
    weights: Weights,
    stage: str,
    threads: int = 1,
    compute: Compute = AUTOMATIC,
    resident: Collection[str] = (),
) -> Engine:
    """`stage` is one of `export.torch_steps`.

    The outputs named in `resident` stay in the engine's own memory, which may be a GPU's. They
    are for other engines and for `runtime.resident`, and last until this one runs again.
    """
    *preferred, last = compute.candidates
    if preferred and stage in _TOO_SMALL_FOR_A_GPU:
        return _open(last, weights, stage, threads, compute.precision, resident)
    passed_over: dict[str, list[str]] = {}
    for backend in compute.candidates:
        try:
            engine = _open(backend, weights, stage, threads, compute.precision, resident)
            break
        except SetupError as error:
            if backend == last:
                raise SetupError(f"the {backend} backend can't run: {error}") from error
            passed_over.setdefault(str(error), []).append(backend)
    reasons = "; ".join(f"not {' or '.join(them)}, as {why}" for why, them in passed_over.items())
    _log_once(f"Backend {backend}: {reasons or ('the first choice' if preferred else 'as asked')}")
    return engine


def _open(
    backend: Backend,
    weights: Weights,
    stage: str,
    threads: int,
    precision: Precision,
    resident: Collection[str],
) -> Engine:
    if backend == Backend.OPENVINO:
        from scout.runtime.openvino_engine import OpenVinoEngine

        return OpenVinoEngine(weights, stage, threads, precision, resident)
    if backend == Backend.TORCH_CPU:
        from scout.runtime.torch_engine import TorchEngine

        return TorchEngine(weights, stage, threads)
    device = cuda_device()
    if backend == Backend.TENSORRT:
        from scout.runtime.tensorrt.engine import checked_engine

        return checked_engine(weights, stage, device, precision, resident)
    from scout.runtime.torch_engine import TorchCudaEngine

    return TorchCudaEngine(weights, stage, device, resident)


@cache
def _log_once(message: str) -> None:
    logging.getLogger(__name__).info(message)
