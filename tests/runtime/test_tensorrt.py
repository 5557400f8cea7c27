"""The TensorRT backend. TensorRT really parses and builds; only the GPU is stood in for."""

import ctypes
import logging
import os
import platform
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from scout.core.action import Observation
from scout.core.errors import SetupError
from scout.runtime import engine as engines
from scout.runtime import reference, torch_engine
from scout.runtime.compute import Backend, Compute
from scout.runtime.engine import load_engine
from scout.runtime.gpu import cuda_device
from scout.runtime.onnx_cache import onnx_folder
from scout.runtime.tensorrt import engine as backend
from scout.runtime.tensorrt.library import installed
from scout.runtime.torch_engine import TorchEngine, as_tensor
from scout.scene.model import NeuralSceneModel
from scout.scene.pictures import Segmenter

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="TensorRT for RTX's wheels")
TENSORRT, TORCH = Compute(Backend.TENSORRT), Compute(Backend.TORCH_CPU)


class HostGpu:
    """Its memory is the host's, in torch's tensors."""

    name, sm = f"Stand-in {os.getpid()}", 89

    def __init__(self, device):
        self.device, self._queued = device, []

    def pinned(self, like):
        return torch.empty_like(like)

    def recorded(self, work):
        work(1)
        return lambda: self._queued.append(work)  # as on a GPU, nothing is ready until `wait`

    def wait(self):
        while self._queued:
            self._queued.pop(0)(1)


class HostEngine:
    """An engine and its context. Its tensors are those that TensorRT's parser found."""

    def __init__(self, library, path, run):
        api, self._run, self._arrays = library.api, run, {}
        self._network = network = api.Builder(library.logger).create_network()
        self._parser = api.OnnxParser(network, library.logger)
        assert self._parser.parse_from_file(str(path))
        found = [*map(network.get_input, range(network.num_inputs))]
        found += map(network.get_output, range(network.num_outputs))
        self._api, self._tensors = api, {it.name: it for it in found}
        self.num_io_tensors = len(found)

    def get_tensor_name(self, index):
        return list(self._tensors)[index]

    def get_tensor_shape(self, name):
        return self._tensors[name].shape

    def get_tensor_dtype(self, name):
        return self._tensors[name].dtype

    def get_tensor_mode(self, name):
        modes = self._api.TensorIOMode
        return modes.INPUT if self._tensors[name].is_network_input else modes.OUTPUT

    def create_execution_context(self):
        return self

    def set_tensor_address(self, name, memory):
        shape, kind = tuple(self.get_tensor_shape(name)), self.get_tensor_dtype(name)
        block = (ctypes.c_char * int(np.prod(shape) * kind.itemsize)).from_address(memory)
        self._arrays[name] = np.frombuffer(block, self._api.nptype(kind)).reshape(shape)
        return True

    def execute_async_v3(self, stream_handle):
        inputs = {
            name: it for name, it in self._arrays.items() if self._tensors[name].is_network_input
        }
        for name, result in self._run(inputs).items():
            self._arrays[name][...] = result
        return True


def remembering(run):
    """The walk repeats its frames, so only the map's stage has much to compute."""
    known = {}

    def remembered(inputs):
        key = hash(tuple(it.tobytes() for it in inputs.values()))
        if key not in known:
            known[key] = {name: it.copy() for name, it in run(inputs).items()}
        return known[key]

    return remembered


@pytest.fixture(scope="module")
def built(weights):
    def files(suffix="engine"):
        return list(onnx_folder(weights).glob(f"*Stand-in-{os.getpid()}-*.{suffix}"))

    yield files
    for it in files("*"):
        it.unlink()


@pytest.fixture
def gpu(monkeypatch, run_onnx, built):
    """Setting its `fault` changes the inputs of the engines that load after."""
    library, state = installed(for_rtx=True), SimpleNamespace(fault=lambda inputs: inputs)

    def deserialize(plan):
        if not plan.startswith(b"vtrt"):
            return None
        (path,) = (it for it in built() if it.read_bytes() == plan)
        path = path.with_name(path.name.partition(".Stand-in")[0] + ".onnx")
        run = remembering(run_onnx(path))
        return HostEngine(library, path, lambda inputs: run(state.fault(inputs)))

    runtime = SimpleNamespace(deserialize_cuda_engine=deserialize)
    monkeypatch.setattr(library.api, "Runtime", lambda logger: runtime)
    monkeypatch.setattr(backend, "installed", lambda: library)
    monkeypatch.setattr(backend, "Gpu", HostGpu)
    monkeypatch.setattr(torch_engine, "Gpu", HostGpu)
    monkeypatch.setattr(engines, "cuda_device", lambda: "cpu")
    monkeypatch.delattr(torch.Tensor, "__array__")  # numpy can't read a GPU's memory
    engines._log_once.cache_clear()
    return state


def test_the_stand_in_has_only_what_tensorrt_has():
    api = installed(for_rtx=True).api
    real = {*dir(api.ICudaEngine), *dir(api.IExecutionContext)}
    assert {it for it in (*vars(HostEngine), "num_io_tensors") if it[0] != "_"} <= real


