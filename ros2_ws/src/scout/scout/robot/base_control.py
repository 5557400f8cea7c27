"""Closed-loop control of a differential base, within limits on speed and acceleration."""

import math
from collections import deque
from typing import NamedTuple

from scout.core.geometry import Pose2D, wrap_angle
from scout.robot.settings import BaseSettings

ARRIVED_M, ALIGNED_RAD = 0.015, math.radians(1.5)
_GAIN = 4.0  # per second
_BRAKING = 0.7  # of the acceleration limit, which leaves some for corrections
_STEERS_BEYOND_M = 0.08  # closer than this, the bearing is mostly noise
_REMEMBERED_COMMANDS = 128


class Velocity(NamedTuple):
    forward_m_s: float = 0.0
    turn_rad_s: float = 0.0

    def carries(self, pose: Pose2D, seconds: float) -> Pose2D:
        half_turn = self.turn_rad_s * seconds / 2
        return pose.turned(half_turn).advanced(self.forward_m_s * seconds).turned(half_turn)

    def towards(self, wanted: "Velocity", most: "Velocity") -> "Velocity":
        """Changed by at most `most`."""
        pairs = zip(self, wanted, most, strict=True)
        return Velocity(*(min(max(goal, now - limit), now + limit) for now, goal, limit in pairs))


STILL = Velocity()


class BaseControl:
    def __init__(self, base: BaseSettings) -> None:
        self._base = base
        self._sent = deque([(0, STILL)], _REMEMBERED_COMMANDS)

    @property
    def last(self) -> Velocity:
        return self._sent[-1][1]

    def turn(self, pose: Pose2D, yaw_rad: float) -> Velocity:
        error_rad = wrap_angle(yaw_rad - pose.yaw_rad)
        limits = self._base.max_turn_rad_s, self._base.max_turn_accel_rad_s2
        return Velocity(0.0, _approach(error_rad, *limits))

    def drive(self, pose: Pose2D, goal: Pose2D) -> Velocity:
        """Forwards or backwards, to a goal that is nearly in line."""
        offset = goal.seen_from(pose)
        speed = _approach(offset.x, self._base.max_speed_m_s, self._base.max_accel_m_s2)
        bearing_rad = math.atan(offset.y / offset.x) if abs(offset.x) > _STEERS_BEYOND_M else 0.0
        return Velocity(speed, self.turn(pose, pose.yaw_rad + bearing_rad).turn_rad_s)

    def command(self, wanted: Velocity, now_ns: int) -> Velocity:
        """The nearest velocity that the limits allow, which counts as sent."""
        seconds = min(max(now_ns - self._sent[-1][0], 0) / 1e9, 1 / self._base.rate_hz)
        most = Velocity(
            self._base.max_accel_m_s2 * seconds, self._base.max_turn_accel_rad_s2 * seconds
        )
        self._sent.append((now_ns, self.last.towards(wanted, most)))
        return self.last

    def halt(self, now_ns: int) -> None:
        self._sent.append((now_ns, STILL))

    def predict(self, pose: Pose2D, stamp_ns: int, now_ns: int) -> Pose2D:
        """Carries a late measurement forward, by the commands sent since it was taken."""
        spans, end_ns = [], now_ns
        for start_ns, velocity in reversed(self._sent):
            spans.append((velocity, max(end_ns - max(start_ns, stamp_ns), 0) / 1e9))
            if start_ns <= stamp_ns:
                break
            end_ns = start_ns
        for velocity, seconds in reversed(spans):
            pose = velocity.carries(pose, seconds)
        return pose


def _approach(error: float, max_speed: float, max_accel: float) -> float:
    distance = abs(error)
    speed = min(max_speed, math.sqrt(2 * _BRAKING * max_accel * distance), _GAIN * distance)
    return math.copysign(speed, error)
