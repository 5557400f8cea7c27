"""The mock robot's base and head: continuous motion, collisions, and odometry that drifts."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scout.alfred.conventions import BODY_RADIUS_M
from scout.core.geometry import Pose2D, Viewpoint
from scout.robot.base_control import STILL, Velocity
from scout.worlds.boxes import Boxes
from scout.worlds.simulator import Simulator

CAMERA_HEIGHT_M = 1.3
COMMAND_TIMEOUT_S = 0.5
_ACCELERATION = Velocity(1.5, 4.0)  # per second
_HEAD_RAD_S = 1.5
_SPINE_M = np.linspace(BODY_RADIUS_M + 0.05, CAMERA_HEIGHT_M, 8)
# Standard deviations: of each run's wheel calibration, and of the slip in one metre or radian.
_SCALE_ERROR, _TURN_ERROR, _VEER_RAD_M, _SLIP = 0.02, 0.01, 0.01, 0.003
_ODOMETRY_RANGE_M = 50.0  # it has driven before, so it doesn't start at zero


class Chassis:
    def __init__(self, sim: Simulator, seed: int, on_bump: Callable[[str], None]) -> None:
        self._sim, self._rng, self._on_bump = sim, np.random.default_rng(seed), on_bump
        sim.teleport(replace(sim.viewpoint, height_m=CAMERA_HEIGHT_M))
        x, y, turns = self._rng.uniform(-1, 1, 3).tolist()
        self.odometry = Pose2D(x * _ODOMETRY_RANGE_M, y * _ODOMETRY_RANGE_M, turns * math.pi)
        self._errors = self._rng.normal(0, (_SCALE_ERROR, _TURN_ERROR, _VEER_RAD_M)).tolist()
        self.velocity = self._wanted = STILL
        self._silence_s = 0.0
        self._head_goal_rad = self.tilt_rad
        self._pushing = False
        self.survey()

    @property
    def tilt_rad(self) -> float:
        return self._sim.viewpoint.tilt_rad

    def survey(self) -> None:
        """Call when things have moved."""
        loose = (it for it in self._sim.things if it not in self._sim.carried)
        self._solids = Boxes.joined(it.shape.colliders for it in loose)

    def drive(self, velocity: Velocity) -> None:
        if all(map(math.isfinite, velocity)):
            self._wanted, self._silence_s = velocity, 0.0

    def aim(self, tilt_rad: float) -> None:
        if math.isfinite(tilt_rad):
            self._head_goal_rad = min(max(tilt_rad, -math.pi / 4), math.pi / 2.2)

    def advance(self, seconds: float) -> None:
        wanted = self._wanted if self._silence_s < COMMAND_TIMEOUT_S else STILL
        self._silence_s += seconds
        most = Velocity(*(it * seconds for it in _ACCELERATION))
        self.velocity = self.velocity.towards(wanted, most)
        if self.velocity != STILL:
            self._roll(seconds)
        if self._head_goal_rad != self.tilt_rad:
            self._nod(seconds)

    def _roll(self, seconds: float) -> None:
        before = self._sim.viewpoint
        pose = self.velocity.carries(before.pose, seconds)
        gap_m = self._gap_m(pose) if self.velocity.forward_m_s else math.inf
        if gap_m < BODY_RADIUS_M and gap_m < self._gap_m(before.pose) - 1e-4:
            if not self._pushing:
                self._on_bump("MoveAhead: the way is blocked")
            self._pushing, self.velocity = True, STILL
            return
        self._pushing &= gap_m < BODY_RADIUS_M + 0.03
        self._sim.teleport(replace(before, pose=pose))
        metres, radians = (it * seconds for it in self.velocity)
        slip_m, slip_rad = self._rng.normal(0, _SLIP * math.sqrt(abs(metres) + abs(radians)), 2)
        scale, turn, veer = self._errors
        measured = Velocity(
            metres * (1 + scale) + float(slip_m),
            radians * (1 + turn) + metres * veer + float(slip_rad),
        )
        self.odometry = measured.carries(self.odometry, 1.0)

    def _nod(self, seconds: float) -> None:
        """As in ALFRED, the held object moves with the camera, and can be in the way."""
        sim, before, most_rad = self._sim, self._sim.viewpoint, _HEAD_RAD_S * seconds
        tilt_rad = min(
            max(self._head_goal_rad, before.tilt_rad - most_rad), before.tilt_rad + most_rad
        )
        touched = sim.hand_touches(sim.things)
        sim.teleport(Viewpoint(before.pose, tilt_rad, before.height_m))
        if not touched and sim.hand_touches(sim.things):
            sim.teleport(before)
            self._head_goal_rad = before.tilt_rad
            self._on_bump("LookDown: the held object would collide")

    def _gap_m(self, pose: Pose2D) -> float:
        spine = np.array([(pose.x, pose.y, z) for z in _SPINE_M])
        return float(np.linalg.norm(self._solids.offsets_from(spine), axis=-1).min())
