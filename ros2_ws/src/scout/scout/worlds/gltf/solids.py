"""Derives colliders, receptacle volumes and visibility points from bare triangles."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import ndimage

from scout.core.arrays import Array, Mask
from scout.worlds.boxes import Boxes
from scout.worlds.gltf.document import require_at_most
from scout.worlds.gltf.meshes import face_normals

MAX_COLLIDERS = 20_000
_CELLS_A_SIDE = 12
_MOST_CELLS_A_SIDE = 100
_CELL_RANGE_M = (0.02, 0.2)
_SAMPLES_A_CELL = 12
_MOST_SAMPLES = 1_000_000
_SKIN_M = 0.004
_NARROWEST_LEDGE_M = 0.08
_HEADROOM_RANGE_M = (0.05, 0.35)
_POINT_COUNT = 32
_EVEN_STEPS = np.array([0.7548776662, 0.5698402910])  # multiples of these fill a square evenly


class Skin:
    """Thin boxes that follow a mesh's faces, so that what is hollow stays hollow."""

    def __init__(self, faces: Array) -> None:
        normals, origin = face_normals(faces), faces.min((0, 1))
        size = faces.max((0, 1)) - origin
        cell = np.clip(size / _CELLS_A_SIDE, *_CELL_RANGE_M).clip(size / _MOST_CELLS_A_SIDE) * 1.001
        in_cells = np.linalg.norm(face_normals(faces / cell), axis=1) / 2
        lengths = np.ptp(faces / cell, axis=1).max(1)  # so that thin rods get samples too
        weights = _SAMPLES_A_CELL * in_cells + 2 * lengths
        points, owners = _samples(faces, weights, min(int(weights.sum()) + 1, _MOST_SAMPLES))
        points = np.concatenate([points, _just_inside_corners(faces)])
        owners = np.concatenate([owners, np.repeat(np.arange(len(faces)), 3)])
        axes = np.abs(normals).argmax(1)
        signs = np.sign(normals[np.arange(len(faces)), axes])
        found = (
            (*corners, axis, sign)
            for axis in range(3)
            for sign in (-1, 1)
            for corners in _patches(
                points[((axes == axis) & (signs == sign))[owners]], origin, cell, axis
            )
        )
        patches = list(islice(found, MAX_COLLIDERS + 1))
        require_at_most(len(patches), MAX_COLLIDERS, "derived colliders: give its own")
        self.low, self.high = (np.reshape([it[end] for it in patches], (-1, 3)) for end in (0, 1))
        self.facing = np.reshape([np.eye(3)[axis] * sign for *_, axis, sign in patches], (-1, 3))

    def colliders(self) -> Boxes:
        """Each is thickened inward."""
        behind = -_SKIN_M * self.facing
        return Boxes.between(self.low + np.minimum(behind, 0), self.high + np.maximum(behind, 0))

    def ledges(self, roofed_only: bool) -> Boxes:
        """The space over each level face that is wide enough to stand things on."""
        low, high, level = self.low, self.high, self.facing[:, 2] != 0
        wide = (high - low)[:, :2].min(1) >= _NARROWEST_LEDGE_M
        spaces = []
        for index in np.flatnonzero((self.facing[:, 2] > 0) & wide):
            middle, z = (low[index, :2] + high[index, :2]) / 2, high[index, 2]
            over = level & (low[:, :2] <= middle).all(1) & (middle <= high[:, :2]).all(1)
            over &= (high[:, 2] > z + 1e-4) | ((self.facing[:, 2] < 0) & (high[:, 2] > z - 1e-4))
            # If the next face up looks upward too, this one is buried in something solid.
            gap, facing = min(
                zip(low[over, 2] - z, self.facing[over, 2], strict=True), default=(9, 0)
            )
            if facing <= 0 and gap >= _HEADROOM_RANGE_M[0] and (facing or not roofed_only):
                top = z + (gap if roofed_only else min(gap, _HEADROOM_RANGE_M[1]))
                spaces.append(((*low[index, :2], z), (*high[index, :2], top)))
        corners = np.reshape(spaces, (-1, 2, 3))
        return Boxes.between(corners[:, 0], corners[:, 1])

    def middle_space(self) -> Boxes:
        """For what has no level face, such as a round basin: the space over its middle."""
        middle = (self.low.min(0) + self.high.max(0)) / 2
        reach = 0.3 * (self.high.max(0) - self.low.min(0))
        under = ((self.low < middle + reach) & (self.high > middle - reach))[:, :2].all(1)
        z = self.high[under, 2].max(initial=self.low[:, 2].min())
        low, high = (middle - reach)[:2], (middle + reach)[:2]
        return Boxes.between(np.append(low, z), np.append(high, z + _HEADROOM_RANGE_M[1]))


