"""The agent in one process: the policy talks to the objects themselves, not to their nodes."""

from collections.abc import Callable

from scout.core.arrays import Array
from scout.core.geometry import Pose2D
from scout.core.protocols import PlanRequest, SceneModel
from scout.core.scene import Frontier
from scout.planning.long_term import find_frontiers, plan_path


class LocalPlanners:
    """Both planners, reading the scene model's state directly."""

    def __init__(self, scene: SceneModel, predict: Callable[[Array], Array]) -> None:
        self._scene, self._predict = scene, predict

    def plan(self, request: PlanRequest) -> tuple[Pose2D, ...]:
        return plan_path(self._scene.state(request.stamp_ns).grid, request)

    def frontiers(self, request: PlanRequest) -> tuple[Frontier, ...]:
        return find_frontiers(self._scene.state(request.stamp_ns).grid, request)

    def manipulability(self, stamp_ns: int) -> Array:
        return self._predict(self._scene.state(stamp_ns).features)
