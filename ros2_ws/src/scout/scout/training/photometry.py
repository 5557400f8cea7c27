"""Changes a picture as other renderers, lights and cameras would. Its labels still hold."""

import cv2
import numpy as np
from numpy.random import Generator

from scout.core.arrays import Array, Bytes


def disguised(rgb: Bytes, depth_m: Array, rng: Generator) -> Bytes:
    levels = np.linspace(0, 1, 256)[:, None] ** rng.lognormal(0, 0.18)
    curve = levels * rng.lognormal(0, 0.15) * rng.lognormal(0, 0.05, 3)
    image: Array = cv2.LUT(np.ascontiguousarray(rgb), (255 * curve).astype(np.float32)[None])
    size = image.shape[1::-1]
    if rng.random() < 0.5:
        shading = cv2.resize(_shading(depth_m.astype(np.float32), rng), size)
        image = cv2.multiply(image, cv2.merge([shading] * 3))
    if rng.random() < 0.5:
        saturation = 0.0 if rng.random() < 0.06 else rng.lognormal(0, 0.2)
        image = cv2.transform(image, saturation * np.eye(3) + (1 - saturation) / 3)
    if rng.random() < 0.25:
        image = cv2.add(image, cv2.merge([_glint(size, rng)] * 3))
    if rng.random() < 0.25:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 1.0), None, rng.uniform(0.3, 1.0))
    if rng.random() < 0.2:
        image += rng.uniform(2, 16) * (rng.random(image.shape, np.float32) - 0.5)
    return np.asarray(cv2.convertScaleAbs(cv2.max(image, 0.0)), np.uint8)


def _shading(depth_m: Array, rng: Generator) -> Array:
    """Patches of light, and shadow in the corners and under things."""
    coarse = rng.lognormal(0, 0.15, (4, 4)).astype(np.float32)
    patches = cv2.resize(coarse, depth_m.shape[::-1], interpolation=cv2.INTER_CUBIC)
    sunk_m = depth_m - cv2.GaussianBlur(depth_m, (0, 0), rng.uniform(1, 3))
    shading: Array = patches * (1 - rng.uniform(0, 0.4) * np.clip(sunk_m / 0.06, 0, 1))
    return shading


def _glint(size: tuple[int, ...], rng: Generator) -> Array:
    across, down = (
        np.exp(-(((np.arange(side) - rng.uniform(0, side)) / rng.uniform(4, 30)) ** 2))
        for side in size
    )
    return np.outer(down, rng.uniform(30, 140) * across).astype(np.float32)
