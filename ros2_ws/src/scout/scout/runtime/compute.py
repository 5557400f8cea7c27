"""A user's choice of what runs the networks, and in which precision."""

from dataclasses import dataclass
from enum import StrEnum

from scout.core.errors import InputError


class Backend(StrEnum):
    AUTO = "auto"
    TENSORRT = "tensorrt"
    TORCH_CUDA = "torch-cuda"
    OPENVINO = "openvino"
    TORCH_CPU = "torch-cpu"


class Precision(StrEnum):
    AUTO = "auto"  # the fastest that the backend and the weights allow
    INT8 = "int8"
    HALF = "half"  # FP16 on a GPU, and bf16 on a CPU that has it
    FP32 = "fp32"


class Form(StrEnum):
    """Of a stage's ONNX graph."""

    CPU = "cpu"
    CPU_INT8 = "cpu-int8"
    CPU_INT7 = "cpu-int7"  # with 7-bit weights: without VNNI, sums of 8-bit products saturate
    GPU_FP32 = "gpu-fp32"
    GPU_FP16 = "gpu-fp16"

    @classmethod
    def for_gpu(cls, precision: Precision) -> "Form":
        return cls.GPU_FP32 if precision == Precision.FP32 else cls.GPU_FP16


_PRECISIONS = {
    Backend.TENSORRT: (Precision.HALF, Precision.FP32),
    Backend.TORCH_CUDA: (Precision.FP32,),
    Backend.OPENVINO: (Precision.INT8, Precision.HALF, Precision.FP32),
    Backend.TORCH_CPU: (Precision.FP32,),
}
_PREFERRED = (Backend.TENSORRT, Backend.TORCH_CUDA, Backend.OPENVINO)


@dataclass(frozen=True)
class Compute:
    backend: Backend = Backend.AUTO
    precision: Precision = Precision.AUTO

    def __post_init__(self) -> None:
        if not self.candidates:
            offered = " or ".join(_PRECISIONS[self.backend])
            raise InputError(f"the {self.backend} backend runs in {offered}, not {self.precision}")

    @property
    def candidates(self) -> list[Backend]:
        """The backends to try, in order."""
        asked = _PREFERRED if self.backend == Backend.AUTO else (self.backend,)
        return [it for it in asked if self.precision in (Precision.AUTO, *_PRECISIONS[it])]


AUTOMATIC = Compute()
