"""Upright boxes, each as its (2, 3) low and high corner."""

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import transform_points


def moved_boxes(matrix: Array, boxes: Array) -> Array:
    """The upright boxes around (n, 2, 3) boxes that have been moved by a 4x4 transform."""
    centres = transform_points(matrix, boxes.mean(1))
    halves = (boxes[:, 1] - boxes[:, 0]) / 2 @ np.abs(matrix[:3, :3]).T
    return np.stack([centres - halves, centres + halves], 1)


def box_ious(ones: Array, others: Array) -> Array:
    """Of (..., 2, 3) boxes, pair by pair."""
    shared, one, other = _volumes(ones, others)
    ious: Array = shared / (one + other - shared).clip(1e-12)
    return ious


def box_containments(ones: Array, others: Array) -> Array:
    """The share of the smaller of each pair that lies in the larger."""
    shared, one, other = _volumes(ones, others)
    shares: Array = shared / np.minimum(one, other).clip(1e-12)
    return shares


def gaps_to_boxes(points: Array, boxes: Array) -> Array:
    """From (..., n) points to (..., 2, n) boxes, pair by pair. It is 0 inside."""
    outside = np.maximum(boxes[..., 0, :] - points, points - boxes[..., 1, :]).clip(0)
    gaps: Array = np.linalg.norm(outside, axis=-1)
    return gaps


def _volumes(ones: Array, others: Array) -> tuple[Array, Array, Array]:
    """Of the overlap, and of each."""
    low, high = ones[..., 0, :], ones[..., 1, :]
    other_low, other_high = others[..., 0, :], others[..., 1, :]
    shared = (np.minimum(high, other_high) - np.maximum(low, other_low)).clip(0).prod(-1)
    return shared, (high - low).prod(-1), (other_high - other_low).prod(-1)
