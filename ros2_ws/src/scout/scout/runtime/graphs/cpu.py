"""Replaces what OpenVINO runs slowly with equivalents that it runs fast."""

import numpy as np
import onnx_ir as ir

from scout.runtime.graphs.splice import Splice, nodes_of, operand, shape_of

_MOST_EXACT_IN_BF16 = 256


def tune(graph: ir.Graph) -> None:
    for node in nodes_of(graph, "ArgMax"):
        _arg_max_by_reductions(node)


def _arg_max_by_reductions(node: ir.Node) -> None:
    """OpenVINO's own arg max sorts. Of equal scores the first wins, here too."""
    scores, add = operand(node), Splice(node)
    shape = shape_of(scores)
    axis = node.attributes.get_int("axis", 0) % len(shape)
    if (count := shape[axis]) > _MOST_EXACT_IN_BF16 or node.attributes.get_int("keepdims") != 0:
        return
    if (turn := scores.producer()) and turn.op_type == "Transpose":
        others = list(turn.attributes.get_ints("perm", ()))
        moved = others.pop(axis)
        if others == sorted(others):  # it moves no other axis, so it can be skipped
            scores, axis = operand(turn), moved
    countdown = np.arange(count, 0.0, -1).reshape(-1, *[1] * (len(shape) - 1 - axis))
    is_best = add("Equal", scores, add("ReduceMax", scores, [axis]))
    first = add("ReduceMax", add("Where", is_best, countdown, 0.0), [axis], keepdims=0)
    # Where nothing is best, as among NaNs, the index must still be in range.
    index = add("Sub", float(count), add("Max", first, 1.0))
    add.replace(add("Cast", index, to=ir.DataType.INT64))
