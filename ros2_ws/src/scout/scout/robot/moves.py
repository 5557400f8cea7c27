"""A robot's moves, as generators that yield one velocity for each tick of the control loop."""

import math
from collections.abc import Callable, Generator
from typing import Protocol

from scout.core.geometry import Pose2D, wrap_angle
from scout.robot.base_control import ALIGNED_RAD, ARRIVED_M, STILL, BaseControl, Velocity
from scout.robot.clearance import Clearance, Floor
from scout.robot.eyes import Eyes
from scout.robot.hazards import HaltError, Hazard
from scout.robot.senses import Senses
from scout.robot.settings import RobotSettings
from scout.robot.watchdog import why_no_frame

# None waits for a computer, with the base at rest.
type Move[Value] = Generator[Velocity | None, None, Value]

_FACING_RAD = 0.25  # a goal further to the side is turned to first
_STALLED_S = 1.5
_TILTED_RAD = 0.04
_HEAD_GRACE_S = 1.5
_SETTLE_NS = 100_000_000  # for the base to follow its last command
_PICTURE_TIMEOUTS = 4  # pictures keep coming, yet none can be used


class Hardware(Protocol):
    def now_ns(self) -> int:
        """The clock that stamps sensor data."""

    def steady_s(self) -> float:
        """Real time, even in a simulation."""

    def drive(self, velocity: Velocity) -> None: ...

    def tilt(self, joint_rad: float, seconds: float) -> None: ...


class Moves:
    def __init__(
        self, robot: RobotSettings, hardware: Hardware, senses: Senses, eyes: Eyes
    ) -> None:
        self._robot, self._hardware, self._senses, self._eyes = robot, hardware, senses, eyes
        self.control, self.clearance = BaseControl(robot.base), Clearance(robot)

    def pose(self) -> Pose2D:
        stamp_ns, pose = self._senses.newest_pose()
        return self.control.predict(pose, stamp_ns, self._hardware.now_ns())

    def tilt_rad(self) -> float:
        return self._senses.newest_mount()[1].tilt_rad

    def turn(self, yaw_rad: float) -> Move[bool]:
        return self._servo(
            lambda pose: abs(wrap_angle(yaw_rad - pose.yaw_rad)) / ALIGNED_RAD,
            lambda pose: self.control.turn(pose, yaw_rad),
        )

    def step(self, start: Pose2D, goal: Pose2D) -> Move[bool]:
        """To the next cell. If the way turns out to be blocked, it backs up to `start`."""
        if not (yield from self._is_clear(goal)):
            return False
        offset = goal.seen_from(pose := self.pose())
        if abs(bearing_rad := math.atan2(offset.y, offset.x)) > _FACING_RAD:
            yield from self.turn(pose.yaw_rad + bearing_rad)
        origin = start if self.pose().distance_to(start) < 2 * ARRIVED_M else self.pose()
        arrived = yield from self._drive(goal, watched=True)
        if not arrived:
            yield from self._drive(origin, watched=False)
        yield from self.turn(goal.yaw_rad)
        return arrived

    def tilt(self, tilt_rad: float) -> Move[bool]:
        """If the head doesn't get there, it goes back."""
        head, start_rad = self._robot.head, self.tilt_rad()
        if not (head.joint and head.min_tilt_rad <= tilt_rad <= head.max_tilt_rad):
            return False
        if (yield from self._aim(tilt_rad)):
            return True
        yield from self._aim(start_rad)
        return False

    def look(self, compare: bool = False) -> Move[None]:
        """Sends the map a frame that was taken with the robot at rest."""
        since_ns = self._hardware.now_ns() + _SETTLE_NS
        ticks = _PICTURE_TIMEOUTS * self._robot.safety.camera_timeout_s * self._robot.base.rate_hz
        for _ in range(math.ceil(ticks)):
            yield STILL
            if self._eyes.look(since_ns, compare=compare):
                return
        raise HaltError(Hazard.STALE_CAMERA, why_no_frame(self._senses, self._robot))

    def until_mapped(self) -> Move[None]:
        while not self._eyes.mapped:
            yield None

    def _is_clear(self, goal: Pose2D) -> Move[bool]:
        if self._eyes.age_s > self._robot.safety.map_timeout_s:
            yield from self.look()
        yield from self.until_mapped()
        if self.clearance.floor_at(goal) is Floor.UNSEEN:
            tilt_rad = self.tilt_rad()
            if (yield from self.tilt(self._robot.head.max_tilt_rad)):
                yield from self.look()
                yield from self._aim(tilt_rad)
                yield from self.until_mapped()
        floor = self.clearance.floor_at(goal)
        return (
            self.clearance.is_declared_clear(goal) if floor is Floor.UNSEEN else floor is Floor.FREE
        )

    def _drive(self, goal: Pose2D, watched: bool) -> Move[bool]:
        def steer(pose: Pose2D) -> Velocity | None:
            if watched and self.clearance.floor_at(goal, under_way=True) is Floor.BLOCKED:
                return None
            return self.control.drive(pose, goal)

        return self._servo(lambda pose: abs(goal.seen_from(pose).x) / ARRIVED_M, steer)

    def _servo(
        self, error: Callable[[Pose2D], float], steer: Callable[[Pose2D], Velocity | None]
    ) -> Move[bool]:
        """Until `error` is under 1, it stops falling, or `steer` gives up. Ends at rest."""
        least, idle_ticks = math.inf, 0
        while (size := error(pose := self.pose())) >= 1:
            least, idle_ticks = (size, 0) if size < least - 0.5 else (least, idle_ticks + 1)
            wanted = steer(pose)
            if wanted is None or idle_ticks > _STALLED_S * self._robot.base.rate_hz:
                break
            yield wanted
            self._eyes.follow()
        while self.control.last != STILL:
            yield STILL
        return size < 2  # friction may stop a base just short

    def _aim(self, tilt_rad: float) -> Move[bool]:
        head = self._robot.head
        seconds = abs(tilt_rad - self.tilt_rad()) / head.speed_rad_s
        self._hardware.tilt(head.joint_angle(tilt_rad), seconds)
        for _ in range(math.ceil((seconds + _HEAD_GRACE_S) * self._robot.base.rate_hz)):
            yield STILL
            if abs(self.tilt_rad() - tilt_rad) < _TILTED_RAD:
                return True
        return False