def surface_points(faces: Array) -> Array:
    """Spread evenly over the faces that are not turned to the floor."""
    normals = face_normals(faces)
    areas = np.linalg.norm(normals, axis=1)
    return _samples(faces, areas * (normals[:, 2] > -0.7 * areas) + 1e-12, _POINT_COUNT)[0]


def _samples(faces: Array, weights: Array, count: int) -> tuple[Array, Array]:
    """(count, 3) points shared between faces by weight, and the face that each is on."""
    total, numbers = np.cumsum(weights), np.arange(count) + 0.5
    owners = np.searchsorted(total, numbers / count * total[-1])
    shares = numbers[:, None] * _EVEN_STEPS % 1
    shares = np.where(shares.sum(1, keepdims=True) > 1, 1 - shares, shares)
    corners = faces[owners]
    edges = corners[:, 1:] - corners[:, :1]
    return corners[:, 0] + (shares[..., None] * edges).sum(1), owners


def _just_inside_corners(faces: Array) -> Array:
    """A corner on a cell's border would otherwise claim the next cell."""
    corners: Array = faces + 1e-6 * (faces.mean(1, keepdims=True) - faces)
    return corners.reshape(-1, 3)


def _patches(points: Array, origin: Array, cell: Array, axis: int) -> Iterator[tuple[Array, Array]]:
    """The corners of boxes around the points, each within one layer of cells across an axis."""
    cells = ((points - origin) / cell).astype(int)
    order = np.argsort(cells[:, axis], kind="stable")
    for layer in (
        np.split(order, np.flatnonzero(np.diff(cells[order, axis])) + 1) if len(order) else ()
    ):
        flat = np.delete(cells[layer], axis, 1)
        flat -= flat.min(0) - 1  # leaves an empty border
        where, shape = tuple(flat.T), (*(flat.max(0) + 2), 3)
        low, high = np.full(shape, np.inf), np.full(shape, -np.inf)
        np.minimum.at(low, where, points[layer])
        np.maximum.at(high, where, points[layer])
        for area in _rectangles(np.isfinite(low[..., 0])):
            yield low[area].min((0, 1)), high[area].max((0, 1))


def _rectangles(filled: Mask) -> Iterator[tuple[slice, slice]]:
    """Covers a grid that has an empty border, growing each rectangle from the deepest cell left."""
    depth = ndimage.distance_transform_cdt(filled)
    seeds = np.argwhere(filled)[np.argsort(-depth[filled], kind="stable")]
    for row, column in seeds.tolist():
        if not filled[row, column]:
            continue
        top, bottom, left, right, size = row, row + 1, column, column + 1, 0
        while size != (size := bottom - top + right - left):
            top -= int(filled[top - 1, left:right].all())
            bottom += int(filled[bottom, left:right].all())
            left -= int(filled[top:bottom, left - 1].all())
            right += int(filled[top:bottom, right].all())
        filled[top:bottom, left:right] = False
        yield slice(top, bottom), slice(left, right)
