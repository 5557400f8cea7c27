"""A saved map: its cells and its remembered objects, as safetensors."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save

from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading
from scout.core.tensor_files import format_header, read_tensors
from scout.scene.memory.bank import MemoryBank
from scout.scene.semantic_map import SemanticMap

_FORMAT, _VERSION = "scout-map", 1
_LEARNED = "features"  # of cells and of objects. They mean nothing to other weights


def write_map(path: Path, cells: SemanticMap, memory: MemoryBank, weights: str) -> None:
    """It replaces only a file that is a map."""
    if path.exists():
        read_tensors(path, _FORMAT, _VERSION)
    tensors = {f"cells.{name}": it for name, it in cells.arrays().items()}
    tensors |= {f"objects.{name}": it for name, it in memory.arrays().items()}
    header = format_header(_FORMAT, _VERSION) | _layout(cells) | {"weights": weights}
    with reading(path), atomic_path(path) as scratch:
        scratch.write_bytes(save(tensors, header))


def read_map(path: Path, cells: SemanticMap, memory: MemoryBank, weights: str) -> None:
    """Fills an empty map and an empty memory."""
    tensors, header = read_tensors(path, _FORMAT, _VERSION)
    with reading(path):
        for key, value in _layout(cells).items():
            if header[key] != value:
                raise InputError(f"{path}: it was saved with other {key}")
        if not all(np.isfinite(it).all() for it in tensors.values()):
            raise ValueError("it holds a number that is not finite")
        for group, part in (("cells.", cells), ("objects.", memory)):
            arrays = {k.removeprefix(group): it for k, it in tensors.items() if k.startswith(group)}
            if header["weights"] != weights:
                del arrays[_LEARNED]
            part.restore(arrays)


def _layout(cells: SemanticMap) -> dict[str, str]:
    return {"cell_m": str(cells.cell_m), "categories": " ".join(CATEGORIES)}
