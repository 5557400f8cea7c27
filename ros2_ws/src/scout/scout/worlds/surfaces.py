"""The upward faces of a room's fixtures: what things come to rest on."""

from collections.abc import Iterable

import numpy as np

from scout.core.arrays import Array
from scout.worlds.thing import Thing


class Surfaces:
    def __init__(self, fixtures: Iterable[Thing]) -> None:
        faces = np.concatenate([thing.shape.triangles for thing in fixtures])
        normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
        upward = normals[:, 2] > np.linalg.norm(normals, axis=1) / 2
        self._faces, self._normals = faces[upward], normals[upward]
        self._low, self._high = self._faces.min(1).T.copy(), self._faces.max(1).T.copy()

    def height_near(self, point: Array, reach_m: float) -> float | None:
        """The height of the topmost face straight above or below a point, within `reach_m`."""
        x, y, z = point
        low, high = self._low, self._high
        near = (low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1])
        faces, normals = self._faces[near] - point, self._normals[near]
        following = np.roll(faces, -1, axis=1)
        winding = faces[..., 0] * following[..., 1] - faces[..., 1] * following[..., 0]
        rises = (normals * faces[:, 0]).sum(1) / normals[:, 2]
        rises = rises[(winding >= 0).all(1) & (np.abs(rises) <= reach_m)]
        return float(z + rises.max()) if len(rises) else None
