import subprocess
import sys

import numpy as np
import pytest

from scout.core.errors import InputError, SetupError
from scout.runtime import engine as engines
from scout.runtime import reference
from scout.runtime.compute import Backend, Compute, Precision
from scout.runtime.engine import load_engine
from scout.runtime.onnx_cache import stages
from scout.runtime.torch_engine import step_on

EXACT = Compute(Backend.OPENVINO, Precision.FP32)


def test_each_stage_on_openvino_agrees_with_torch(weights):
    assert {"image", "map", "short_term"} <= set(stages(weights))
    for stage in stages(weights):
        inputs, expected = reference.sample(weights, stage)
        actual = load_engine(weights, stage, compute=EXACT).run(inputs)
        assert actual.keys() == expected.keys()
        for name, wanted in expected.items():
            assert actual[name].dtype == wanted.dtype
            assert np.isclose(actual[name], wanted, rtol=1e-2, atol=1e-3).mean() > 0.995, name


@pytest.mark.parametrize("backend", [Backend.OPENVINO, Backend.TORCH_CPU])
def test_outputs_outlast_the_next_run_and_a_wrong_shape_is_refused(weights, backend):
    engine = load_engine(weights, "short_term", compute=Compute(backend))
    inputs, expected = reference.sample(weights, "short_term")
    first = engine.run(inputs)
    engine.run({"features": 0 * inputs["features"]})
    reference.require_agreement(first, expected)
    with pytest.raises(InputError, match="features of shape"):
        engine.run({"features": inputs["features"][0]})


def test_a_precision_rules_backends_out():
    assert Compute(precision=Precision.INT8).candidates == [Backend.OPENVINO]
    with pytest.raises(InputError, match="runs in fp32, not int8"):
        Compute(Backend.TORCH_CPU, Precision.INT8)


@pytest.mark.parametrize("backend", [Backend.TENSORRT, Backend.TORCH_CUDA])
def test_a_backend_that_is_asked_for_is_never_swapped(weights, backend, monkeypatch):
    def no_gpu():
        raise SetupError("there is no NVIDIA driver")

    monkeypatch.setattr(engines, "cuda_device", no_gpu)
    with pytest.raises(SetupError, match=f"the {backend} backend can't run: there is no NVIDIA"):
        load_engine(weights, "map", compute=Compute(backend))


def test_with_no_gpu_auto_says_why_and_imports_neither_torch_nor_telemetry(weights, monkeypatch):
    stages(weights)  # the first export does need torch
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    script = """
import sys
from scout.core.logs import log_to_stderr
from scout.scene.model import NeuralSceneModel
log_to_stderr()
NeuralSceneModel.load()
print([name for name in ("torch", "openvino_telemetry") if sys.modules.get(name)])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr
    assert done.stderr.count("Backend openvino: not tensorrt or torch-cuda, as the") == 1


def test_the_torch_backend_can_follow_the_simulator_into_a_process():
    script = """
from scout.worlds.simulator import Simulator
Simulator()
from scout.runtime.compute import Backend, Compute
from scout.scene.model import NeuralSceneModel
NeuralSceneModel.load(compute=Compute(Backend.TORCH_CPU))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_no_stage_makes_a_tensor_off_its_device(weights):
    """Torch's `meta` device, like a GPU, refuses to mix its tensors with the host's."""
    for stage in stages(weights):
        step, inputs = step_on(weights, stage, "meta")
        assert all(it.is_meta for it in step(*inputs.values()))


_SIGNAL_AFTER_ENGINES = """
import signal
from scout.runtime.engine import load_engine
from scout.runtime.weights import Weights

first, second = (load_engine(Weights.load(), "short_term") for _ in range(2))
del first, second
signal.signal(signal.SIGUSR1, lambda *_: print("handled"))
signal.raise_signal(signal.SIGUSR1)
"""


def test_a_signal_is_still_handled_after_engines_are_dropped():
    ended = subprocess.run([sys.executable, "-c", _SIGNAL_AFTER_ENGINES], capture_output=True)
    assert (ended.returncode, ended.stdout) == (0, b"handled\n")
