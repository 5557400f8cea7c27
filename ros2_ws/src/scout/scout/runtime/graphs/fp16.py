"""Puts FP16 in a graph, as torch's autocast would. Inputs and outputs keep their types."""

import numpy as np
import onnx_ir as ir

from scout.runtime.graphs.splice import Splice

_HALF, _FULL = ir.DataType.FLOAT16, ir.DataType.FLOAT
# These are in FP16 if they have weights. A product of two activations may be a long sum.
_PRODUCTS = frozenset("Conv Gemm MatMul".split())
# These stay in FP16 if they are given nothing else. All others, such as Softmax, run in FP32.
_FOLLOWERS = frozenset(
    """Add Concat Gather MaxPool Pad Relu Reshape Resize Slice Split Squeeze Transpose
    Unsqueeze""".split()
)


def halve(graph: ir.Graph) -> None:
    """Needs every value's type."""
    casts: dict[ir.Value, ir.Value] = {}
    for node in list(graph):
        operands = node.inputs[:1] if node.op_type == "Resize" else node.inputs  # not its scales
        floats = {
            index: it for index, it in enumerate(operands) if it and it.dtype in (_HALF, _FULL)
        }
        computed = [it for it in floats.values() if not it.is_initializer()]
        weighted = node.op_type in _PRODUCTS and len(computed) < len(floats)
        follows = node.op_type in _FOLLOWERS and {it.dtype for it in computed} == {_HALF}
        wanted, add = _HALF if weighted or follows else _FULL, Splice(node)
        for index, value in floats.items():
            if value.dtype != wanted:
                casts[value] = casts.get(value) or _cast(add, value, wanted)
                node.replace_input_with(index, casts[value])
        for result in node.outputs:
            if result.dtype == _FULL:
                result.type = ir.TensorType(wanted)
    for index, output in enumerate(graph.outputs):
        if output.dtype == _HALF:
            graph.append(cast := ir.node("Cast", [output], {"to": _FULL}))
            full, name = cast.outputs[0], output.name
            output.name = f"{name}_fp16"
            full.name, full.dtype, full.shape = name, _FULL, output.shape
            graph.outputs[index] = full


def _cast(add: Splice, value: ir.Value, to: ir.DataType) -> ir.Value:
    if value.const_value is not None:
        limit = np.finfo(np.float16).max  # a mask's constant may be past it
        return add.constant(value.const_value.numpy().clip(-limit, limit).astype(np.float16))
    cast = add("Cast", value, to=to)
    cast.dtype, cast.shape = to, value.shape
    return cast
