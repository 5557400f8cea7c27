import numpy as np
import pytest
import torch
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun
from torch.nn import functional

from scout.runtime.weights import Weights
from scout.training.rigs import Rig
from scout.training.shards import Shard, ShardWriter
from scout.training.views import walk
from scout.worlds.generated.tasks import generate_task
from scout.worlds.simulator import Simulator


@pytest.fixture(scope="session")
def weights():
    return Weights.load()


@pytest.fixture(scope="session")
def walked(weights, tmp_path_factory):
    """A walk through a generated room, in a folder as `scout collect` writes it."""
    sim, rng = Simulator(), np.random.default_rng(0)
    writer, rig = ShardWriter(weights.config), Rig.random(rng)
    sim.change_lens(rig.camera)
    sim.reset(generate_task(0).scenario)
    for step, _ in enumerate(walk(sim, 12, rng, rig)):
        writer.add(sim, step)
    folder = tmp_path_factory.mktemp("walk")
    for part in ("train", "held_out"):
        writer.save(folder / part / "room.safetensors")
    return Shard(folder / "train/room.safetensors")


class Conv(OpRun):
    def _run(self, x, weight, bias=None, **given):
        bias = None if bias is None else _wide(bias)
        layout = given["strides"], given["pads"][:2], given["dilations"], given["group"]
        return (functional.conv2d(_wide(x), _wide(weight), bias, *layout).numpy().astype(x.dtype),)


class MatMul(OpRun):
    def _run(self, left, right):
        return ((_wide(left) @ _wide(right)).numpy().astype(left.dtype),)


class MaxPool(OpRun):
    def _run(self, x, **given):
        layout = given["kernel_shape"], given["strides"], given["pads"][:2]
        return (functional.max_pool2d(_wide(x), *layout).numpy().astype(x.dtype),)


class AveragePool(OpRun):
    def _run(self, x, **given):
        layout = given["kernel_shape"], given["strides"], given["pads"][:2]
        pooled = functional.avg_pool2d(_wide(x), *layout, False, bool(given["count_include_pad"]))
        return (pooled.numpy().astype(x.dtype),)


class Resize(OpRun):
    def _run(self, x, _roi, scales, **given):
        mode = {"nearest": "nearest", "linear": "bilinear"}[given["mode"]]
        resized = functional.interpolate(_wide(x), scale_factor=scales[2:].tolist(), mode=mode)
        return (resized.numpy().astype(x.dtype),)


def _wide(array):
    return torch.tensor(array).float()


@pytest.fixture(scope="session")
def run_onnx():
    """ONNX's own evaluator, which rounds to FP16 where a graph says so, as CPU runtimes don't.

    Torch computes the operators that it is too slow at.
    """

    def load(path):
        evaluator = ReferenceEvaluator(
            str(path), new_ops=[Conv, MatMul, MaxPool, AveragePool, Resize]
        )

        def run(inputs):
            outputs = evaluator.run(None, {it: inputs[it] for it in evaluator.input_names})
            return dict(zip(evaluator.output_names, outputs, strict=True))

        return run

    return load
