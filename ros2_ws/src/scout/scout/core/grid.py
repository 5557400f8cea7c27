"""The lattice on which a grid robot moves: ALFRED's steps, turns and looks."""

import math

from scout.core.action import Verb
from scout.core.geometry import Point, Pose2D, Viewpoint, wrap_angle

STEP_M = 0.25
TURN_RAD = math.pi / 2
LOOK_RAD = math.radians(15)
START_TILT_RAD = math.radians(30)
CAMERA_HEIGHT_M = 1.576

MOTIONS = (Verb.MOVE_AHEAD, Verb.ROTATE_LEFT, Verb.ROTATE_RIGHT, Verb.LOOK_UP, Verb.LOOK_DOWN)
_TURNS = {Verb.ROTATE_LEFT: TURN_RAD, Verb.ROTATE_RIGHT: -TURN_RAD}
_LOOKS = {Verb.LOOK_DOWN: LOOK_RAD, Verb.LOOK_UP: -LOOK_RAD}


def cell_of(place: Pose2D | Point) -> tuple[int, int]:
    return round(place.x / STEP_M), round(place.y / STEP_M)


def heading_of(pose: Pose2D) -> int:
    """Quarter turns to the left of +x, from 0 to 3."""
    return round(pose.yaw_rad / TURN_RAD) % 4


def yaw_of(heading: int) -> float:
    return wrap_angle(heading % 4 * TURN_RAD)


def lattice_pose(x: int, y: int, heading: int) -> Pose2D:
    return Pose2D(x * STEP_M, y * STEP_M, yaw_of(heading))


def snapped(pose: Pose2D) -> Pose2D:
    return lattice_pose(*cell_of(pose), heading_of(pose))


def after_motion(viewpoint: Viewpoint, verb: Verb) -> Viewpoint:
    pose = viewpoint.pose.advanced(STEP_M if verb is Verb.MOVE_AHEAD else 0.0)
    tilt_rad = viewpoint.tilt_rad + _LOOKS.get(verb, 0.0)
    return Viewpoint(pose.turned(_TURNS.get(verb, 0.0)), tilt_rad, viewpoint.height_m)
