"""Redraws labels from the dense heads' stride at the image's own resolution."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scout.core.arrays import Array
from scout.networks.config import PIXEL_STRIDE

# (n, 2) rows and columns of blocks -> (n, 16, 9): how far each pixel belongs with each neighbour
Shares = Callable[[Array], Array]


def neighbourhoods(plane: Array) -> Array:
    """(..., height, width) -> (..., height, width, 9): each value and the eight around it."""
    padded = np.pad(plane, [(0, 0)] * (plane.ndim - 2) + [(1, 1)] * 2, "edge")
    return sliding_window_view(padded, (3, 3), (-2, -1)).reshape(*plane.shape, 9)


def blocks_of(plane: Array) -> Array:
    """(..., 4 h, 4 w) -> (..., h, w, 16): the pixels of each block, in row order."""
    *batch, height, width = plane.shape
    shape = (*batch, height // PIXEL_STRIDE, PIXEL_STRIDE, width // PIXEL_STRIDE, PIXEL_STRIDE)
    return plane.reshape(shape).swapaxes(-3, -2).reshape(*shape[:-3], shape[-2], -1)


def enlarged(labels: Array, shares: Shares | None, width: int, height: int) -> Array:
    """Each pixel takes the byte label with the most `shares`. With none, its own block's."""
    if shares:
        square = np.ones((3, 3), np.uint8)
        blocks = np.argwhere(cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, square))
        rows, columns = blocks.T
        options = neighbourhoods(labels)[rows, columns]
        alike = (options[:, :, None] == options[:, None]).astype(np.float32)
        chosen = np.take_along_axis(options, (shares(blocks) @ alike).argmax(-1), 1)
        labels = cv2.resize(
            labels, None, fx=PIXEL_STRIDE, fy=PIXEL_STRIDE, interpolation=cv2.INTER_NEAREST
        )
        split = labels.reshape(len(labels) // PIXEL_STRIDE, PIXEL_STRIDE, -1, PIXEL_STRIDE)
        split[rows, :, columns] = chosen.reshape(-1, PIXEL_STRIDE, PIXEL_STRIDE)
    return np.asarray(cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST_EXACT))
