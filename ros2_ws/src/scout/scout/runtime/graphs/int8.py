"""Marks convolutions as INT8, with QuantizeLinear and DequantizeLinear nodes."""

import numpy as np
import onnx_ir as ir

from scout.runtime.graphs.splice import Splice, operand
from scout.runtime.weights import Ranges


def quantise(graph: ir.Graph, ranges: Ranges, weight_bits: int) -> None:
    """Activations get one scale a tensor, and weights one an output channel."""
    rounded: dict[ir.Value | None, ir.Value] = {}
    for node in list(graph):
        if node.op_type == "Add":  # a shortcut reads the bytes that its block did
            for index, it in enumerate(node.inputs):
                node.replace_input_with(index, rounded.get(it, it))
        if node.op_type != "Conv":
            continue
        source, weight = operand(node), operand(node, 1)
        module = str(weight.name).removeprefix("network.").removesuffix(".weight")
        if module not in ranges or weight.const_value is None:
            continue
        if source not in rounded:
            rounded[source] = _round(node, *ranges[module])
            if (pool := source.producer()) and pool.op_type == "MaxPool":
                _round(pool, *ranges[module])  # the same result, from a quarter of the bytes
        node.replace_input_with(0, rounded[source])
        values, add = weight.const_value.numpy(), Splice(node)
        scales = np.abs(values).max((1, 2, 3)).clip(1e-8) / (2 ** (weight_bits - 1) - 1)
        integers = np.rint(values / scales[:, None, None, None]).astype(np.int8)
        zeros = np.zeros_like(scales, np.int8)
        node.replace_input_with(1, add("DequantizeLinear", integers, scales, zeros, axis=0))


def _round(reader: ir.Node, low: float, high: float) -> ir.Value:
    """Rounds the node's input."""
    source, add = operand(reader), Splice(reader)
    kind = np.uint8 if low >= 0 else np.int8
    grid = max(-low, high, 1e-6) / np.iinfo(kind).max, kind(0)
    rounded = add("DequantizeLinear", add("QuantizeLinear", source, *grid), *grid)
    reader.replace_input_with(0, rounded)
    return rounded
