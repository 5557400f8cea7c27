"""Poses and cameras, in REP 103: metres, radians, x forward, y left, z up, the floor at z = 0."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scout.core.arrays import Array


class Point(NamedTuple):
    x: float
    y: float
    z: float


def wrap_angle(angle_rad: float) -> float:
    """The same angle in [-pi, pi]."""
    return math.remainder(angle_rad, math.tau)


def transform_points(matrix: Array, points: Array) -> Array:
    """Applies a 4x4 transform to (..., 3) points."""
    moved: Array = points @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


@dataclass(frozen=True)
class Pose2D:
    x: float = 0.0
    y: float = 0.0
    yaw_rad: float = 0.0

    def advanced(self, distance_m: float) -> "Pose2D":
        x = self.x + distance_m * math.cos(self.yaw_rad)
        y = self.y + distance_m * math.sin(self.yaw_rad)
        return Pose2D(x, y, self.yaw_rad)

    def turned(self, angle_rad: float) -> "Pose2D":
        return Pose2D(self.x, self.y, wrap_angle(self.yaw_rad + angle_rad))

    def distance_to(self, other: "Pose2D | Point") -> float:
        """Along the floor."""
        return math.hypot(other.x - self.x, other.y - self.y)

    def seen_from(self, origin: "Pose2D") -> "Pose2D":
        """This pose in the frame of another."""
        cos, sin = math.cos(origin.yaw_rad), math.sin(origin.yaw_rad)
        x, y = self.x - origin.x, self.y - origin.y
        return Pose2D(cos * x + sin * y, cos * y - sin * x, self.turned(-origin.yaw_rad).yaw_rad)

    def matrix(self, z: float = 0.0) -> Array:
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return np.array([[cos, -sin, 0, self.x], [sin, cos, 0, self.y], [0, 0, 1, z], [0, 0, 0, 1]])


@dataclass(frozen=True)
class Viewpoint:
    """A camera straight above the base. Positive tilt looks down."""

    pose: Pose2D
    tilt_rad: float
    height_m: float

    def base_from_optical(self) -> Array:
        """The optical frame has x right, y down and z forward."""
        cos, sin = math.cos(self.tilt_rad), math.sin(self.tilt_rad)
        return np.array(
            [[0, -sin, cos, 0], [-1, 0, 0, 0], [0, -cos, -sin, self.height_m], [0, 0, 0, 1]]
        )

    def world_from_optical(self) -> Array:
        matrix: Array = self.pose.matrix() @ self.base_from_optical()
        return matrix


@dataclass(frozen=True)
class Camera:
    """A pinhole camera. The image's top-left corner is (0, 0), so pixel centres are at halves."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def from_fov(cls, width: int, height: int, horizontal_fov_rad: float) -> "Camera":
        focal = width / 2 / math.tan(horizontal_fov_rad / 2)
        return cls(width, height, focal, focal, width / 2, height / 2)

    def resized(self, width: int, height: int) -> "Camera":
        sx, sy = width / self.width, height / self.height
        return Camera(width, height, self.fx * sx, self.fy * sy, self.cx * sx, self.cy * sy)

    def project(self, points: Array) -> tuple[Array, Array]:
        """(..., 3) optical-frame points -> ((..., 2) pixels, which of them are in the image)."""
        depth = np.maximum(points[..., 2:], 1e-6)
        pixels = points[..., :2] / depth * (self.fx, self.fy) + (self.cx, self.cy)
        inside = ((pixels >= 0) & (pixels < (self.width, self.height))).all(-1)
        return pixels, inside & (points[..., 2] > 0)

    def rays(self) -> Array:
        """(height, width, 3) optical-frame points at a depth of 1 m."""
        rays = np.ones((self.height, self.width, 3))
        rays[..., 0] = (np.arange(self.width) + 0.5 - self.cx) / self.fx
        rays[..., 1] = (np.arange(self.height)[:, None] + 0.5 - self.cy) / self.fy
        return rays
