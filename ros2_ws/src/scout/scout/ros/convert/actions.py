"""Attempts, tasks and how they end. A named code in a message has the name of its enum member."""

import math
from enum import Enum
from typing import Any

from scout_interfaces import msg
from scout_interfaces.action import ExecuteTask, Interact

from scout.core.action import Action, Outcome, Result, Status, TaskReport, Verb
from scout.core.errors import InputError
from scout.core.geometry import Viewpoint
from scout.robot.hazards import HaltError, Hazard
from scout.ros.convert import geometry, images
from scout.ros.link import PeerError


def interaction_to_msg(action: Action, stamp_ns: int) -> Interact.Goal:
    point = [geometry.point_to_msg(action.point)] if action.point else []
    goal = Interact.Goal(verb=action.verb.value, category=action.category, point=point)
    if action.mask is not None:
        header = geometry.header(stamp_ns, geometry.OPTICAL_FRAME)
        goal.mask = images.mask_to_msg(action.mask, header)
    return goal


def interaction_from_msg(goal: Interact.Goal) -> Action:
    verbs = {verb.value: verb for verb in Verb if hasattr(Interact.Goal, verb.name)}
    if goal.verb not in verbs:
        raise InputError(f"'{goal.verb}' is not one of {', '.join(verbs)}")
    mask = images.mask_from_msg(goal.mask) if goal.mask.encoding else None
    point = geometry.point_from_msg(goal.point[0]) if goal.point else None
    if point and not all(map(math.isfinite, point)):
        raise InputError("the point holds a number that is not finite")
    return Action(verbs[goal.verb], mask, goal.category, point)


def outcome_to_msg(outcome: Outcome) -> msg.Outcome:
    return msg.Outcome(
        status=getattr(msg.Outcome, outcome.status.name),
        stamp=geometry.time_to_msg(outcome.stamp_ns),
        pose=geometry.pose_to_msg(outcome.viewpoint.pose),
        tilt_rad=float(outcome.viewpoint.tilt_rad),
        camera_height_m=float(outcome.viewpoint.height_m),
        fixed_camera=outcome.fixed_camera,
    )


def refusal(status: str, why: str) -> msg.Outcome:
    """An outcome with no frame. `status` is the name of a code."""
    return msg.Outcome(status=getattr(msg.Outcome, status), message=why)


def error_to_msg(error: HaltError | InputError) -> msg.Outcome:
    if isinstance(error, HaltError):
        return refusal(error.hazard.name, error.why)
    return refusal("INVALID_GOAL", str(error))


def outcome_from_msg(message: msg.Outcome) -> Outcome:
    for hazard in Hazard:
        if message.status == getattr(message, hazard.name):
            raise HaltError(hazard, message.message)
    status = _member(Status, message.status, message)
    pose = geometry.pose_from_msg(message.pose)
    viewpoint = Viewpoint(pose, message.tilt_rad, message.camera_height_m)
    return Outcome(status, geometry.time_from_msg(message.stamp), viewpoint, message.fixed_camera)


def report_to_msg(report: TaskReport) -> ExecuteTask.Result:
    code = getattr(ExecuteTask.Result, report.result.name)
    return ExecuteTask.Result(code=code, message=report.message)


def report_from_msg(result: ExecuteTask.Result) -> TaskReport:
    return TaskReport(_member(Result, result.code, result), result.message)


def _member[Member: Enum](enum: type[Member], code: int, reply: Any) -> Member:
    """The codes that the enum lacks are failures of the graph, which one process doesn't have."""
    for member in enum:
        if getattr(reply, member.name) == code:
            return member
    raise PeerError(reply.message)
