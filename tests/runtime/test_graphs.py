"""Each rewrite of a graph keeps its meaning."""

import numpy as np
import onnx
import pytest
import torch
from onnx import helper
from torch.nn import functional

from scout.runtime.compute import Form
from scout.runtime.graphs.forms import write_form


@pytest.fixture
def rewritten(tmp_path, run_onnx):
    """Runs the nodes in that form. Their last output is `result`, and is like `expected`."""

    def run(nodes, form, inputs, expected):
        def described(name, array):
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            return helper.make_tensor_value_info(name, kind, array.shape)

        ports = [described(*it) for it in inputs.items()], [described("result", expected)]
        graph = helper.make_graph(nodes, "test", *ports)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)])
        onnx.save(onnx.shape_inference.infer_shapes(model), tmp_path / "plain.onnx")
        write_form(tmp_path / "plain.onnx", form, {}, tmp_path / "new.onnx")
        assert nodes[-1].op_type not in {
            it.op_type for it in onnx.load(tmp_path / "new.onnx").graph.node
        }
        return run_onnx(tmp_path / "new.onnx")(inputs)["result"]

    return run


def test_gathering_samples_as_torch_does_inside_on_and_beyond_the_edges(rewritten):
    torch.manual_seed(0)
    maps, grid = torch.randn(3, 4, 5, 7), 3 * torch.rand(3, 50, 4, 2) - 1.5
    grid[:, 0] = torch.tensor([[-1.0, -1.0], [1.0, 1.0], [1e9, 0.0], [0.0, -1e9]])
    expected = functional.grid_sample(maps, grid, align_corners=False).numpy()
    node = helper.make_node("GridSample", ["maps", "grid"], ["result"])
    inputs = {"maps": maps.numpy(), "grid": grid.numpy()}
    assert np.allclose(rewritten([node], Form.GPU_FP32, inputs, expected), expected, atol=1e-5)


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 2, 1)])
@pytest.mark.parametrize("axis", [1, -1])
def test_the_fast_arg_max_takes_the_first_of_equals(rewritten, order, axis):
    scores = np.random.default_rng(0).integers(-2, 2, (1, 6, 4, 5)).astype(np.float32)
    expected = scores.transpose(order).argmax(axis)
    nodes = [
        helper.make_node("Transpose", ["scores"], ["turned"], perm=order),
        helper.make_node("ArgMax", ["turned"], ["result"], axis=axis, keepdims=0),
    ]
    assert np.array_equal(rewritten(nodes, Form.CPU, {"scores": scores}, expected), expected)
