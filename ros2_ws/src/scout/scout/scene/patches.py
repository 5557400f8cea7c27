"""Splits a frame's labels into connected patches of one category: the seeds of its objects."""

import cv2
import numpy as np

from scout.core.arrays import Array
from scout.core.categories import CATEGORY_INDEX, HELD

_EDGE = 0.5
_LEAST_PIXELS = 2


def numbered_patches(category: Array, edge: Array, most: int) -> Array:
    """(..., height, width) int32 numbers from 1, each frame's largest patch first, or 0."""
    *frames, height, width = category.shape
    counted = category >= CATEGORY_INDEX[HELD]
    joins = counted & (edge < _EDGE)
    # Pixels at the even places, and between them the links to the right and below.
    lattice = np.zeros((*frames, 2 * height, 2 * width), np.uint8)
    lattice[..., ::2, ::2] = counted
    lattice[..., ::2, 1:-1:2] = joins[..., :-1] & (category[..., :-1] == category[..., 1:])
    lattice[..., 1:-1:2, ::2] = joins[..., :-1, :] & (category[..., :-1, :] == category[..., 1:, :])
    count, linked = cv2.connectedComponents(lattice.reshape(-1, 2 * width), connectivity=4)
    regions: Array = linked[::2, ::2].astype(np.intp).reshape(category.shape)
    areas = np.bincount(regions.ravel(), minlength=count)
    solid = np.flatnonzero(joins)  # a patch with no such pixel is just a piece of an edge
    frame_of = np.full(count, -1)
    frame_of[regions.ravel()[solid]] = solid // (height * width)
    kept = np.flatnonzero((frame_of >= 0) & (areas >= _LEAST_PIXELS))
    kept = kept[np.lexsort((-areas[kept], frame_of[kept]))]
    ranks = np.arange(1, len(kept) + 1) - np.searchsorted(frame_of[kept], frame_of[kept])
    numbers = np.zeros(count, np.int32)
    numbers[kept] = ranks * (ranks <= most)
    patches: Array = numbers[regions]
    return patches
