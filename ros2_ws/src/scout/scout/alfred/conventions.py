"""ALFRED's robot, limits and axes."""

import math
from collections.abc import Mapping

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import Pose2D, Viewpoint, wrap_angle

MAX_STEPS = 1000
MAX_FAILURES = 10
IMAGE_SIZE = 300
FIELD_OF_VIEW_RAD = math.radians(60)
BODY_RADIUS_M = 0.2
CAMERA_ABOVE_AGENT_M = 0.675

# Unity is left-handed, with y up and z forward.
FROM_UNITY = np.array([[0.0, 0, 1], [-1, 0, 0], [0, 1, 0]])


def pose_from_unity(position: Mapping[str, float], euler_deg: Mapping[str, float]) -> Array:
    from scipy.spatial.transform import Rotation  # slow, and every node imports this file

    rotation = Rotation.from_euler("YXZ", [euler_deg[axis] for axis in "yxz"], degrees=True)
    pose = np.eye(4)
    pose[:3, :3] = FROM_UNITY @ rotation.as_matrix() @ FROM_UNITY.T
    pose[:3, 3] = FROM_UNITY @ [position[axis] for axis in "xyz"]
    return pose


def viewpoint_from_unity(
    x: float, z: float, rotation_deg: float, horizon_deg: float, height_m: float
) -> Viewpoint:
    pose = Pose2D(z, -x, wrap_angle(-math.radians(rotation_deg)))
    return Viewpoint(pose, wrap_angle(math.radians(horizon_deg)), height_m)


def viewpoint_to_unity(viewpoint: Viewpoint) -> dict[str, float]:
    """The parameters of `TeleportFull`, but for the height."""
    pose = viewpoint.pose
    return {
        "x": -float(pose.y),
        "z": float(pose.x),
        "rotation": round(-math.degrees(pose.yaw_rad), 4) % 360,
        "horizon": round(math.degrees(viewpoint.tilt_rad), 4),
    }
