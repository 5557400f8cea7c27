"""Cleans and simplifies triangle meshes."""

from dataclasses import dataclass
from typing import NamedTuple

import meshoptimizer
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from scout.core.arrays import Array, Mask

_WELD_M = 5e-5
_WELD_UV = 2**-12
_CREASE_COS = np.cos(np.radians(40))
_FEW_TRIANGLES = 24
_MAX_RELATIVE_ERROR = 0.012


@dataclass(frozen=True, eq=False)
class Faces:
    """Triangles that share no vertices. Each one's slot is the index of its material."""

    corners: Array  # (n, 3, 3)
    uvs: Array  # (n, 3, 2)
    slots: Array  # (n,)

    def __getitem__(self, keep: Mask) -> "Faces":
        return Faces(self.corners[keep], self.uvs[keep], self.slots[keep])


class Patch(NamedTuple):
    """The indexed triangles of one material: a `Primitive` that has yet to be painted."""

    positions: Array
    normals: Array
    uvs: Array
    triangles: Array


def area_vectors(corners: Array) -> Array:
    """The normals of (n, 3, 3) triangles, each twice as long as the triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return scaled


def weld(rows: Array) -> tuple[Array, Array]:
    """Numbers the distinct rows: (an example of each number, the number of each row)."""
    table = np.ascontiguousarray(rows, np.float32) + np.float32(0)  # which turns -0 into 0
    numbers = np.empty(len(table), np.uint32)
    count = meshoptimizer.generate_vertex_remap(numbers, np.arange(len(table)), vertices=table)
    examples = np.empty(count, np.intp)
    examples[numbers] = np.arange(len(table))
    return examples, numbers


def bounds_by_label(points: Array, labels: Array) -> Array:
    """(n, 2, 3): the low and high corner of each label's points, in the order of the labels."""
    order = np.argsort(labels)
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    return np.stack([it.reduceat(points[order], starts) for it in (np.minimum, np.maximum)], 1)


def without_specks(faces: Faces) -> Faces:
    """Some models have tiny loose faces beside them, which only fix the order of the materials."""
    examples, numbers = weld(faces.corners.reshape(-1, 3))
    points, triangles = faces.corners.reshape(-1, 3)[examples], numbers.reshape(-1, 3)
    edges = (triangles[:, :2].ravel(), triangles[:, 1:].ravel())
    graph = sparse.coo_array((np.ones(len(edges[0]), bool), edges), (len(points),) * 2)
    count, island_of_point = connected_components(graph, directed=False)
    islands = island_of_point[triangles[:, 0]]
    few = np.bincount(islands) <= _FEW_TRIANGLES
    if count == 1 or not few.any():
        return faces
    lows, highs = bounds_by_label(points, island_of_point).swapaxes(0, 1)
    sizes = np.linalg.norm(highs - lows, axis=1)
    tiny = few & (sizes < sizes.max() / 25)
    gaps = np.maximum(lows[~tiny].min(0) - highs, lows - highs[~tiny].max(0)).max(1)
    return faces[~(tiny & (gaps > sizes.max() / 100))[islands]]


def simplified(faces: Faces, error_m: float, textured: frozenset[int]) -> dict[int, Patch]:
    """A patch for each slot. Seams in the UVs are kept only for the slots in `textured`."""
    slots = faces.slots.repeat(3)
    grid = np.round(faces.corners.reshape(-1, 3) / _WELD_M)
    uvs = np.nan_to_num(faces.uvs.reshape(-1, 2)) * np.isin(slots, list(textured))[:, None]
    examples, indices = weld(np.column_stack([grid, np.round(uvs / _WELD_UV), slots]))
    points = (grid[examples] * _WELD_M).astype(np.float32)
    if len(faces.slots) > _FEW_TRIANGLES:
        limit_m = min(error_m, _MAX_RELATIVE_ERROR * float(np.linalg.norm(np.ptp(points, axis=0))))
        fewer = np.empty_like(indices)
        count = meshoptimizer.simplify(
            fewer,
            indices,
            points,
            target_index_count=0,
            target_error=limit_m,
            options=meshoptimizer.SIMPLIFY_ERROR_ABSOLUTE,
        )
        indices = fewer[:count] if count else indices
    positions, kept = points[indices], examples[indices]
    table = np.hstack([positions, _smooth_normals(positions), uvs[kept]])
    return {int(slot): _indexed(table[slots[kept] == slot]) for slot in np.unique(slots[kept])}


def _smooth_normals(positions: Array) -> Array:
    """For each corner, the mean normal of the faces that meet there and form no crease with it."""
    areas = area_vectors(positions.reshape(-1, 3, 3).astype(float)).repeat(3, axis=0)
    count = len(positions)
    at_vertex = sparse.csr_array((np.ones(count), weld(positions)[1], np.arange(count + 1)))
    meeting = at_vertex @ at_vertex.T
    mine, theirs = np.arange(count).repeat(np.diff(meeting.indptr)), meeting.indices
    facing = unit(areas)
    meeting.data = 1.0 * (np.einsum("ij,ij->i", facing[mine], facing[theirs]) > _CREASE_COS)
    return unit(meeting @ areas)


def _indexed(table: Array) -> Patch:
    examples, numbers = weld(table)
    positions, normals, uvs = np.hsplit(table[examples], (3, 6))
    return Patch(positions, normals, uvs, numbers.reshape(-1, 3))
