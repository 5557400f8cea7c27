"""The policy's hold on the four protocols: acts, and keeps track of where the robot has been."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from scout.core.action import Action, Outcome, Result, Status, Verb
from scout.core.categories import CATEGORY_INDEX
from scout.core.geometry import Point, Pose2D, Viewpoint
from scout.core.grid import CAMERA_HEIGHT_M, LOOK_RAD, STEP_M, TURN_RAD, lattice_pose, snapped
from scout.core.protocols import LongTermPlanner, PlanRequest, Robot, SceneModel, ShortTermPlanner
from scout.core.scene import Detection, Frontier, RememberedObject, SceneState
from scout.policy.tactics import Policy

_WORKTOP_M, _WORKTOP_RANGE_M = 0.95, 2.0  # things this high and this far must show on the way
_HALF_VIEW_RAD = math.radians(30)
_TILTS = (-1, 4)
_MOST_STEPS_A_TRIP = 70


class TaskEndedError(Exception):
    def __init__(self, result: Result, message: str) -> None:
        super().__init__(message)
        self.result = result


@dataclass(frozen=True)
class Stance:
    pose: Pose2D
    tilt: int  # looks below level


class Parts(NamedTuple):
    robot: Robot
    scene: SceneModel
    long_term: LongTermPlanner
    short_term: ShortTermPlanner


class Body:
    def __init__(
        self, parts: Parts, cancelled: Callable[[], bool], policy: Policy = Policy.SCOUT
    ) -> None:
        self._parts, self._cancelled = parts, cancelled
        self.policy, self.steps, self.arrived = policy, 0, False
        self.failures = 0  # as the robot has judged its actions
        self.refused: Verb | None = None  # the last interaction to fail
        self.stances: dict[Stance, None] = {}  # every one so far, in order
        self.left_open: set[str] = set()  # of the containers that a room has only one of
        self.blocked: list[Pose2D] = []  # the steps that failed
        self._stuck_looks: set[Stance] = set()
        self._state: SceneState | None = None
        self._record(parts.robot.latest())

    @property
    def travel_tilt(self) -> int:
        """As far down as still shows worktops: 45° from ALFRED's height, and 30° from 1.3 m."""
        if self.fixed_camera:
            return self.stance.tilt
        dip_rad = math.atan2(self._viewpoint.height_m - _WORKTOP_M, _WORKTOP_RANGE_M)
        return math.floor((dip_rad + _HALF_VIEW_RAD) / LOOK_RAD)

    def remembered(self) -> tuple[RememberedObject, ...]:
        return self._scene_state().objects

    def see(self, categories: Sequence[str]) -> tuple[Detection, ...]:
        return self._parts.scene.query_mask(self._stamp_ns, categories)

    def manipulability(self, categories: Sequence[str]) -> float:
        probabilities = self._parts.short_term.manipulability(self._stamp_ns)
        return max(float(probabilities[CATEGORY_INDEX[name]]) for name in categories)

    def act(self, verb: Verb, target: Detection) -> bool:
        action = Action(verb, target.mask, target.category, target.position)
        worked = self._attempt(lambda: self._parts.robot.interact(action))
        if not worked:
            self.refused = verb
        elif verb is Verb.CLOSE:
            self.left_open.discard(target.category)
        return worked

    def step_to(self, pose: Pose2D) -> None:
        """One step or turn, to a neighbouring pose."""
        if not self._navigate(Stance(pose, self.stance.tilt)):
            self.blocked.append(pose)

    def look(self, tilt: int) -> None:
        """Tilts as far towards `tilt` as the held object allows."""
        while (change := tilt - self.stance.tilt) != 0 and not self.fixed_camera:
            goal = Stance(self.stance.pose, self.stance.tilt + (1 if change > 0 else -1))
            if goal in self._stuck_looks or not self._navigate(goal):
                self._stuck_looks.add(goal)
                return

    def look_at(self, point: Point, lower: int = 0) -> None:
        """Brings a point near the middle of the image, or above it, clear of the held object."""
        ahead_m = self.stance.pose.distance_to(point)
        dip = math.atan2(self._viewpoint.height_m - point.z, ahead_m) / LOOK_RAD + lower
        if not -0.5 < self.stance.tilt - dip < 1.2:
            self.look(min(max(round(dip + 0.3), _TILTS[0]), _TILTS[1]))

    def plan(
        self,
        target: Point,
        band_m: tuple[float, float],
        avoided: Sequence[Pose2D] = (),
    ) -> tuple[Pose2D, ...]:
        path = self._parts.long_term.plan(self._request(target, band_m, avoided))
        return tuple(map(snapped, path))

    def frontiers(self, looked_from: Sequence[Pose2D]) -> tuple[Frontier, ...]:
        found = self._parts.long_term.frontiers(self._request(None, (0, 0), looked_from))
        return tuple(replace(it, pose=snapped(it.pose)) for it in found)

    def free_poses(self) -> list[Pose2D]:
        grid = self._scene_state().grid
        cells = np.argwhere(grid.fits > 127) + (grid.first_row, grid.first_column)
        return [lattice_pose(x, y, heading) for y, x in cells.tolist() for heading in range(4)]

    def travel(self, route: Callable[[], tuple[Pose2D, ...]]) -> Iterator[None]:
        """Follows a route that is planned anew at each step, and yields after each.

        `arrived` then says whether it ended at the route's end.
        """
        left: dict[Pose2D, int] = {}
        path = route()
        for _ in range(_MOST_STEPS_A_TRIP):
            if len(path) < 2:
                break
            here = self.stance.pose
            left[here] = left.get(here, 0) + 1
            if (
                path[1].distance_to(here) > 0
                and self.stance.tilt != self.travel_tilt
                and self._is_new(path[1])
            ):
                self.look(self.travel_tilt)
                if self.stance.tilt == self.travel_tilt:
                    path = route()
                    continue
            self.step_to(path[1])
            yield
            # Two views may each make the other's route look better: then hold to one.
            dithering = left.get(self.stance.pose, 0) > 1 and self.stance.pose == path[1]
            path = path[1:] if dithering else route()
        self.arrived = len(path) == 1

    def route_to(self, pose: Pose2D) -> tuple[Pose2D, ...]:
        """To exactly this pose: the only stance one step behind a target at eye level."""
        ahead = pose.advanced(STEP_M)
        target = Point(ahead.x, ahead.y, CAMERA_HEIGHT_M)
        others = (
            ahead.turned(turn * TURN_RAD).advanced(-back * STEP_M)
            for turn in range(4)
            for back in (1, 2)
        )
        return self.plan(
            target, (STEP_M, STEP_M), [it for it in map(snapped, others) if it != pose]
        )

    def return_to(self, stance: Stance) -> bool:
        for _ in self.travel(lambda: self.route_to(stance.pose)):
            pass
        if self.arrived:
            self.look(stance.tilt)
        return self.stance == stance

    def _scene_state(self) -> SceneState:
        if self._state is None or self._state.stamp_ns != self._stamp_ns:
            self._state = self._parts.scene.state(self._stamp_ns)
        return self._state

    def _request(
        self, target: Point | None, band_m: tuple[float, float], avoided: Sequence[Pose2D]
    ) -> PlanRequest:
        visited = tuple(dict.fromkeys(stance.pose for stance in self.stances))
        poses = visited, tuple(self.blocked), tuple(avoided)
        shortest = self.policy is Policy.PAPER
        return PlanRequest(self._stamp_ns, self.stance.pose, target, *band_m, *poses, shortest)

    def _is_new(self, pose: Pose2D) -> bool:
        return all(pose.distance_to(stance.pose) > 0 for stance in self.stances)

    def _navigate(self, goal: Stance) -> bool:
        return self._attempt(lambda: self._parts.robot.navigate(goal.pose, goal.tilt * LOOK_RAD))

    def _attempt(self, action: Callable[[], Outcome]) -> bool:
        if self._cancelled():
            raise TaskEndedError(Result.CANCELLED, "the task was cancelled")
        outcome = action()
        self.steps += 1
        self.failures += outcome.status is Status.FAILED
        self._record(outcome)
        return outcome.status is Status.DONE

    def _record(self, outcome: Outcome) -> None:
        if outcome.status is Status.EPISODE_OVER:
            raise TaskEndedError(Result.EPISODE_OVER, "the limit on steps or failures was reached")
        self._stamp_ns, self.fixed_camera = outcome.stamp_ns, outcome.fixed_camera
        self._viewpoint: Viewpoint = outcome.viewpoint
        self.stance = Stance(
            snapped(outcome.viewpoint.pose), round(outcome.viewpoint.tilt_rad / LOOK_RAD)
        )
        self.stances[self.stance] = None
