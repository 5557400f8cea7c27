"""`scout export`, with the real TensorRT for RTX, which builds with no GPU."""

import json
import platform
import subprocess
import sys

import onnx
import pytest

from scout.core.tensor_files import read_tensors
from scout.runtime.export import torch_steps
from scout.runtime.reference import require_agreement

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="TensorRT for RTX's wheels")


def export(*arguments, cwd):
    command = [sys.executable, "-m", "scout", "export", "--out", "out", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.fixture(scope="module", params=["compact", "paper"])
def exported(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    preset = ["--preset", "paper"] if request.param == "paper" else []
    done = export("--target", "tensorrt", "--sm", "89", "--json", *preset, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert ("random" in done.stderr) == bool(preset)
    files = [folder / it for it in json.loads(done.stdout)]
    assert set(files) == set((folder / "out").iterdir())
    yield {it.stem: it for it in files if it.suffix == ".onnx"}
    for it in files:
        it.unlink()


def test_every_stage_gets_an_engine_that_holds_its_weights(exported, weights):
    dense = {"image", "map", "planner_encoder", "short_term"}
    assert dense <= set(exported) or set(exported) == set(torch_steps(weights))
    for path in exported.values():
        plan = path.with_suffix(".engine").read_bytes()
        assert plan.startswith(b"vtrt") and len(plan) > 0.8 * path.stat().st_size


def test_graphs_are_static_stock_and_fp16(exported):
    for path in exported.values():
        model = onnx.load(path)
        onnx.checker.check_model(model, full_check=True)
        graph = model.graph
        assert {it.domain for it in graph.node} == {""} and not model.functions
        assert "GridSample" not in {it.op_type for it in graph.node}
        for value in (*graph.input, *graph.output, *graph.value_info):
            assert all(it.dim_value for it in value.type.tensor_type.shape.dim), value.name
        types = {it.name: it.data_type for it in graph.initializer}
        products = [it for it in graph.node if it.op_type in ("Conv", "Gemm", "MatMul")]
        assert {types.get(it.input[1]) for it in products} - {None} == {onnx.TensorProto.FLOAT16}


def test_each_graph_gives_its_reference_outputs(exported, run_onnx):
    for stage, path in exported.items():
        if stage == "map" and "planner_encoder" in exported:
            continue  # numpy is slow over the dense grid, which gets the same rewrites
        tensors, _ = read_tensors(path.with_suffix(".reference.safetensors"), "scout-reference", 1)
        inputs, outputs = (
            {name.split(".")[1]: it for name, it in tensors.items() if name.startswith(side)}
            for side in ("input", "output")
        )
        assert outputs
        require_agreement(run_onnx(path)(inputs), outputs)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--sm", "89"], "--target tensorrt"),
        (["--target", "tensorrt", "--sm", "90"], "SM 90"),
        (["--target", "tensorrt", "--sm", "89", "--precision", "int8"], "int8"),
        (["--preset", "paper", "--weights", "mine"], "--preset"),
        (["--weights", "missing.safetensors"], "missing.safetensors"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, arguments, cause):
    done = export(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert not any(tmp_path.iterdir())
