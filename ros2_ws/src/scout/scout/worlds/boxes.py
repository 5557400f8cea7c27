"""Oriented boxes: the simulator's colliders and receptacle volumes."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.geometry import transform_points

_CORNER_SIGNS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Boxes:
    """(n, 3) centres and half sizes, and (n, 3, 3) rotations whose columns are the boxes' axes."""

    centres: Array = field(default_factory=lambda: np.empty((0, 3)))
    halves: Array = field(default_factory=lambda: np.empty((0, 3)))
    axes: Array = field(default_factory=lambda: np.empty((0, 3, 3)))

    @classmethod
    def between(cls, low: Array, high: Array) -> "Boxes":
        """Axis-aligned boxes from (3,) or (n, 3) corners."""
        low, high = np.atleast_2d(low), np.atleast_2d(high)
        return cls((low + high) / 2, (high - low) / 2, np.tile(np.eye(3), (len(low), 1, 1)))

    @classmethod
    def joined(cls, groups: Iterable["Boxes"]) -> "Boxes":
        fields = [(group.centres, group.halves, group.axes) for group in (cls(), *groups)]
        return cls(*(np.concatenate(column) for column in zip(*fields, strict=True)))

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, index: Array | slice) -> "Boxes":
        return Boxes(self.centres[index], self.halves[index], self.axes[index])

    def moved(self, matrix: Array) -> "Boxes":
        """Under a 4x4 transform, which may scale."""
        axes = matrix[:3, :3] @ self.axes
        scale = np.maximum(np.linalg.norm(axes, axis=1), 1e-9)
        centres = transform_points(matrix, self.centres)
        return Boxes(centres, self.halves * scale, axes / scale[:, None])

    def grown(self, margin_m: float) -> "Boxes":
        return Boxes(self.centres, np.maximum(self.halves + margin_m, 1e-3), self.axes)

    def extents(self) -> Array:
        """(n, 3) half sizes along the frame's own axes."""
        extents: Array = (np.abs(self.axes) @ self.halves[..., None])[..., 0]
        return extents

    def corners(self) -> Array:
        """(n, 8, 3)"""
        offsets = (_CORNER_SIGNS * self.halves[:, None]) @ self.axes.transpose(0, 2, 1)
        corners: Array = self.centres[:, None] + offsets
        return corners

    def offsets_from(self, points: Array) -> Array:
        """(n, p, 3) vectors from each of (p, 3) points to the nearest point of each box."""
        local = self.local(points)
        nearest = np.clip(local, -self.halves[:, None], self.halves[:, None])
        offsets: Array = (nearest - local) @ self.axes.transpose(0, 2, 1)
        return offsets

    def local(self, points: Array) -> Array:
        """(n, p, 3): each of (p, 3) points in each box's own frame."""
        local: Array = (points - self.centres[:, None]) @ self.axes
        return local

    def entries(self, origins: Array, directions: Array) -> Array:
        """(n, p): how many of its `directions` each ray goes to enter each box; inf if it doesn't.

        As in Unity, a ray doesn't hit a box that it starts in.
        """
        starts, steps = self.local(np.atleast_2d(origins)), np.atleast_2d(directions) @ self.axes
        steps = np.where(np.abs(steps) < 1e-12, 1e-12, steps)
        middles, spans = -starts / steps, self.halves[:, None] / np.abs(steps)
        enter, leave = (middles - spans).max(-1), (middles + spans).min(-1)
        return np.where((enter >= 0) & (enter <= leave), enter, np.inf)

    def overlaps(self, other: "Boxes") -> Mask:
        """(n, m): which pairs intersect, by the separating axis theorem."""
        apart = np.abs(self.centres[:, None] - other.centres)
        touching: Mask = (apart < self.extents()[:, None] + other.extents()).all(-1)
        mine, theirs = np.nonzero(touching)
        if len(mine):
            touching[mine, theirs] = ~_separated(self[mine], other[theirs])
        return touching


def _separated(a: Boxes, b: Boxes) -> Mask:
    faces_a, faces_b = a.axes.transpose(0, 2, 1), b.axes.transpose(0, 2, 1)
    edges = np.cross(faces_a[:, :, None], faces_b[:, None]).reshape(-1, 9, 3)
    directions = np.concatenate([faces_a, faces_b, edges], axis=1)
    reach = sum(np.abs(directions @ box.axes) @ box.halves[..., None] for box in (a, b))
    gap = np.abs(directions @ (a.centres - b.centres)[..., None])
    separated: Mask = np.any(gap > reach + 1e-9, axis=(1, 2))
    return separated
