"""Writes the networks out, for a runtime of the user's own."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from scout.core.errors import InputError, SetupError
from scout.core.files import atomic_path, reading
from scout.runtime.compute import Form, Precision
from scout.runtime.gpu import cuda_device
from scout.runtime.onnx_cache import onnx_path, stages
from scout.runtime.reference import sample_path
from scout.runtime.tensorrt.library import installed
from scout.runtime.weights import Weights


def write_onnx(weights: Weights, precision: Precision, out: Path) -> Iterator[Path]:
    """Yields each file once it is written."""
    if precision == Precision.INT8:
        weights.require_ranges()
    form = Form.CPU_INT8 if precision == Precision.INT8 else Form.for_gpu(precision)
    with reading(out):
        out.mkdir(parents=True, exist_ok=True)
    for stage in stages(weights):
        sample = sample_path(weights, stage)
        sources = {f"{stage}.onnx": onnx_path(weights, stage, form), sample.name: sample}
        for name, source in sources.items():
            with reading(out / name), atomic_path(out / name) as scratch:
                shutil.copyfile(source, scratch)
            yield out / name


def write_engines(
    weights: Weights, precision: Precision, sm: int | None, out: Path
) -> Iterator[Path]:
    """With their ONNX files. With no `sm`, they are for this machine's GPU."""
    if precision == Precision.INT8:
        raise InputError("TensorRT engines are built in half or fp32, not int8")
    library = installed(for_rtx=sm is not None)
    if sm is None:
        sm = _own_sm()
    else:
        library.require_target(sm)
    for path in write_onnx(weights, precision, out):
        yield path
        if path.suffix == ".onnx":
            plan, engine = library.build(path, sm), path.with_suffix(".engine")
            with reading(engine), atomic_path(engine) as scratch:
                scratch.write_bytes(plan)
            yield engine


def _own_sm() -> int:
    try:
        device = cuda_device()
    except SetupError as error:
        raise SetupError(
            f"{error}: name the target with --sm, such as 89 for an RTX 4090"
        ) from None
    from scout.runtime.cuda import Gpu

    return Gpu(device).sm
