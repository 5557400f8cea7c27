"""Rays and boxes against triangles, for shapes that boxes fit badly."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scout.core.arrays import Array, Mask
from scout.worlds.boxes import Boxes


@dataclass(frozen=True, eq=False)
class Triangles:
    """(n, 3, 3) corners, counter-clockwise from outside."""

    corners: Array = field(default_factory=lambda: np.empty((0, 3, 3)))

    @classmethod
    def joined(cls, groups: Iterable["Triangles"]) -> "Triangles":
        return cls(np.concatenate([it.corners for it in (cls(), *groups)]))

    def between(self, low: Array, high: Array) -> "Triangles":
        """Those that may reach into an upright box."""
        return Triangles(self.corners[self._near(low[None], high[None])[0]])

    def entries(self, origins: Array, directions: Array) -> Array:
        """(n, p): how many of its `directions` each ray goes to meet each front face, or inf."""
        first = self.corners[:, 0]
        along, across = self.corners[:, 1] - first, self.corners[:, 2] - first
        normals, moments = np.cross(along, across), np.cross(origins, directions)
        facing = -normals @ directions.T
        scale = 1 / np.maximum(facing, 1e-12)
        u = (across @ moments.T - np.cross(across, first) @ directions.T) * scale
        v = (np.cross(along, first) @ directions.T - along @ moments.T) * scale
        steps = (normals @ np.atleast_2d(origins).T - (normals * first).sum(1)[:, None]) * scale
        hit = (facing > 1e-12) & (steps >= 0) & (u >= 0) & (v >= 0) & (u + v <= 1)
        return np.where(hit, steps, np.inf)

    def cut(self, boxes: Boxes) -> Mask:
        """Which boxes a triangle passes through, by the separating axis theorem."""
        extents = boxes.extents()
        box, face = np.nonzero(self._near(boxes.centres - extents, boxes.centres + extents))
        local = (self.corners[face] - boxes.centres[box, None]) @ boxes.axes[box]
        edges = np.roll(local, -1, axis=1) - local
        directions = np.concatenate(
            [
                np.broadcast_to(np.eye(3), local.shape),
                np.cross(edges[:, :1], edges[:, 1:2]),
                np.cross(edges[:, :, None], np.eye(3)).reshape(-1, 9, 3),
            ],
            axis=1,
        )
        spans = directions @ local.transpose(0, 2, 1)
        reach = (np.abs(directions) @ boxes.halves[box, :, None])[..., 0] + 1e-12
        apart = ((spans.min(-1) > reach) | (spans.max(-1) < -reach)).any(1)
        return np.bincount(box[~apart], minlength=len(boxes)) > 0

    def _near(self, lows: Array, highs: Array) -> Mask:
        least, most = self._spans
        return np.asarray(((lows[..., None] <= most) & (highs[..., None] >= least)).all(1))

    @cached_property
    def _spans(self) -> tuple[Array, Array]:
        by_axis = np.ascontiguousarray(self.corners.transpose(1, 2, 0))
        return by_axis.min(0), by_axis.max(0)
