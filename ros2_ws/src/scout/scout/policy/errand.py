"""Drives to a pose that the user has chosen."""

from scout.core.geometry import Pose2D
from scout.core.grid import TURN_RAD, snapped
from scout.policy.body import Body

_MOST_TRIPS = 8


def drive_to(body: Body, pose: Pose2D) -> bool:
    """With no route on the map, it turns around once to see more of the room."""
    turns_left = 3
    for _ in range(_MOST_TRIPS):
        for _ in body.travel(lambda: _route(body, pose)):
            pass
        if body.stance.pose == pose:
            return True
        if not _route(body, pose):
            if not turns_left:
                break
            turns_left -= 1
            body.step_to(snapped(body.stance.pose.turned(TURN_RAD)))
    return False


def _route(body: Body, pose: Pose2D) -> tuple[Pose2D, ...]:
    path = body.route_to(pose)
    return path if path and path[-1] == pose else ()
