"""A real camera's calibration, as ROS states it."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import read_yaml, reading

LONGEST_SIDE = 8192
_COEFFICIENTS = {"plumb_bob": (0, 4, 5), "rational_polynomial": (8,), "equidistant": (4,)}
_OUTLINE_POINTS = 16  # a side


@dataclass(frozen=True)
class Lens:
    """Pixel centres are at whole numbers, as in ROS and OpenCV."""

    width: int
    height: int
    k: tuple[float, ...]
    model: str = "plumb_bob"
    d: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if len(self.k) != 9 or not (self.k[0] > 0 and self.k[4] > 0):
            raise InputError("the camera is not calibrated: its focal length is missing or zero")
        if not all(map(math.isfinite, self.k + self.d)):
            raise InputError("the calibration holds a number that is not finite")
        check_size(self.width, self.height)
        if len(self.d) not in _COEFFICIENTS.get(self.model, ()):
            known = ", ".join(f"{name} with {it[-1]}" for name, it in _COEFFICIENTS.items())
            raise InputError(
                f"distortion '{self.model}' with {len(self.d)} coefficients is not one of {known}"
            )

    def fitted(self, width: int, height: int) -> "Lens":
        """For the same view at another resolution."""
        if abs(width * self.height / (height * self.width) - 1) > 0.01:
            raise InputError(
                f"the image is {width}x{height}, but its calibration is for "
                f"{self.width}x{self.height}"
            )
        sx, sy = width / self.width, height / self.height
        resize = np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]])
        k = tuple((resize @ self._matrix).ravel().tolist())
        return Lens(width, height, k, self.model, self.d)

    def maps_from(self, matrix: Array, rotation: Array, size: int) -> tuple[Array, Array]:
        """For each pixel of a square pinhole image, its x and y here. `rotation` leads there."""
        make = cv2.fisheye.initUndistortRectifyMap if self._fisheye else cv2.initUndistortRectifyMap
        x, y = make(self._matrix, np.array(self.d), rotation, matrix, (size, size), cv2.CV_32FC1)
        return x, y

    def rays(self, pixels: Array) -> Array:
        """(n, 2) pixels -> (n, 3) optical-frame points at a depth of 1 m."""
        undistort = cv2.fisheye.undistortPoints if self._fisheye else cv2.undistortPoints
        flat = undistort(pixels[:, None].astype(float), self._matrix, np.array(self.d))
        return np.column_stack([flat.reshape(-1, 2), np.ones(len(pixels))])

    def outline(self) -> Array:
        """(n, 3) rays through the image's border."""
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (self.width - 1, self.height - 1)
        sides = np.linspace(corners, np.roll(corners, -1, 0), _OUTLINE_POINTS, endpoint=False)
        return self.rays(sides.reshape(-1, 2))

    @property
    def _matrix(self) -> Array:
        return np.reshape(self.k, (3, 3))

    @property
    def _fisheye(self) -> bool:
        return self.model == "equidistant"


def check_size(width: int, height: int) -> None:
    if not (1 <= width <= LONGEST_SIDE and 1 <= height <= LONGEST_SIDE):
        raise InputError(f"{width}x{height} pixels: each side must be from 1 to {LONGEST_SIDE}")


def read_lens(path: Path) -> Lens:
    """Reads the YAML file that ROS's `camera_calibration` writes."""
    values = read_yaml(path)
    with reading(path):
        if not isinstance(values, dict):
            raise ValueError("not a camera calibration")
        try:
            return Lens(
                int(values["image_width"]),
                int(values["image_height"]),
                tuple(map(float, values["camera_matrix"]["data"])),
                str(values.get("distortion_model", "plumb_bob")).lower(),
                tuple(map(float, values["distortion_coefficients"]["data"])),
            )
        except InputError as error:
            raise ValueError(error) from None
