"""Which parts of a camera's picture have changed, beyond its noise."""

import cv2
import numpy as np

from scout.core.arrays import Array, Bytes, Mask

_BLOCK = 3  # averaging this many pixels a side divides sensor noise by as much
_NOISE_SIGMAS = 7
_FAINTEST_CHANGE = 1.0  # grey levels
# Its response to flat, sloped or straight-edged areas is zero, and to noise six sigmas.
_NOISE_FILTER = np.outer([1.0, -2, 1], [1.0, -2, 1])


def changed_blocks(before: Bytes, after: Bytes) -> Mask:
    """One flag for each block of 3x3 pixels."""
    difference = cv2.subtract(after, before, dtype=cv2.CV_32F)
    blocks = cv2.resize(
        difference, None, fx=1 / _BLOCK, fy=1 / _BLOCK, interpolation=cv2.INTER_AREA
    )
    threshold = max(_FAINTEST_CHANGE, _NOISE_SIGMAS * _noise_sigma(difference) / _BLOCK)
    red, green, blue = np.moveaxis(np.abs(blocks) > threshold, -1, 0)
    changed: Mask = red | green | blue
    return changed


def _noise_sigma(image: Array) -> float:
    response = cv2.filter2D(image[..., 1], -1, _NOISE_FILTER)[::5, ::5]
    return float(np.median(np.abs(response))) / (6 * 0.6745)
