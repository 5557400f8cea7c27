"""Where each pixel looks, relative to the robot's base."""

from functools import lru_cache

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import Camera, Pose2D, Viewpoint, transform_points

_FAR_M = 8.0


@lru_cache(maxsize=64)
def base_rays(camera: Camera, tilt_rad: float) -> Array:
    """(height, width, 3): each pixel's offset from the camera, per metre of depth."""
    rotation = Viewpoint(Pose2D(), tilt_rad, 0.0).base_from_optical()
    return transform_points(rotation, camera.rays()).astype(np.float32)


def lift(depth_m: Array, camera: Camera, viewpoint: Viewpoint) -> Array:
    """(height, width, 3) points in the base's frame."""
    points: Array = base_rays(camera, viewpoint.tilt_rad) * depth_m[..., None]
    points[..., 2] += viewpoint.height_m
    return points


def floor_depth_m(camera: Camera, viewpoint: Viewpoint) -> Array:
    """The depth at which each ray meets the floor; a far limit for those that don't."""
    descent = -base_rays(camera, viewpoint.tilt_rad)[..., 2]
    depth_m: Array = viewpoint.height_m / np.maximum(descent, viewpoint.height_m / _FAR_M)
    return depth_m


def ray_features(camera: Camera, viewpoint: Viewpoint) -> Array:
    """(4, height, width): tells the network how the camera is mounted."""
    forward, left, up = base_rays(camera, viewpoint.tilt_rad).transpose(2, 0, 1)
    floor = np.log(floor_depth_m(camera, viewpoint)) - 1
    return 2 * np.stack([forward - 0.7, np.abs(left), up + 0.5, floor], dtype=np.float32)
