"""The upward faces of a room's fixtures: what things come to rest on."""

from collections.abc import Iterable

import numpy as np

from scout.core.arrays import Array
from scout.worlds.thing import Thing


class Surfaces:
    def __init__(self, fixtures: Iterable[Thing]) -> None:
        groups = [thing.shape.triangles for thing in fixtures]
        faces = np.concatenate(groups)
        normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
        upward = normals[:, 2] > np.linalg.norm(normals, axis=1) / 2
        self._faces, self._normals = faces[upward], normals[upward]
        self._owners = np.repeat(np.arange(len(groups)), [len(it) for it in groups])[upward]
        self._low, self._high = self._faces.min(1).T.copy(), self._faces.max(1).T.copy()

    def height_near(self, point: Array, reach_m: float) -> float | None:
        """The height of the topmost face straight above or below a point, within `reach_m`."""
        rises = self.rises(point)[0]
        rises = rises[np.abs(rises) <= reach_m]
        return float(point[2] + rises.max()) if len(rises) else None

    def rises(self, point: Array) -> tuple[Array, Array]:
        """How far above a point each face on its vertical is, and the index of its fixture."""
        x, y, _ = point
        low, high = self._low, self._high
        near = np.flatnonzero((low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1]))
        faces, normals = self._faces[near] - point, self._normals[near]
        following = np.roll(faces, -1, axis=1)
        winding = faces[..., 0] * following[..., 1] - faces[..., 1] * following[..., 0]
        crossed = (winding >= 0).all(1)
        return ((normals * faces[:, 0]).sum(1) / normals[:, 2])[crossed], self._owners[near][
            crossed
        ]
