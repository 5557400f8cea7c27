"""Serves ExecuteTask, one goal at a time.

The policy blocks on its peers, which a callback may not do. So the action's callback only hands
the goal to the main loop, and the policy's waits keep serving cancel requests and new goals.
"""

from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future
from scout_interfaces.action import ExecuteTask

from scout.core.action import Progress
from scout.core.goal import Instruction
from scout.language.parser import GoalParser
from scout.policy.switch_policy import SwitchPolicy
from scout.ros import endpoints
from scout.ros.clients import LongTermClient, RobotClient, SceneClient, ShortTermClient
from scout.ros.convert import actions
from scout.ros.link import Link, PeerError


class SwitchPolicyNode:
    def __init__(self, link: Link) -> None:
        timeout_s = link.positive_parameter(
            "peer_timeout_s", 30.0, "How long to wait for another node before the task fails."
        )
        scene = SceneClient(link, timeout_s)
        self._policy = SwitchPolicy(
            RobotClient(link, scene, timeout_s),
            scene,
            LongTermClient(link, timeout_s),
            ShortTermClient(link, timeout_s),
            GoalParser.load(),
        )
        self._link = link
        self._busy = False
        self._jobs: list[tuple[Any, Future]] = []
        ActionServer(
            link.node,
            ExecuteTask,
            endpoints.EXECUTE_TASK.name,
            self._hand_over,
            goal_callback=lambda _: GoalResponse.REJECT if self._busy else GoalResponse.ACCEPT,
            handle_accepted_callback=self._accept,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def serve_one(self) -> None:
        self._link.wait(lambda: self._jobs, "a task")
        handle, finished = self._jobs.pop()
        result = self._execute(handle)
        if result.code == result.SUCCEEDED:
            handle.succeed()
        elif result.code == result.CANCELLED:
            handle.canceled()
        else:
            handle.abort()
        self._busy = False
        finished.set_result(result)

    def _accept(self, handle: Any) -> None:
        self._busy = True
        handle.execute()

    async def _hand_over(self, handle: Any) -> ExecuteTask.Result:
        finished = Future(executor=self._link.executor)
        self._jobs.append((handle, finished))
        return await finished

    def _execute(self, handle: Any) -> ExecuteTask.Result:
        def send_feedback(step: Progress) -> None:
            handle.publish_feedback(
                ExecuteTask.Feedback(subgoal=step.subgoal, index=step.index, count=step.count)
            )

        goal = handle.request
        try:
            report = self._policy.execute(
                Instruction(goal.text, tuple(goal.steps)),
                best_guess=goal.best_guess,
                on_progress=send_feedback,
                cancelled=lambda: handle.is_cancel_requested,
            )
        except PeerError as error:
            return ExecuteTask.Result(code=ExecuteTask.Result.PEER_FAILED, message=str(error))
        return actions.report_to_msg(report)


def run(link: Link) -> None:
    node = SwitchPolicyNode(link)
    while True:
        node.serve_one()
