"""Splits a frame's labels into connected patches of one category: the seeds of its objects."""

import cv2
import numpy as np

from scout.core.arrays import Array
from scout.core.categories import CATEGORY_INDEX, HELD

_EDGE = 0.5
_LEAST_PIXELS = 2


def numbered_patches(category: Array, edge: Array, most: int) -> Array:
    """(height, width) int32 numbers from 1, largest patch first. The rest is 0."""
    height, width = category.shape
    counted = category >= CATEGORY_INDEX[HELD]
    joins = counted & (edge < _EDGE)
    # Pixels at the even places, and between them the links to the right and below.
    lattice = np.zeros((2 * height, 2 * width), np.uint8)
    lattice[::2, ::2] = counted
    lattice[::2, 1:-1:2] = joins[:, :-1] & (category[:, :-1] == category[:, 1:])
    lattice[1:-1:2, ::2] = joins[:-1] & (category[:-1] == category[1:])
    count, linked = cv2.connectedComponents(lattice, connectivity=4)
    regions: Array = linked[::2, ::2]
    areas = np.bincount(regions.ravel(), minlength=count)
    solid = np.bincount(regions[joins], minlength=count)  # not just a piece of an edge
    areas[solid == 0] = 0
    largest = np.argsort(-areas, kind="stable")[:most]
    largest = largest[areas[largest] >= _LEAST_PIXELS]
    numbers = np.zeros(count, np.int32)
    numbers[largest] = np.arange(1, len(largest) + 1)
    patches: Array = numbers[regions]
    return patches
