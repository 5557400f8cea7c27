"""Which one step, turn or look leads towards a goal."""

import math

from scout.core.action import Verb
from scout.core.errors import InputError
from scout.core.geometry import Pose2D, Viewpoint
from scout.core.grid import LOOK_RAD, TURN_RAD, cell_of, heading_of

_FARTHEST = 1e6


def motion_towards(here: Viewpoint, pose: Pose2D, tilt_rad: float) -> Verb | None:
    if not all(abs(it) < _FARTHEST for it in (pose.x, pose.y, pose.yaw_rad, tilt_rad)):
        raise InputError(f"the pose and the tilt must be finite, and under {_FARTHEST:g}")
    if looks := round((tilt_rad - here.tilt_rad) / LOOK_RAD):
        return Verb.LOOK_DOWN if looks > 0 else Verb.LOOK_UP
    elsewhere = cell_of(pose) != cell_of(here.pose)
    bearing_rad = math.atan2(pose.y - here.pose.y, pose.x - here.pose.x)
    wanted = round(bearing_rad / TURN_RAD) if elsewhere else heading_of(pose)
    if turns := (wanted - heading_of(here.pose)) % 4:
        return Verb.ROTATE_RIGHT if turns == 3 else Verb.ROTATE_LEFT
    return Verb.MOVE_AHEAD if elsewhere else None
