"""A real robot's answer to the policy: one attempt at a time, and only while it is safe."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from scout.core.action import Action, Observation, Outcome, Status, Verb
from scout.core.errors import InputError
from scout.core.geometry import Point, Pose2D, Viewpoint, wrap_angle
from scout.core.grid import LOOK_RAD, after_motion, snapped
from scout.core.scene import SemanticGrid
from scout.robot.base_control import STILL, Velocity
from scout.robot.eyes import Eyes
from scout.robot.hazards import HaltError, Hazard
from scout.robot.moves import Hardware, Move, Moves
from scout.robot.senses import Senses
from scout.robot.settings import RobotSettings
from scout.robot.steps import motion_towards
from scout.robot.transforms import NoTransformError
from scout.robot.watchdog import SENSOR_CHECKS, why_no_frame

_STOP_REPEATS = 3  # then the topic is left to others, such as a joystick
_THINKING_S = 2.0  # a base that is still coasting must not replace the frame that the policy reads
_JUMP_M, _JUMP_RAD = 0.3, 0.6  # between two poses, beyond what the following explain
_FASTEST_M_S, _FASTEST_RAD_S = 2.0, 4.0


@dataclass(frozen=True)
class ArmRequest:
    """The action's mask is over the real camera's picture, and its point is in the base frame."""

    action: Action
    stamp_ns: int
    optical_frame: str


class Pilot:
    """`on_frame` gets each frame with the number of the map that it belongs to.

    `lost_nodes` names the other nodes that aren't running. Call `tick` at the base's rate.
    """

    def __init__(
        self,
        robot: RobotSettings,
        hardware: Hardware,
        senses: Senses,
        on_frame: Callable[[Observation, int], None],
        lost_nodes: Callable[[], Collection[str]] = tuple,
    ) -> None:
        self._robot, self._hardware, self._senses = robot, hardware, senses
        self._on_frame, self._lost_nodes = on_frame, lost_nodes
        self._map_number = self._stops_left = 0
        self._move: Move[Status] | None = None
        self._halted_s: float | None = None
        self.activity = ""
        self._moves: Moves
        self._start_map("call the service `arm`, or run `scout send arm`")

    @property
    def armed(self) -> bool:
        return not self._disarmed_because

    def arm(self) -> None:
        """Declares the floor around the base clear."""
        self._notice_jumps()
        self._check_sensors()
        self._moves.clearance.declare_clear(self._senses.newest_pose()[1])
        self._disarmed_because = ""

    def disarm(self, why: str) -> None:
        self._disarmed_because = why
        self._brake()
        self.stop()

    def restart_map(self, why: str) -> None:
        self.disarm(why)
        self._senses.move_origin()
        self._start_map(why)

    def take_map(self, stamp_ns: int, grid: SemanticGrid) -> None:
        if self._eyes.note_mapped(stamp_ns):
            self._moves.clearance.grid = grid
            if (latest := self._eyes.latest) and latest.frame.stamp_ns == stamp_ns:
                self._moves.clearance.note_view(latest.frame.camera, latest.frame.viewpoint)

    def check_armed(self) -> None:
        if self._disarmed_because:
            raise HaltError(Hazard.DISARMED, self._disarmed_because)

    def check_inputs(self) -> None:
        """Raises HaltError for whatever else forbids moving."""
        if lost := self._lost_nodes():
            raise HaltError(Hazard.NODE_LOST, f"{', '.join(sorted(lost))} is not running")
        self._check_sensors()
        if (lag_s := self._eyes.map_lag_s) > self._robot.safety.map_timeout_s:
            raise HaltError(Hazard.STALE_MAP, f"a frame has waited {lag_s:.1f} s for the map")

    def latest(self) -> Outcome:
        """A task begins with this, so an old frame is replaced."""
        if not self._move:
            if self._eyes.age_s > self._robot.safety.map_timeout_s:
                self._check_sensors()
                self._eyes.look()
            self._eyes.follow()
        return self._outcome(Status.DONE)

    def navigate(
        self, pose: Pose2D, tilt_rad: float, after: Iterable[Velocity | None] = ()
    ) -> None:
        motion_towards(Viewpoint(Pose2D(), 0, 0), pose, tilt_rad)  # refuses a bad goal at once
        self._begin(self._navigation(pose, tilt_rad, after))

    def interact(self, action: Action, arm: Callable[[ArmRequest], Move[Status]]) -> None:
        if not (glimpse := self._eyes.latest):
            raise InputError("there is no frame yet to act on")
        mask = None if action.mask is None else glimpse.mapping.to_real(action.mask)
        point = None
        if action.point:
            offset = Pose2D(action.point.x, action.point.y).seen_from(glimpse.base)
            point = Point(offset.x, offset.y, action.point.z - self._robot.pose.base_height_m)
        own = Action(action.verb, mask, action.category, point)
        request = ArmRequest(own, glimpse.frame.stamp_ns, glimpse.optical_frame)
        self._begin(self._interaction(arm(request)))

    def stop(self) -> None:
        """Ends the attempt. The base gets a zero command now."""
        if move := self._move:
            self._move = None
            self._brake()
            self._stops_left = _STOP_REPEATS
            move.close()

    def guard(self) -> None:
        """Call between ticks. Noticing a death takes most of the time allowed for stopping."""
        if self._moves.control.last != STILL and self._lost_nodes():
            self._brake()

    def tick(self) -> Outcome | None:
        """The attempt's outcome once it ends. Raises HaltError if it has to be given up."""
        self._notice_jumps()
        if not self._move:
            if self._stops_left:
                self._stops_left -= 1
                self._brake()
            if self._hardware.steady_s() > self._policy_has_frame_until_s:
                self._eyes.follow()
            return None
        try:
            if self._may_go_on() and (wanted := next(self._move)) is not None:
                self._hardware.drive(self._moves.control.command(wanted, self._hardware.now_ns()))
        except StopIteration as end:
            self._move = None
            return self._outcome(end.value)
        except BaseException:
            self.stop()
            raise
        return None

    def _start_map(self, disarmed_because: str) -> None:
        self._disarmed_because = disarmed_because
        self._map_number += 1
        self._attempts, self._policy_has_frame_until_s = 0, 0.0
        self._last_pose: tuple[int, Pose2D] | None = None
        self._eyes = Eyes(
            self._senses, lambda it: self._on_frame(it, self._map_number), self._hardware.steady_s
        )
        self._moves = Moves(self._robot, self._hardware, self._senses, self._eyes)

    def _check_sensors(self) -> None:
        for check in SENSOR_CHECKS:
            check(self._senses, self._robot, self._hardware.now_ns())

    def _may_go_on(self) -> bool:
        """A hazard holds the base still, and ends the attempt if it lasts."""
        self.check_armed()
        try:
            self.check_inputs()
        except HaltError as halt:
            self._brake()
            now_s = self._hardware.steady_s()
            self._halted_s = now_s if self._halted_s is None else self._halted_s
            if now_s - self._halted_s >= self._robot.safety.patience_s:
                raise
            self.activity = f"halted: {halt}"
            return False
        self._halted_s, self.activity = None, self._doing
        return True

    def _brake(self) -> None:
        self._hardware.drive(STILL)
        self._moves.control.halt(self._hardware.now_ns())

    def _notice_jumps(self) -> None:
        """A map is only good while odometry is continuous."""
        try:
            stamp_ns, pose = self._senses.newest_pose()
        except NoTransformError:
            return
        before_ns, before = self._last_pose or (stamp_ns, pose)
        self._last_pose, seconds = (stamp_ns, pose), min((stamp_ns - before_ns) / 1e9, 1.0)
        turn_rad = abs(wrap_angle(pose.yaw_rad - before.yaw_rad))
        far = pose.distance_to(before) > _JUMP_M + _FASTEST_M_S * seconds
        if far or turn_rad > _JUMP_RAD + _FASTEST_RAD_S * seconds:
            self.restart_map("odometry jumped, so the map was restarted")

    def _begin(self, move: Move[Status]) -> None:
        self.stop()
        self._move, self._halted_s, self._stops_left = move, None, 0
        self._doing = self.activity = "starting"

    def _navigation(
        self, pose: Pose2D, tilt_rad: float, after: Iterable[Velocity | None]
    ) -> Move[Status]:
        yield from after
        moves = self._moves
        moves.clearance.note_standing(moves.pose())
        here = Viewpoint(snapped(moves.pose()), round(moves.tilt_rad() / LOOK_RAD) * LOOK_RAD, 0)
        verb = motion_towards(here, pose, tilt_rad if self._robot.head.joint else here.tilt_rad)
        worked = True
        if verb and not self._over:
            self._attempts, self._doing = self._attempts + 1, verb.value
            goal = after_motion(here, verb)
            if verb is Verb.MOVE_AHEAD:
                worked = yield from moves.step(here.pose, snapped(goal.pose))
            elif verb in (Verb.LOOK_UP, Verb.LOOK_DOWN):
                worked = yield from moves.tilt(goal.tilt_rad)
            else:
                worked = yield from moves.turn(goal.pose.yaw_rad)
        yield from moves.look()
        return Status.DONE if worked else Status.FAILED

    def _interaction(self, arm: Move[Status]) -> Move[Status]:
        if self._over:
            return Status.EPISODE_OVER
        self._attempts, self._doing = self._attempts + 1, "waiting for the arm"
        status = yield from arm
        yield from self._moves.look(compare=True)
        return status

    @property
    def _over(self) -> bool:
        return 0 < self._robot.safety.max_attempts <= self._attempts

    def _outcome(self, status: Status) -> Outcome:
        if not (glimpse := self._eyes.latest):
            raise HaltError(Hazard.STALE_CAMERA, why_no_frame(self._senses, self._robot))
        self._policy_has_frame_until_s = self._hardware.steady_s() + _THINKING_S
        camera = glimpse.frame.viewpoint
        viewpoint = Viewpoint(glimpse.base, camera.tilt_rad, camera.height_m)
        status = Status.EPISODE_OVER if self._over else status
        return Outcome(status, glimpse.frame.stamp_ns, viewpoint, not self._robot.head.joint)
