"""Upright boxes, each as its (2, 3) low and high corner."""

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import transform_points


def moved_boxes(matrix: Array, boxes: Array) -> Array:
    """The upright boxes around (n, 2, 3) boxes that have been moved by a 4x4 transform."""
    centres = transform_points(matrix, boxes.mean(1))
    halves = (boxes[:, 1] - boxes[:, 0]) / 2 @ np.abs(matrix[:3, :3]).T
    return np.stack([centres - halves, centres + halves], 1)
