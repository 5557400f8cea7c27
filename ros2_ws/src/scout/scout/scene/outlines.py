"""Redraws labels from the dense heads' stride at the image's own resolution."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scout.core.arrays import Array, Mask
from scout.networks.config import PIXEL_STRIDE

# (n, 2) rows and columns of blocks -> (n, 16, 9): how far each pixel belongs with each neighbour
Shares = Callable[[Array], Array]


def neighbourhoods(plane: Array, blocks: Array) -> Array:
    """(n, 9): the value at each of n indices into (..., height, width), and the eight around it."""
    padded = np.pad(plane, [(0, 0)] * (plane.ndim - 2) + [(1, 1)] * 2, "edge")
    around: Array = sliding_window_view(padded, (3, 3), (-2, -1))[*blocks.T].reshape(-1, 9)
    return around


def blocks_of(plane: Array) -> Array:
    """(..., 4 h, 4 w) -> (..., h, w, 4, 4): a view of the pixels of each block."""
    *batch, height, width = plane.shape
    shape = (*batch, height // PIXEL_STRIDE, PIXEL_STRIDE, width // PIXEL_STRIDE, PIXEL_STRIDE)
    return plane.reshape(shape).swapaxes(-3, -2)


def same_object(numbers: Array, full_numbers: Array, blocks: Array) -> Mask:
    """True `Shares`, from instance numbers at the heads' stride and at the image's resolution."""
    pixels = blocks_of(full_numbers)[*blocks.T].reshape(-1, PIXEL_STRIDE**2, 1)
    same: Mask = pixels == neighbourhoods(numbers, blocks)[:, None]
    return same


def enlarged(labels: Array, shares: Shares | None, width: int, height: int) -> Array:
    """Each pixel takes the byte label with the most `shares`. With none, its own block's."""
    if shares:
        square = np.ones((3, 3), np.uint8)
        blocks = np.argwhere(cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, square))
        options = neighbourhoods(labels, blocks)
        alike = (options[:, :, None] == options[:, None]).astype(np.float32)
        chosen = np.take_along_axis(options, (shares(blocks) @ alike).argmax(-1), 1)
        labels = cv2.resize(
            labels, None, fx=PIXEL_STRIDE, fy=PIXEL_STRIDE, interpolation=cv2.INTER_NEAREST
        )
        blocks_of(labels)[*blocks.T] = chosen.reshape(-1, PIXEL_STRIDE, PIXEL_STRIDE)
    return np.asarray(cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST_EXACT))
