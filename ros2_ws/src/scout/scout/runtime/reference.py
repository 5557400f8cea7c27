"""Inputs for each stage, and PyTorch's outputs for them, to check an engine against."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from scout.core.arrays import Array
from scout.core.errors import SetupError
from scout.core.files import atomic_path
from scout.core.tensor_files import format_header, read_tensors
from scout.runtime.onnx_cache import onnx_folder
from scout.runtime.weights import Weights

_FORMAT, _VERSION = "scout-reference", 1
_MOST_ERROR = 0.02  # of an output's mean size
_MOST_OTHER_LABELS = 0.03
_SMALL_INDEX = 8  # in range, whatever an integer input indexes
_PATCH = 16
_LONG_ROW = 100


def sample(weights: Weights, stage: str) -> tuple[dict[str, Array], dict[str, Array]]:
    """(inputs, outputs)"""
    tensors, _ = read_tensors(sample_path(weights, stage), _FORMAT, _VERSION)
    inputs, outputs = (
        {name.removeprefix(side): it for name, it in tensors.items() if name.startswith(side)}
        for side in ("input.", "output.")
    )
    return inputs, outputs


def sample_path(weights: Weights, stage: str) -> Path:
    if not (path := onnx_folder(weights) / f"{stage}.reference.safetensors").exists():
        _write_samples(weights)
    return path


def require_agreement(outputs: Mapping[str, Array], expected: Mapping[str, Array]) -> None:
    for name, wanted in expected.items():
        if wanted.dtype.kind == "f":
            error = np.abs(outputs[name] - wanted).mean() / (np.abs(wanted).mean() + 1e-4)
            limit = _MOST_ERROR
        else:
            error, limit = (outputs[name] != wanted).mean(), _MOST_OTHER_LABELS
        if not error <= limit:  # as NaN isn't
            raise SetupError(f"its {name} is {error:.1%} off PyTorch's, past {limit:.0%}")


def _write_samples(weights: Weights) -> None:
    """A stage reads an earlier one's outputs where it can, so that their sizes are real."""
    from scout.runtime.torch_engine import TorchEngine, steps_on

    rng, made = np.random.default_rng(0), dict[tuple[str, tuple[int, ...]], Array]()
    for stage, (step, examples) in steps_on(weights, "cpu").items():
        inputs = {
            name: made.get((name, tuple(it.shape)), _invented(it.numpy(), rng))
            for name, it in zip(step.INPUTS, examples, strict=True)
        }
        outputs = TorchEngine(weights, stage, 1).run(inputs)
        made |= {(name, it.shape): it for name, it in (inputs | outputs).items()}
        tensors = {
            f"{side}.{name}": np.ascontiguousarray(it)
            for side, arrays in {"input": inputs, "output": outputs}.items()
            for name, it in arrays.items()
        }
        with atomic_path(onnx_folder(weights) / f"{stage}.reference.safetensors") as scratch:
            save_file(tensors, scratch, format_header(_FORMAT, _VERSION))


def _invented(like: Array, rng: np.random.Generator) -> Array:
    if like.dtype == np.uint8:  # a picture of coloured squares
        colours = rng.integers(40, 200, like[::_PATCH, ::_PATCH].shape, np.uint8)
        return colours.repeat(_PATCH, 0).repeat(_PATCH, 1)
    if like.dtype.kind == "f":
        # Long rows are mostly near zero, as a cell's votes are, or they drown a fault in sampling.
        return rng.random(like.shape, np.float32) ** (8 if like.shape[-1] > _LONG_ROW else 1)
    return np.sort(rng.integers(0, _SMALL_INDEX, like.size)).reshape(like.shape).astype(like.dtype)
