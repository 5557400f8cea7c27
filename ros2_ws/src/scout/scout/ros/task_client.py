"""The graph as a benchmark or a demo sees it: load a task, have it done, read the score."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from scout_interfaces.action import ExecuteTask
from scout_interfaces.srv import GetScore, Reset

from scout.core.action import Progress
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.rollout.session import Rollout
from scout.rollout.tasks import TaskSpec
from scout.ros import endpoints
from scout.ros.calls import STARTUP_S, ActionCall, ServiceCall
from scout.ros.convert import actions, geometry, tasks
from scout.ros.link import Link, PeerError
from scout.worlds.thor.settings import ThorSettings, WorldCrashError


class TaskClient:
    """With `thor`, the bridge runs AI2-THOR, which may be slow to start or to be given up on."""

    def __init__(self, link: Link, thor: ThorSettings | None = None) -> None:
        self._link, self._may_crash = link, bool(thor)
        world_s = STARTUP_S + (thor.timeout_s if thor else 0)
        self._reset = ServiceCall(link, endpoints.RESET, STARTUP_S)
        self._load_task = ServiceCall(link, endpoints.LOAD_TASK, world_s)
        self._get_score = ServiceCall(link, endpoints.GET_SCORE, world_s)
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
        if reply.code == reply.CRASHED:
            raise WorldCrashError(reply.message)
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
        result = self._execute_task.result(handle, math.inf)
        try:
            report = actions.report_from_msg(result)
        except PeerError:
            if self._may_crash:
                with suppress(PeerError):
                    self._score()  # a crash of the simulator is the better explanation
            raise
        reply = self._score()
        return Rollout(tasks.score_from_msg(reply), report, tasks.trace_from_msg(reply))

    def _score(self) -> GetScore.Response:
        reply = self._get_score()
        if reply.code == reply.CRASHED:
            raise WorldCrashError(reply.message)
        return reply
