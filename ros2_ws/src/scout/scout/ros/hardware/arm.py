"""Hands an interaction to the robot's own arm driver."""

import time
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from scout_interfaces.action import Interact

from scout.core.action import Status
from scout.robot.hazards import HaltError, Hazard
from scout.robot.moves import Move
from scout.robot.pilot import ArmRequest
from scout.robot.settings import RobotSettings
from scout.ros import endpoints
from scout.ros.calls import cancel_once_accepted
from scout.ros.convert import actions
from scout.ros.link import Link

_ANSWER_S = 10.0  # to be found, and to take the goal


class ArmClient:
    def __init__(self, link: Link, robot: RobotSettings) -> None:
        self._robot, self.name = robot, robot.arm.action or endpoints.PERSON_INTERACT.name
        self._client = ActionClient(link.node, Interact, self.name)
        self.is_ready: Callable[[], bool] = self._client.server_is_ready
        self._working: set[Any] = set()  # goals that the driver hasn't finished

    def until_idle(self) -> Move[None]:
        """A cancelled arm takes time to stop, and the base must not drag it."""
        try:
            yield from self._until(lambda: not self._working, _ANSWER_S, "hasn't ended its goal")
        except HaltError:
            self._working.clear()  # a driver that was restarted never will
            raise

    def perform(self, request: ArmRequest) -> Move[Status]:
        """Closing the move cancels the driver's goal."""
        goal = actions.interaction_to_msg(request.action, request.stamp_ns)
        goal.mask.header.frame_id = request.optical_frame
        goal.point_frame = self._robot.pose.base_frame
        yield from self._until(self.is_ready, _ANSWER_S, "has no server")
        sent = self._client.send_goal_async(goal)
        self._working.add(sent)
        sent.add_done_callback(self._watch)
        try:
            yield from self._until(sent.done, _ANSWER_S, "didn't take the goal")
            if not sent.result().accepted:
                raise HaltError(Hazard.ARM_FAILED, f"{self.name} rejected the goal")
            result, limit_s = sent.result().get_result_async(), self._robot.arm.timeout_s
            yield from self._until(
                lambda: result.done() or not self.is_ready(),
                limit_s,
                f"didn't finish in {limit_s:g} s",
            )
        except BaseException:
            cancel_once_accepted(sent)
            raise
        if not result.done():
            raise HaltError(Hazard.ARM_FAILED, f"the server of {self.name} has gone")
        reply = result.result()
        outcome = reply.result.outcome
        if outcome.status == outcome.DONE:  # which a driver that aborts may leave as it is
            return Status.DONE if reply.status == GoalStatus.STATUS_SUCCEEDED else Status.FAILED
        if outcome.status not in (outcome.FAILED, outcome.EPISODE_OVER):
            raise HaltError(Hazard.ARM_FAILED, f"{self.name}: {outcome.message}")
        return Status.FAILED if outcome.status == outcome.FAILED else Status.EPISODE_OVER

    def _watch(self, sent: Any) -> None:
        if sent.result().accepted:
            sent.result().get_result_async().add_done_callback(
                lambda _: self._working.discard(sent)
            )
        else:
            self._working.discard(sent)

    def _until(self, done: Callable[[], bool], limit_s: float, otherwise: str) -> Move[None]:
        deadline = time.monotonic() + limit_s
        while not done():
            if time.monotonic() > deadline:
                raise HaltError(Hazard.ARM_FAILED, f"{self.name} {otherwise}")
            yield None
