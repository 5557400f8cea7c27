"""Maps a real camera's pictures to the upright, square pinhole camera that the networks know."""

import math
from functools import lru_cache

import cv2
import numpy as np

from scout.core.arrays import Array, Bytes, Mask
from scout.core.errors import InputError
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.robot.denoise import crisp
from scout.robot.lens import Lens

IMAGE_SIZE = 300
WIDEST_VIEW_RAD = math.radians(75)  # any wider, and small objects are too few pixels
_NARROWEST_VIEW_RAD = math.radians(20)
_ROLL_STEP_RAD = math.radians(0.5)  # so that a wobble doesn't rebuild the maps for each frame


def level_view(world_from_optical: Array) -> tuple[Viewpoint, float]:
    """The camera with no roll that looks along the same axis, and the roll that this one has."""
    x, y, z = world_from_optical[:3, 3].tolist()
    ahead_x, ahead_y, up = world_from_optical[:3, 2].tolist()
    pose = Pose2D(x, y, math.atan2(ahead_y, ahead_x))
    viewpoint = Viewpoint(pose, math.atan2(-up, math.hypot(ahead_x, ahead_y)), z)
    right_x, right_y, _ = viewpoint.world_from_optical()[:3, :3].T @ world_from_optical[:3, 0]
    return viewpoint, round(math.atan2(right_y, right_x) / _ROLL_STEP_RAD) * _ROLL_STEP_RAD


class CameraMapping:
    """Its camera has the widest square view that the real one covers."""

    def __init__(self, lens: Lens, roll_rad: float) -> None:
        self._lens = lens
        self._level_from_real = Pose2D(yaw_rad=roll_rad).matrix()[:3, :3].copy()
        border = np.abs(lens.outline() @ self._level_from_real.T)[:, :2].max(1)
        self.view_rad = min(2 * math.atan(border.min()), WIDEST_VIEW_RAD)
        if not self.view_rad >= _NARROWEST_VIEW_RAD:
            raise InputError(f"the calibration gives a view of {math.degrees(self.view_rad):.0f}°")
        self.camera = camera = Camera.from_fov(IMAGE_SIZE, IMAGE_SIZE, self.view_rad)
        # Shrinking by area comes first: sampling alone would alias, and keep all the noise.
        scale = min(1.0, camera.fx / lens.k[0])
        self._small = lens.fitted(round(lens.width * scale), round(lens.height * scale))
        centre = camera.cx - 0.5
        self._matrix = np.array([[camera.fx, 0, centre], [0, camera.fy, centre], [0, 0, 1]])
        self._maps = self._small.maps_from(self._matrix, self._level_from_real, IMAGE_SIZE)

    def to_model(self, rgb: Bytes) -> Bytes:
        size = self._small.width, self._small.height
        small = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
        mapped = cv2.remap(small, *self._maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return crisp(np.asarray(mapped, np.uint8))

    def to_real(self, mask: Mask) -> Mask:
        """A mask over the model's picture, as one over the real camera's."""
        if mask.shape != (IMAGE_SIZE, IMAGE_SIZE):
            raise InputError(f"the mask must be {IMAGE_SIZE}x{IMAGE_SIZE}, as the frame is")
        rows, columns = np.indices((self._small.height, self._small.width))
        rays = self._small.rays(np.column_stack([columns.ravel(), rows.ravel()]))
        pixels = (rays @ (self._matrix @ self._level_from_real).T).astype(np.float32)
        x, y = pixels[:, 0].reshape(rows.shape), pixels[:, 1].reshape(rows.shape)
        small = cv2.remap(mask.astype(np.float32), x, y, cv2.INTER_LINEAR)
        return np.asarray(cv2.resize(small, (self._lens.width, self._lens.height)) > 0.5)


mapping_for = lru_cache(maxsize=8)(CameraMapping)


def blind_zone_m(height_m: float, tilt_rad: float, view_rad: float) -> float:
    """How far ahead of the camera the floor comes into view."""
    lowest_rad = tilt_rad + view_rad / 2
    return max(height_m / math.tan(lowest_rad), 0.0) if lowest_rad > 0 else math.inf