def drift(compute, walked, monkeypatch):
    """The map's mean error against PyTorch's at each of 200 steps, to and fro along the walk."""
    eager, memories = TorchEngine.run, {}

    def run(self, inputs):
        memory = memories.setdefault(self, remembering(lambda it: eager(self, it)))
        return memory({name: np.asarray(inputs[name]) for name in self._examples})

    monkeypatch.setattr(TorchEngine, "run", run)
    scenes = [NeuralSceneModel.load(compute=it) for it in (compute, TORCH)]
    frames, errors = range(len(walked)), []
    for stamp, index in enumerate(np.resize([*frames, *reversed(frames)], 200)):
        frame = Observation(stamp, walked.rgb(index), walked.camera(index), walked.viewpoint(index))
        for scene in scenes:
            scene.update(frame)
        actual, exact = (it.percept.cell_features for it in scenes)
        assert isinstance(actual, torch.Tensor)  # it has stayed on the device
        errors.append(np.abs(actual.cpu().numpy() - exact).mean() / np.abs(exact).mean())
    grids = [it.state(199).grid for it in scenes]
    assert (grids[0].category == grids[1].category).mean() > 0.97
    return np.array(errors)


def test_the_fp16_graphs_do_not_drift_from_pytorch_in_200_steps(gpu, walked, monkeypatch):
    errors = drift(TENSORRT, walked, monkeypatch)
    assert 0 < errors.max() < 0.03
    assert errors[-48:].mean() < 2 * errors[48:96].mean()


@pytest.mark.parametrize("name", [Backend.TENSORRT, Backend.TORCH_CUDA])
def test_a_real_gpu_does_not_drift_either(name, walked, monkeypatch):
    try:
        cuda_device()
    except SetupError as error:
        pytest.skip(str(error))
    assert drift(Compute(name), walked, monkeypatch).max() < 0.03


def test_pictures_are_segmented_on_the_device(gpu, weights, walked):
    labels = [Segmenter(weights, compute=it).segment(walked.rgb(0)) for it in (TENSORRT, TORCH)]
    assert (labels[0] == labels[1]).mean() > 0.97


def test_resident_outputs_stay_on_the_device_and_others_outlast_the_next_run(gpu, weights):
    engine = load_engine(weights, "map", compute=TENSORRT, resident=["features"])
    inputs, expected = reference.sample(weights, "map")
    first = engine.run(inputs | {"fine": as_tensor(inputs["fine"])})
    second = engine.run(inputs | {"previous": first["features"][None]})
    assert second["features"] is first["features"] and isinstance(first["fits"], np.ndarray)
    reference.require_agreement(first, {"fits": expected["fits"]})
    assert not np.array_equal(first["fits"], second["fits"])


def test_an_engine_is_built_once_for_each_gpu(gpu, weights, built, monkeypatch):
    def engine_files():
        load_engine(weights, "short_term", compute=TENSORRT)
        return {it: it.stat().st_ino for it in built() if it.name.startswith("short_term")}

    (path,) = first = engine_files()
    assert engine_files() == first
    assert "sm89" in path.name and installed(for_rtx=True).api.__version__ in path.name
    monkeypatch.setattr(HostGpu, "sm", 86)
    (other,) = engine_files().keys() - first
    other.unlink()


def test_a_damaged_engine_is_refused_then_rebuilt(gpu, weights, built):
    load_engine(weights, "short_term", compute=TENSORRT)
    (path,) = (it for it in built() if it.name.startswith("short_term"))
    path.write_bytes(b"damaged")
    with pytest.raises(SetupError, match="refused"):
        load_engine(weights, "short_term", compute=TENSORRT)
    load_engine(weights, "short_term", compute=TENSORRT)
    assert path.read_bytes().startswith(b"vtrt")


@pytest.mark.parametrize(
    "fault",
    [
        lambda inputs: inputs | {"references": inputs["references"][..., ::-1]},
        lambda inputs: inputs | {"fine": np.nan * inputs["fine"]},
    ],
    ids=["samples in the wrong place", "NaN"],
)
@pytest.mark.filterwarnings("ignore:invalid value")
def test_an_engine_that_differs_is_refused_and_auto_moves_on(gpu, weights, fault, caplog):
    gpu.fault = fault
    with pytest.raises(SetupError, match=r"engine for map is refused: its .* off PyTorch's"):
        load_engine(weights, "map", compute=TENSORRT)
    with caplog.at_level(logging.INFO, "scout"):
        engine = load_engine(weights, "map")
    inputs, expected = reference.sample(weights, "map")
    reference.require_agreement(engine.run(inputs), expected)
    assert "Backend torch-cuda: not tensorrt, as the TensorRT engine for map" in caplog.text


def test_auto_takes_tensorrt_except_for_the_small_planner(gpu, weights):
    assert isinstance(load_engine(weights, "map"), backend.TensorRtEngine)
    assert type(load_engine(weights, "short_term")).__name__ == "OpenVinoEngine"
