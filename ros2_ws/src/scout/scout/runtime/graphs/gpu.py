"""Replaces what TensorRT refuses, or is known to get wrong, with equivalents."""

import numpy as np
import onnx_ir as ir

from scout.runtime.graphs.splice import Splice, nodes_of, operand, shape_of


def make_portable(graph: ir.Graph) -> None:
    for it in graph.inputs:
        if it.dtype == ir.DataType.UINT8:
            _cast_on_entry(graph, it)
    for node in nodes_of(graph, "GridSample"):
        _sample_by_gathering(node)


def _cast_on_entry(graph: ir.Graph, picture: ir.Value) -> None:
    """TensorRT takes bytes as an input, but has no layer for them other than a cast."""
    readers = list(picture.uses())
    floats = Splice(graph[0])("Cast", picture, to=ir.DataType.FLOAT)
    for node, index in readers:
        node.replace_input_with(index, floats)


def _sample_by_gathering(node: ir.Node) -> None:
    """GridSample comes out silently wrong in some releases: NVIDIA/TensorRT#4646 and #4813."""
    given = node.attributes
    modes = given.get_string("mode", "linear"), given.get_string("padding_mode", "zeros")
    if modes != ("linear", "zeros") or given.get_int("align_corners"):
        raise NotImplementedError(f"{node.name} samples in a way that has no rewrite")
    maps, grid, add = operand(node), operand(node, 1), Splice(node)
    batch, channels, height, width = shape_of(maps)
    framed = add("Pad", maps, [0, 0, 1, 1] * 2)  # a point outside a map reads its frame of zeros
    table = add("Reshape", add("Transpose", framed, perm=(0, 2, 3, 1)), [-1, channels])
    cells, shares = [], []
    for axis, size in enumerate((width, height)):
        along = add("Add", add("Mul", add("Gather", grid, axis, axis=3), size / 2), size / 2 + 0.5)
        along = add("Clip", along, 0.0, size + 1.0)
        cell = add("Min", add("Floor", along), float(size))
        cells.append(add("Cast", cell, to=ir.DataType.INT32))
        shares.append(add("Unsqueeze", add("Sub", along, cell), [3]))
    pitch = np.int32(width + 2)
    starts = np.arange(batch, dtype=np.int32)[:, None, None] * pitch * np.int32(height + 2)
    corner = add("Add", add("Add", add("Mul", cells[1], pitch), cells[0]), starts)

    def mix(first: ir.Value, second: ir.Value, share: ir.Value) -> ir.Value:
        return add("Add", first, add("Mul", add("Sub", second, first), share))

    def read(offset: np.int32) -> ir.Value:
        return add("Gather", table, add("Add", corner, np.int32(offset)), axis=0)

    upper, lower = (mix(read(it), read(it + 1), shares[0]) for it in (np.int32(0), pitch))
    add.replace(add("Transpose", mix(upper, lower, shares[1]), perm=(0, 3, 1, 2)))
