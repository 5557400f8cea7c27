"""Runs a stage on a GPU, as a TensorRT engine that has been checked against PyTorch."""

import logging
import re
from collections.abc import Collection

import numpy as np
import torch
from filelock import FileLock

from scout.core.errors import SetupError
from scout.core.files import atomic_path
from scout.runtime import reference
from scout.runtime.compute import Form, Precision
from scout.runtime.cuda import Gpu
from scout.runtime.onnx_cache import onnx_path
from scout.runtime.recorded_engine import RecordedEngine
from scout.runtime.tensorrt.library import TensorRt, installed
from scout.runtime.torch_engine import as_tensor
from scout.runtime.weights import Weights


class TensorRtEngine(RecordedEngine):
    def __init__(self, library: TensorRt, plan: bytes, gpu: Gpu, resident: Collection[str]) -> None:
        api = library.api
        self._runtime = api.Runtime(library.logger)
        self._engine = engine = self._runtime.deserialize_cuda_engine(plan)
        self._context = None if engine is None else engine.create_execution_context()
        if self._context is None:
            raise SetupError(f"{library.version} can't load it")
        inputs: dict[str, torch.Tensor] = {}
        outputs: dict[str, torch.Tensor] = {}
        for name in map(engine.get_tensor_name, range(engine.num_io_tensors)):
            shape, kind = tuple(engine.get_tensor_shape(name)), engine.get_tensor_dtype(name)
            buffer = torch.from_numpy(np.zeros(shape, api.nptype(kind))).to(gpu.device)
            is_input = engine.get_tensor_mode(name) == api.TensorIOMode.INPUT
            (inputs if is_input else outputs)[name] = buffer
            if not self._context.set_tensor_address(name, buffer.data_ptr()):
                raise SetupError(f"{library.version} refuses the buffer for {name}")
        super().__init__(gpu, inputs, outputs, self._enqueue, resident)

    def _enqueue(self, stream: int) -> None:
        assert self._context is not None
        if not self._context.execute_async_v3(stream):
            raise SetupError("TensorRT can't run it")


def checked_engine(
    weights: Weights, stage: str, device: str, precision: Precision, resident: Collection[str]
) -> TensorRtEngine:
    """Built once for each model, GPU and release, and checked on every load."""
    library, gpu = installed(), Gpu(device)
    onnx = onnx_path(weights, stage, Form.for_gpu(precision))
    built_for = re.sub(r"[^\w.]+", "-", f"{gpu.name} sm{gpu.sm} {library.version}")
    path = onnx.with_suffix(f".{built_for}.engine")
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            logging.getLogger(__name__).info("Building the %s engine for %s", stage, gpu.name)
            with atomic_path(path) as scratch:
                scratch.write_bytes(library.build(onnx, gpu.sm))
        plan = path.read_bytes()
    inputs, expected = reference.sample(weights, stage)
    try:
        engine = TensorRtEngine(library, plan, gpu, resident)
        outputs = {name: as_tensor(it).cpu().numpy() for name, it in engine.run(inputs).items()}
        reference.require_agreement(outputs, expected)
    except (SetupError, RuntimeError) as error:  # torch reports CUDA's errors as the latter
        path.unlink(missing_ok=True)  # it may just be damaged
        raise SetupError(f"the TensorRT engine for {stage} is refused: {error}") from error
    return engine
