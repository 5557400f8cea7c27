"""The four parts that the policy talks to: the objects themselves, or clients of their nodes.

Each query names the stamp of the robot's latest frame, and is answered from that frame.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from scout.core.action import Action, Outcome
from scout.core.arrays import Array
from scout.core.geometry import Point, Pose2D
from scout.core.scene import Detection, Frontier, SceneState


@dataclass(frozen=True)
class PlanRequest:
    """Asks for a path that ends facing `target`, or with no target, at a frontier."""

    stamp_ns: int
    start: Pose2D
    target: Point | None = None
    near_m: float = 0.0  # the band of distances from the target at which to stop
    far_m: float = 0.0
    visited: tuple[Pose2D, ...] = ()  # the robot has stood in these poses
    blocked: tuple[Pose2D, ...] = ()  # and failed to enter these
    avoided: tuple[Pose2D, ...] = ()  # poses not to stop in
    shortest: bool = False  # breadth-first, with no regard for the risk of a bump


class Robot(Protocol):
    def latest(self) -> Outcome:
        """The stamp and viewpoint of the latest frame."""

    def navigate(self, pose: Pose2D, tilt_rad: float) -> Outcome:
        """Takes one step, turn or look towards a pose in the map frame and a camera tilt."""

    def interact(self, action: Action) -> Outcome: ...


class SceneModel(Protocol):
    def state(self, stamp_ns: int) -> SceneState: ...

    def query_mask(self, stamp_ns: int, categories: Sequence[str]) -> tuple[Detection, ...]:
        """The instances of any of these categories in the frame, best first.

        With `Held` among others, it is the held object, scored as one of those.
        """


class LongTermPlanner(Protocol):
    def plan(self, request: PlanRequest) -> tuple[Pose2D, ...]:
        """Waypoints one step or turn apart, from the start itself. Empty if there is no way."""

    def frontiers(self, request: PlanRequest) -> tuple[Frontier, ...]:
        """The best few views of different places, for what the `avoided` poses didn't show."""


class ShortTermPlanner(Protocol):
    def manipulability(self, stamp_ns: int) -> Array:
        """(categories,) float32: the probability that one can be acted on from here."""
