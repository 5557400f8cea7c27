"""Redraws labels from the dense heads' stride at the image's own resolution."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scout.core.arrays import Array
from scout.networks.config import PIXEL_STRIDE


def neighbourhoods(plane: Array) -> Array:
    """(..., height, width) -> (..., height, width, 9): each value and the eight around it."""
    padded = np.pad(plane, [(0, 0)] * (plane.ndim - 2) + [(1, 1)] * 2, "edge")
    return sliding_window_view(padded, (3, 3), (-2, -1)).reshape(*plane.shape, 9)


def blocks_of(plane: Array) -> Array:
    """(..., 4 h, 4 w) -> (..., h, w, 16): the pixels of each block, in row order."""
    *batch, height, width = plane.shape
    shape = (*batch, height // PIXEL_STRIDE, PIXEL_STRIDE, width // PIXEL_STRIDE, PIXEL_STRIDE)
    return plane.reshape(shape).swapaxes(-3, -2).reshape(*shape[:-3], shape[-2], -1)


def enlarged(labels: Array, shares: Array | None, width: int, height: int) -> Array:
    """Each pixel takes the byte label with the most `shares`, from the outline network.

    With none, it takes its own block's.
    """
    if shares is not None:
        around = neighbourhoods(labels)
        mixed = (around != labels[..., None]).any(-1)
        options = around[mixed]
        alike = (options[:, :, None] == options[:, None]).astype(np.float32)
        blocks = np.repeat(labels[..., None], PIXEL_STRIDE**2, -1)
        blocks[mixed] = np.take_along_axis(options, (shares[mixed] @ alike).argmax(-1), 1)
        split = blocks.reshape(*labels.shape, PIXEL_STRIDE, PIXEL_STRIDE)
        labels = split.swapaxes(1, 2).reshape(PIXEL_STRIDE * len(labels), -1)
    return np.asarray(cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST_EXACT))
