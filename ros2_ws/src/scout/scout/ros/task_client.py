"""The graph as a benchmark or a demo sees it: load a task, have it done, read the score."""

import math
from collections.abc import Callable
from functools import partial

from scout_interfaces.action import ExecuteTask
from scout_interfaces.srv import Reset

from scout.core.action import Progress
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.rollout.runner import Rollout
from scout.rollout.tasks import TaskSpec
from scout.ros import endpoints
from scout.ros.calls import STARTUP_S, ActionCall, ServiceCall
from scout.ros.convert import actions, geometry, tasks
from scout.ros.link import Link


class TaskClient:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._reset = ServiceCall(link, endpoints.RESET, STARTUP_S)
        self._load_task = ServiceCall(link, endpoints.LOAD_TASK, STARTUP_S)
        self._get_score = ServiceCall(link, endpoints.GET_SCORE, STARTUP_S)
        self._execute_task = ActionCall(link, endpoints.EXECUTE_TASK, STARTUP_S)

    def wait_for_graph(self) -> None:
        """Start-up gets more time here than the policy gives its peers."""
        node = self._link.node
        for topic in (endpoints.PATH, endpoints.MANIPULABILITY):
            name = node.resolve_topic_name(topic.name)
            self._link.wait(partial(node.count_publishers, name), f"the topic {name}", STARTUP_S)
        for call in (self._reset, self._load_task, self._execute_task):
            call.wait_for_server()

    def load(self, spec: TaskSpec) -> Instruction:
        """Starts an episode. Raises InputError if the task is refused."""
        # The reset comes first, so that the task's first frame starts the new map.
        self._reset(Reset.Request(since=geometry.time_to_msg(self._link.now_ns())))
        return self.load_room(spec)

    def load_room(self, spec: TaskSpec) -> Instruction:
        """Loads the task in the simulator, and leaves the agent's map alone."""
        reply = self._load_task(tasks.spec_to_msg(spec))
        if reply.code != reply.OK:
            raise InputError(reply.message)
        return Instruction(reply.text, tuple(reply.steps))

    def execute(
        self,
        instruction: Instruction,
        *,
        best_guess: bool,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> Rollout:
        goal = ExecuteTask.Goal(
            text=instruction.text, steps=list(instruction.steps), best_guess=best_guess
        )
        handle = self._execute_task.send(
            goal, lambda step: on_progress(Progress(step.subgoal, step.index, step.count))
        )
        report = actions.report_from_msg(self._execute_task.result(handle, math.inf))
        reply = self._get_score()
        return Rollout(tasks.score_from_msg(reply), report, tuple(reply.actions))
