import subprocess
import sys

import numpy as np
import pytest
import torch

from scout.runtime.engine import load_engine
from scout.runtime.export import torch_steps
from scout.runtime.weights import Weights


@pytest.mark.parametrize(
    ("stage", "tolerance"), [("image", 0.05), ("map", 1e-3), ("short_term", 1e-3)]
)
def test_each_engine_agrees_with_torch(stage, tolerance):
    weights = Weights.load()
    step, example = torch_steps(weights)[stage]
    torch.manual_seed(0)
    inputs = [it.uniform_() if it.is_floating_point() else it.random_(90, 130) for it in example]
    with torch.no_grad():
        expected = step.eval()(*inputs)
    actual = load_engine(weights, stage).run(
        {name: it.numpy() for name, it in zip(step.INPUTS, inputs, strict=True)}
    )
    for name, wanted in zip(step.OUTPUTS, expected, strict=True):
        if wanted.is_floating_point():
            assert np.abs(actual[name] - wanted.numpy()).mean() <= tolerance * (
                wanted.abs().mean() + 0.01
            ), name


def test_a_warm_start_imports_neither_torch_nor_telemetry():
    load_engine(Weights.load(), "short_term")
    script = """
import sys
from scout.scene.model import NeuralSceneModel
NeuralSceneModel.load()
print([name for name in ("torch", "openvino_telemetry") if sys.modules.get(name)])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_torch_backend_can_follow_the_simulator_into_a_process():
    script = """
from scout.worlds.simulator import Simulator
Simulator()
from scout.runtime.compute import Backend, Compute
from scout.scene.model import NeuralSceneModel
NeuralSceneModel.load(compute=Compute(Backend.TORCH_CPU))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
