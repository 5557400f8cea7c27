"""Adds nodes to an ONNX graph."""

from typing import Any

import numpy as np
import onnx_ir as ir


class Splice:
    """Makes nodes just before `node`."""

    def __init__(self, node: ir.Node) -> None:
        assert isinstance(node.graph, ir.Graph)
        self._graph, self._node = node.graph, node

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> ir.Value:
        """An input that isn't a value of the graph becomes a constant."""
        values = [it if isinstance(it, ir.Value) else self.constant(it) for it in inputs]
        node = ir.node(operator, values, attributes)
        node.outputs[0].name = f"{operator.lower()}_spliced_{len(self._graph)}"
        self._graph.insert_before(self._node, node)
        return node.outputs[0]

    def constant(self, value: Any) -> ir.Value:
        """Python's floats become 32-bit ones."""
        array = np.asarray(value)
        tensor = ir.tensor(array.astype(np.float32) if array.dtype == np.float64 else array)
        constant = ir.val(f"constant_spliced_{len(self._graph.initializers)}", const_value=tensor)
        constant.dtype, constant.shape = tensor.dtype, ir.Shape(array.shape)
        self._graph.register_initializer(constant)
        return constant

    def replace(self, result: ir.Value) -> None:
        """`result` takes the place of the node's output, name and all."""
        old = self._node.outputs[0]
        result.type, result.shape = old.type, old.shape
        old.replace_all_uses_with(result, replace_graph_outputs=True)
        old.name, result.name = result.name, old.name


def nodes_of(graph: ir.Graph, operator: str) -> list[ir.Node]:
    return [it for it in graph if it.op_type == operator]


def operand(node: ir.Node, index: int = 0) -> ir.Value:
    value = node.inputs[index]
    assert value is not None
    return value


def shape_of(value: ir.Value) -> tuple[int, ...]:
    assert value.shape is not None
    return value.shape.numpy()
