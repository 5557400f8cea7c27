"""Keeps a camera's noise from passing for texture, or for a change in the scene."""

import cv2
import numpy as np

from scout.core.arrays import Bytes

_WINDOW = (5, 5)
_NOISE_MEDIANS = 4.0
_FAINTEST_CHANGE = 1.0  # grey levels
_NOISE_LEVELS, _SHARPENING = 12, 0.8


def crisp(rgb: Bytes) -> Bytes:
    """Flat surfaces and sharp edges, as in the rendered pictures that the networks learned from."""
    for _ in range(2):
        rgb = np.asarray(cv2.bilateralFilter(rgb, 5, _NOISE_LEVELS, 5), np.uint8)
    soft = cv2.GaussianBlur(rgb, (3, 3), 0)
    return np.asarray(cv2.addWeighted(rgb, 1 + _SHARPENING, soft, -_SHARPENING, 0), np.uint8)


def steadied(before: Bytes, after: Bytes) -> Bytes:
    """`after`, with the pixels of `before` wherever the two differ only by noise.

    Compression and resampling make noise blotchy, so its level is measured over patches.
    """
    difference = cv2.blur(cv2.subtract(after, before, dtype=cv2.CV_32F), _WINDOW)
    size = np.abs(difference).max(-1)
    changed = size > max(_FAINTEST_CHANGE, _NOISE_MEDIANS * float(np.median(size[::3, ::3])))
    return np.where(changed[..., None], after, before)
