"""Loads whichever TensorRT is installed, and builds engines with it."""

from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from scout.core.errors import SetupError

_CLASSIC, _FOR_RTX = ("tensorrt",), ("tensorrt_rtx", "tensorrt_rtx_bindings")


class TensorRt:
    def __init__(self, api: Any) -> None:
        self.api, self._for_rtx = api, hasattr(api, "ComputeCapability")
        self.version = f"{'TensorRT-RTX' if self._for_rtx else 'TensorRT'} {api.__version__}"
        if not self._for_rtx and int(api.__version__.split(".")[0]) < 10:
            raise SetupError(f"{self.version} is too old: SCOUT needs 10 or later")
        self.logger = api.Logger(api.Logger.ERROR)  # it must outlive all that is made with it

    def require_target(self, sm: int) -> None:
        """`sm` is a compute capability, such as 89 for 8.9."""
        targets = [it[2:] for it in self.api.ComputeCapability.__members__ if it.startswith("SM")]
        if str(sm) not in targets:
            raise SetupError(
                f"{self.version} builds for SM {', '.join(targets)}; SM {sm} needs classic TensorRT"
            )

    def build(self, onnx: Path, sm: int) -> bytes:
        """Precision is the graph's own. Classic TensorRT builds on this machine's GPU, for it."""
        api, builder = self.api, self.api.Builder(self.logger)
        network = builder.create_network(1 << int(api.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
        parser = api.OnnxParser(network, self.logger)
        if not parser.parse_from_file(str(onnx)):
            errors = "; ".join(str(parser.get_error(it)) for it in range(parser.num_errors))
            raise SetupError(f"{self.version} can't read {onnx}: {errors}")
        config = builder.create_builder_config()
        config.clear_flag(api.BuilderFlag.TF32)  # what the graph leaves in FP32 needs all of it
        if self._for_rtx:
            self.require_target(sm)
            config.num_compute_capabilities = 1
            config.set_compute_capability(getattr(api.ComputeCapability, f"SM{sm}"), 0)
            config.set_flag(api.BuilderFlag.REQUIRE_USER_ALLOCATION)  # a CUDA graph needs this
        if (plan := builder.build_serialized_network(network, config)) is None:
            raise SetupError(f"{self.version} failed to build an engine from {onnx}")
        return bytes(plan)


@cache
def installed(for_rtx: bool = False) -> TensorRt:
    """Classic TensorRT comes first, as it is only there if someone chose to install it."""
    for name in _FOR_RTX if for_rtx else _CLASSIC + _FOR_RTX:
        with suppress(ImportError):
            return TensorRt(import_module(name))
    wanted = "TensorRT for RTX" if for_rtx else "TensorRT"
    raise SetupError(f"{wanted} is not installed (it is SCOUT's `tensorrt` extra)")
