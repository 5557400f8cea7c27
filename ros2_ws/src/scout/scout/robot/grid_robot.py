"""A robot that moves on ALFRED's grid, and knows only its frames and its own actions."""

import time
from collections.abc import Callable
from typing import Protocol

from scout.core.action import Action, Observation, Outcome, Status, Verb
from scout.core.arrays import Bytes
from scout.core.errors import InputError
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.core.grid import (
    CAMERA_HEIGHT_M,
    LOOK_RAD,
    MOTIONS,
    START_TILT_RAD,
    after_motion,
    snapped,
)
from scout.robot.judge import anything_changed, view_moved
from scout.robot.steps import motion_towards


class GridWorld(Protocol):
    @property
    def camera(self) -> Camera: ...

    @property
    def image(self) -> Bytes: ...

    @property
    def over(self) -> bool: ...

    def step(self, action: Action) -> None: ...


class GridRobot:
    """The map frame is where the robot stood at the last reset."""

    def __init__(
        self,
        world: GridWorld,
        on_frame: Callable[[Observation], None],
        clock: Callable[[], int] = time.time_ns,
    ) -> None:
        self._world, self._on_frame, self._clock = world, on_frame, clock
        self._stamp_ns = 0

    def reset(self) -> None:
        self._viewpoint = Viewpoint(Pose2D(), START_TILT_RAD, CAMERA_HEIGHT_M)
        self._emit()

    def latest(self) -> Outcome:
        return self._outcome(worked=True)

    def navigate(self, pose: Pose2D, tilt_rad: float) -> Outcome:
        verb = motion_towards(self._viewpoint, pose, tilt_rad)
        return self._attempt(Action(verb)) if verb else self.latest()

    def interact(self, action: Action) -> Outcome:
        if action.verb in MOTIONS:
            raise InputError(f"{action.verb} is a motion, not an interaction")
        return self._attempt(action)

    def _attempt(self, action: Action) -> Outcome:
        before = self._world.image
        self._world.step(action)
        if action.verb not in MOTIONS:
            worked = anything_changed(before, self._world.image)
        elif action.verb in (Verb.ROTATE_LEFT, Verb.ROTATE_RIGHT):
            worked = True  # ALFRED forces turns
        else:
            worked = view_moved(before, self._world.image)
        if worked and action.verb in MOTIONS:
            moved = after_motion(self._viewpoint, action.verb)
            tilt_rad = round(moved.tilt_rad / LOOK_RAD) * LOOK_RAD
            self._viewpoint = Viewpoint(snapped(moved.pose), tilt_rad, moved.height_m)
        self._emit()
        return self._outcome(worked)

    def _emit(self) -> None:
        self._stamp_ns = max(self._clock(), self._stamp_ns + 1)
        self._on_frame(
            Observation(self._stamp_ns, self._world.image, self._world.camera, self._viewpoint)
        )

    def _outcome(self, worked: bool) -> Outcome:
        status = Status.DONE if worked else Status.FAILED
        return Outcome(
            Status.EPISODE_OVER if self._world.over else status, self._stamp_ns, self._viewpoint
        )
