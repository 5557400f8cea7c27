"""Runs a stage on the CPU, compiled by OpenVINO."""

import sys
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from scout.core.arrays import Array
from scout.runtime.compute import Form, Precision
from scout.runtime.onnx_cache import onnx_path
from scout.runtime.resident import fitting
from scout.runtime.weights import Weights

# Rounding would build up in the map, and the planner is too small to gain from it.
_ALWAYS_FP32 = ("objects", "map", "recall", "short_term")


class OpenVinoEngine:
    def __init__(
        self,
        weights: Weights,
        stage: str,
        threads: int,
        precision: Precision,
        resident: Collection[str],
    ) -> None:
        path = onnx_path(weights, stage, _form(weights, stage, precision))
        options: dict[str, object] = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
        if precision == Precision.FP32 or stage in _ALWAYS_FP32:
            options["INFERENCE_PRECISION_HINT"] = "f32"
        core = _core()
        model = core.read_model(path)
        self._request = request = core.compile_model(model, "CPU", options).create_infer_request()
        # Views of the request's own buffers. Inputs that go unused have none.
        self._inputs, self._outputs = (
            {port.any_name: tensor.data for port, tensor in zip(ports, tensors, strict=True)}
            for ports, tensors in (
                (model.inputs, request.input_tensors),
                (model.outputs, request.output_tensors),
            )
        )
        self._resident = resident

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        for name, buffer in self._inputs.items():
            buffer[...] = fitting(inputs, name, buffer)
        self._request.infer(share_outputs=True)
        outputs = self._outputs.items()
        return {name: it if name in self._resident else it.copy() for name, it in outputs}


@cache
def _core() -> Any:
    """One a process. Each sets a signal stack, and freeing several can leave a dangling one."""
    # Importing OpenVINO starts its telemetry client, unless that can't be imported.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    return openvino.Core()


def _form(weights: Weights, stage: str, precision: Precision) -> Form:
    if precision == Precision.INT8:
        weights.require_ranges()
    flags = set(Path("/proc/cpuinfo").read_text().split())
    wanted = precision == Precision.INT8 or (precision == Precision.AUTO and "avx2" in flags)
    if not (wanted and weights.ranges_of(stage)):
        return Form.CPU
    return Form.CPU_INT8 if flags & {"avx512_vnni", "avx_vnni"} else Form.CPU_INT7
