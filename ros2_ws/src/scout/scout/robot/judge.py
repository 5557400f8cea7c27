"""Judges from two frames whether an action did anything: ALFRED gives no success flag."""

import cv2
import numpy as np

from scout.core.arrays import Array, Bytes

_BLOCK = 3  # averaging this many pixels a side divides sensor noise by as much
_NOISE_SIGMAS = 7
_FAINTEST_CHANGE = 1.0  # grey levels
_MOVED_SHARE = 0.02  # more than running water or a flickering screen covers
_TOUCHED_SHARE = 0.0005
# Its response to flat, sloped or straight-edged areas is zero, and to noise six sigmas.
_NOISE_FILTER = np.outer([1.0, -2, 1], [1.0, -2, 1])


def view_moved(before: Bytes, after: Bytes) -> bool:
    return _changed_share(before, after) > _MOVED_SHARE


def anything_changed(before: Bytes, after: Bytes) -> bool:
    return _changed_share(before, after) > _TOUCHED_SHARE


def _changed_share(before: Bytes, after: Bytes) -> float:
    difference = cv2.subtract(after, before, dtype=cv2.CV_32F)
    blocks = cv2.resize(
        difference, None, fx=1 / _BLOCK, fy=1 / _BLOCK, interpolation=cv2.INTER_AREA
    )
    threshold = max(_FAINTEST_CHANGE, _NOISE_SIGMAS * _noise_sigma(difference) / _BLOCK)
    return float((np.abs(blocks) > threshold).any(-1).mean())


def _noise_sigma(image: Array) -> float:
    response = cv2.filter2D(image[..., 1], -1, _NOISE_FILTER)[::5, ::5]
    return float(np.median(np.abs(response))) / (6 * 0.6745)
