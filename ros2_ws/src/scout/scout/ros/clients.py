"""The policy's four protocols, as clients of the other nodes."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from scout_interfaces.action import Navigate
from scout_interfaces.srv import QueryMask

from scout.core.action import Action, Outcome
from scout.core.arrays import Array
from scout.core.geometry import Pose2D
from scout.core.protocols import PlanRequest
from scout.core.scene import Detection, Frontier, SceneState
from scout.ros import endpoints
from scout.ros.calls import ActionCall, ServiceCall
from scout.ros.convert import actions, geometry, scene
from scout.ros.join import Latest
from scout.ros.link import Link, PeerError

_RETRY_S = 0.002


class SceneClient:
    def __init__(self, link: Link, timeout_s: float) -> None:
        topics = (endpoints.SEMANTIC_MAP, endpoints.OBJECTS, endpoints.FEATURES)
        self._latest = Latest(link, topics, timeout_s)
        self._query_mask = ServiceCall(link, endpoints.QUERY_MASK, timeout_s, query=True)

    def wait_for(self, stamp_ns: int) -> None:
        self._latest.at(stamp_ns)

    def state(self, stamp_ns: int) -> SceneState:
        grid, objects, features = self._latest.at(stamp_ns)
        return SceneState(
            stamp_ns,
            scene.grid_from_msg(grid),
            scene.objects_from_msg(objects),
            scene.features_from_msg(features),
        )

    def query_mask(self, stamp_ns: int, categories: Sequence[str]) -> tuple[Detection, ...]:
        self.wait_for(stamp_ns)
        stamp = geometry.time_to_msg(stamp_ns)
        reply = self._query_mask(QueryMask.Request(stamp=stamp, categories=list(categories)))
        if reply.code != reply.OK:
            raise PeerError(f"{endpoints.QUERY_MASK.name} refused with code {reply.code}")
        return tuple(map(scene.detection_from_msg, reply.detections))


class RobotClient:
    """Keeps lockstep: an attempt returns only once its frame is in the map."""

    def __init__(
        self,
        link: Link,
        scene_client: SceneClient,
        timeout_s: float,
        interrupted: Callable[[], object] = lambda: False,
    ) -> None:
        self._scene = scene_client
        self._get_outcome = ServiceCall(link, endpoints.GET_OUTCOME, timeout_s, query=True)
        self._navigate = ActionCall(link, endpoints.NAVIGATE, timeout_s, interrupted)
        self._interact = ActionCall(link, endpoints.INTERACT, timeout_s, interrupted)
        self._stamp_ns = 0

    def latest(self) -> Outcome:
        return self._once_mapped(self._get_outcome())

    def navigate(self, pose: Pose2D, tilt_rad: float) -> Outcome:
        goal = Navigate.Goal(pose=geometry.pose_to_msg(pose), tilt_rad=float(tilt_rad))
        return self._once_mapped(self._navigate(goal))

    def interact(self, action: Action) -> Outcome:
        return self._once_mapped(self._interact(actions.interaction_to_msg(action, self._stamp_ns)))

    def _once_mapped(self, reply: Any) -> Outcome:
        outcome = actions.outcome_from_msg(reply.outcome)
        self._stamp_ns = outcome.stamp_ns
        self._scene.wait_for(outcome.stamp_ns)
        return outcome


class LongTermClient:
    def __init__(self, link: Link, timeout_s: float) -> None:
        self._link = link
        self._timeout_s = timeout_s
        self._plan_path = ServiceCall(link, endpoints.PLAN_PATH, timeout_s, query=True)

    def plan(self, request: PlanRequest) -> tuple[Pose2D, ...]:
        return geometry.path_from_msg(self._ask(scene.plan_request_to_msg(request)).path)

    def frontiers(self, request: PlanRequest) -> tuple[Frontier, ...]:
        message = scene.plan_request_to_msg(request)
        message.list_frontiers = True
        return tuple(map(scene.frontier_from_msg, self._ask(message).frontiers))

    def _ask(self, message: Any) -> Any:
        deadline = time.monotonic() + self._timeout_s
        # The request can overtake the map that it names.
        while (reply := self._plan_path(message)).code == reply.WRONG_FRAME:
            if time.monotonic() > deadline:
                raise PeerError(f"waited {self._timeout_s:g} s for the planner to get the map")
            self._link.spin_once(_RETRY_S)
        return reply


class ShortTermClient:
    def __init__(self, link: Link, timeout_s: float) -> None:
        self._latest = Latest(link, [endpoints.MANIPULABILITY], timeout_s)

    def manipulability(self, stamp_ns: int) -> Array:
        return scene.manipulability_from_msg(*self._latest.at(stamp_ns))
