"""ALFRED's robot, limits and axes."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from scout.core.arrays import Array

MAX_STEPS = 1000
MAX_FAILURES = 10
IMAGE_SIZE = 300
FIELD_OF_VIEW_RAD = math.radians(60)
BODY_RADIUS_M = 0.2
CAMERA_ABOVE_AGENT_M = 0.675

# Unity is left-handed, with y up and z forward.
FROM_UNITY = np.array([[0.0, 0, 1], [-1, 0, 0], [0, 1, 0]])


def pose_from_unity(position: Mapping[str, float], euler_deg: Mapping[str, float]) -> Array:
    rotation = Rotation.from_euler("YXZ", [euler_deg[axis] for axis in "yxz"], degrees=True)
    pose = np.eye(4)
    pose[:3, :3] = FROM_UNITY @ rotation.as_matrix() @ FROM_UNITY.T
    pose[:3, 3] = FROM_UNITY @ [position[axis] for axis in "xyz"]
    return pose
