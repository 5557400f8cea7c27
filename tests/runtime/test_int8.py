import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import onnx
import pytest
from safetensors.numpy import save_file
from typer.testing import CliRunner

from scout.cli.main import app
from scout.core.errors import InputError
from scout.core.tensor_files import read_tensors
from scout.runtime.compute import Backend, Compute, Form, Precision
from scout.runtime.engine import load_engine
from scout.runtime.onnx_cache import onnx_path
from scout.runtime.weights import Weights
from scout.training.image_batches import frame_sample


@pytest.fixture(scope="module")
def calibration(walked, tmp_path_factory):
    out, frames = tmp_path_factory.mktemp("int8") / "weights", walked.path.parents[1]
    done = CliRunner().invoke(app, ["train", "int8", "--frames", str(frames), "--out", str(out)])
    assert done.exit_code == 0, done.output
    return out, json.loads(done.stdout)


@pytest.fixture(scope="module")
def frame(walked):
    sample = frame_sample(walked, 0)
    return {"rgb": sample["rgb"], "rays": sample["rays"].transpose(2, 0, 1)}


def said(weights, precision, frame):
    return load_engine(weights, "image", compute=Compute(Backend.OPENVINO, precision)).run(frame)


def test_int8_differs_from_fp32_but_is_about_as_accurate(calibration):
    exact, rounded = (calibration[1][it] for it in ("fp32", "int8"))
    assert rounded != exact
    assert rounded["image_miou"] == pytest.approx(exact["image_miou"], abs=0.04)
    assert rounded["depth_error_m"] == pytest.approx(exact["depth_error_m"], abs=0.02)


def test_the_trunk_is_int8_and_the_heads_are_not(calibration):
    graph = onnx.load(onnx_path(Weights.load(calibration[0]), "image", Form.CPU_INT8)).graph
    floats = [it.input[1] for it in graph.node if it.op_type == "Conv" and "network" in it.input[1]]
    assert not [it for it in floats if "backbone" in it or "blocks" in it]
    assert {"network.static_queries.weight", "network.geometry.0.0.weight"} <= set(floats)


def test_auto_takes_int8_only_if_the_weights_have_ranges(calibration, frame):
    ranged = Weights.load(calibration[0])
    bare = replace(ranged, ranges={})
    for weights, meant in (ranged, Precision.INT8), (bare, Precision.HALF):
        depths = (said(weights, it, frame)["depth_m"] for it in (Precision.AUTO, meant))
        assert np.array_equal(*depths)
    assert bare.digest() != ranged.digest()
    with pytest.raises(InputError, match="scout train int8"):
        said(bare, Precision.INT8, frame)


def test_seven_bit_weights_do_not_saturate_without_vnni(calibration, frame, tmp_path):
    weights = Weights.load(calibration[0])
    np.savez(tmp_path / "frame", **frame)
    script = """
import sys, numpy
sys.modules["openvino_telemetry"] = None
import openvino
model = openvino.Core().compile_model(sys.argv[1], "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
numpy.save("category", model(dict(numpy.load("frame.npz")))["category"])
"""
    command = [sys.executable, "-c", script, onnx_path(weights, "image", Form.CPU_INT7)]
    subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}, check=True
    )
    exact = said(weights, Precision.FP32, frame)["category"]
    assert (np.load(tmp_path / "category.npy") == exact).mean() > 0.93


def test_damaged_ranges_are_refused(calibration, tmp_path):
    tensors, header = read_tensors(calibration[0], "scout-perception", 99, oldest=1)
    save_file(tensors, tmp_path / "bad", header | {"ranges": '{"image.laterals.0": [0, NaN]}'})
    with pytest.raises(InputError, match=r"image\.laterals\.0"):
        Weights.load(tmp_path / "bad")
