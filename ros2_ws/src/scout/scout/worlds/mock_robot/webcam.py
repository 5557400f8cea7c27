"""The mock robot's camera: noisy, and JPEG-compressed as a webcam's pictures are."""

import math

import cv2
import numpy as np

from scout.core.arrays import Bytes
from scout.core.geometry import Camera

CAMERA = Camera.from_fov(640, 480, math.radians(69))
_NOISE_LEVELS = 4.0  # the standard deviation
_JPEG_QUALITY = 90


class Webcam:
    def __init__(self) -> None:
        self._rng, self._size = np.random.default_rng(0), CAMERA.height * CAMERA.width * 3
        # Drawing noise takes longer than drawing the room, so each picture takes a random stretch.
        self._noise = np.rint(self._rng.normal(0, _NOISE_LEVELS, 2 * self._size)).astype(np.int8)

    def capture(self, rgb: Bytes) -> bytes:
        start = self._rng.integers(self._size)
        noise = self._noise[start : start + self._size].reshape(rgb.shape)
        noisy = cv2.add(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), noise, dtype=cv2.CV_8U)
        return cv2.imencode(".jpg", noisy, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1].tobytes()
