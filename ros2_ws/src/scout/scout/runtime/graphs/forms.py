"""Makes each form of a stage's graph from the exported one."""

from pathlib import Path

import onnx_ir as ir
from onnx_ir.passes import common as passes

from scout.core.files import atomic_path
from scout.runtime.compute import Form
from scout.runtime.graphs import cpu, fp16, gpu, int8
from scout.runtime.weights import Ranges

_WEIGHT_BITS = {Form.CPU_INT8: 8, Form.CPU_INT7: 7}


def write_form(exported: Path, form: Form, ranges: Ranges, path: Path) -> None:
    model = ir.load(exported)
    if form in (Form.GPU_FP32, Form.GPU_FP16):
        gpu.make_portable(model.graph)
    else:
        if form in _WEIGHT_BITS:
            int8.quantise(model.graph, ranges, _WEIGHT_BITS[form])
        cpu.tune(model.graph)
    _tidy(model)
    if form == Form.GPU_FP16:
        fp16.halve(model.graph)
        _tidy(model)
    with atomic_path(path) as scratch:
        ir.save(model, scratch)


def _tidy(model: ir.Model) -> None:
    """Drops what a rewrite left unused, and works out every type and shape afresh."""
    passes.RemoveUnusedNodesPass()(model)
    passes.ClearMetadataAndDocStringPass()(model)  # they hold the paths of the source
    for node in model.graph:
        for value in node.outputs:
            if not value.is_graph_output():
                value.type = value.shape = None
    passes.ShapeInferencePass()(model)
