"""Runs the networks as compiled engines."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Protocol

from scout.core.arrays import Array
from scout.runtime.onnx_cache import onnx_folder
from scout.runtime.weights import Weights

Stage = Literal["image", "outlines", "map", "planner_encoder", "short_term"]


class Engine(Protocol):
    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]: ...


class OpenVinoEngine:
    def __init__(self, onnx: Path, threads: int, exact: bool) -> None:
        """Unless `exact`, it computes in bf16 on a CPU that can."""
        # Importing OpenVINO starts its telemetry client, unless that can't be imported.
        sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
        import openvino

        options: dict[str, object] = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
        if exact:
            options["INFERENCE_PRECISION_HINT"] = "f32"
        core = openvino.Core()
        model = core.read_model(onnx)
        self._inputs = [port.any_name for port in model.inputs]  # less those that go unused
        self._names = [output.any_name for output in model.outputs]
        self._request = core.compile_model(model, "CPU", options).create_infer_request()

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        outputs = self._request.infer({name: inputs[name] for name in self._inputs})
        return dict(zip(self._names, outputs.to_tuple(), strict=True))


def load_engine(weights: Weights, stage: Stage, threads: int = 1) -> Engine:
    # Rounding would build up in the map, and the planner is too small to gain from it.
    exact = stage in ("map", "short_term")
    return OpenVinoEngine(onnx_folder(weights) / f"{stage}.onnx", threads, exact)
