"""Covers a concave surface with a hollow shell of boxes, since the simulator has only boxes."""

import numpy as np

from scout.core.arrays import Array, Mask
from scout.datasets.meshes import area_vectors, bounds_by_label

_CELL_M = 0.07
_MAX_CELLS_A_SIDE = 150
_ONE_BOX_UNDER_M = 0.3
_SLIVER_M = 0.03


def shell(corners: Array) -> Array:
    """(n, 2, 3) low and high corners of axis-aligned boxes that hug (t, 3, 3) triangles."""
    bounds = np.array([corners.min((0, 1)), corners.max((0, 1))])
    longest_m = np.ptp(bounds, axis=0).max()
    if longest_m < _ONE_BOX_UNDER_M:
        return bounds[None]
    cell_m = max(_CELL_M, longest_m / _MAX_CELLS_A_SIDE)
    # Faces are grouped by the axis that they face, or a wall and a floor would merge into a block.
    facing = np.abs(area_vectors(corners)).argmax(1)
    groups = []
    for axis in np.unique(facing).tolist():
        points = _scattered(corners[facing == axis], 0.7 * cell_m)
        cells = tuple(np.maximum((points - bounds[0]) / cell_m, 0).astype(int).T)
        occupied = np.zeros([column.max() + 2 for column in cells], bool)
        occupied[cells] = True
        groups.append(bounds_by_label(points, _blocks(occupied, axis)[cells]))
    boxes = np.concatenate(groups)
    volumes = (boxes[:, 1] - boxes[:, 0] + cell_m).prod(1)
    return _without_slivers(boxes[np.argsort(-volumes, kind="stable")])


def _scattered(corners: Array, spacing_m: float) -> Array:
    """Points on lines that fan out from each triangle's sharpest corner to the opposite edge."""
    opposite = np.linalg.norm(corners[:, [1, 2, 0]] - corners[:, [2, 0, 1]], axis=2)
    order = np.argsort(opposite, axis=1, kind="stable")
    corners = np.take_along_axis(corners, order[..., None], axis=1)
    lengths = np.column_stack([opposite.max(1), opposite.min(1)])
    doublings = np.ceil(np.log2(np.maximum(lengths / spacing_m, 1))).astype(int)
    clouds = []
    for size in set(map(tuple, doublings.tolist())):
        along, across = (np.linspace(0, 1, 2**n + 1) for n in size)
        edge = np.column_stack([np.zeros_like(across), 1 - across, across])
        weights = (1, 0, 0) + along[:, None, None] * (edge - (1, 0, 0))
        clouds.append(weights.reshape(-1, 3) @ corners[(doublings == size).all(1)])
    return np.concatenate([cloud.reshape(-1, 3) for cloud in clouds])


def _blocks(occupied: Mask, thin_axis: int) -> Array:
    """Labels cells with greedily grown blocks. The last layer on each axis must be empty."""
    labels, left = np.zeros(occupied.shape, int), occupied.copy()
    growth = [axis for axis in (1, 0, 2) if axis != thin_axis] + [thin_axis]
    for label, seed in enumerate(np.argwhere(occupied).tolist()):
        if left[tuple(seed)]:
            block = [slice(start, start + 1) for start in seed]
            for axis in growth:
                block[axis] = slice(seed[axis], None)
                full = left[tuple(block)].all(tuple({0, 1, 2} - {axis}))
                block[axis] = slice(seed[axis], seed[axis] + int(full.argmin()))
            left[tuple(block)], labels[tuple(block)] = False, label
    return labels


def _without_slivers(boxes: Array) -> Array:
    """Drops each box that an earlier one all but holds."""
    kept = np.zeros(len(boxes), bool)
    for index, (low, high) in enumerate(boxes):
        overhang = np.maximum(boxes[kept, 0] - low, high - boxes[kept, 1]).max(1)
        kept[index] = not (overhang <= _SLIVER_M).any()
    return boxes[kept]
