"""The graph as a benchmark or a demo sees it: load a task, have it done, read the score."""

import math
from collections.abc import Callable
from contextlib import suppress

from scout_interfaces.action import ExecuteTask
from scout_interfaces.srv import GetScore

from scout.core.action import Progress
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.rollout.session import Rollout
from scout.rollout.tasks import TaskSpec
from scout.ros import endpoints, table
from scout.ros.calls import STARTUP_S, ActionCall, ServiceCall
from scout.ros.convert import actions, geometry, tasks
from scout.ros.link import Link, PeerError
from scout.ros.peers import wait_for_nodes
from scout.worlds.thor.settings import ThorSettings, WorldCrashError


class TaskClient:
    """With `thor`, the bridge runs AI2-THOR, which may be slow to start or to be given up on."""

    def __init__(self, link: Link, thor: ThorSettings | None = None) -> None:
        self._link, self._may_crash = link, bool(thor)
        world_s = STARTUP_S + (thor.timeout_s if thor else 0)
        self._load_task = ServiceCall(link, endpoints.LOAD_TASK, world_s)
        self._get_score = ServiceCall(link, endpoints.GET_SCORE, world_s, query=True)
        self._get_outcome = ServiceCall(link, endpoints.GET_OUTCOME, world_s, query=True)
        self._execute_task = ActionCall(link, endpoints.EXECUTE_TASK, STARTUP_S)

    def wait_for_graph(self) -> None:
        """Start-up gets more time here than the policy gives its peers."""
        wait_for_nodes(self._link, table.AGENT)
        for call in (self._load_task, self._execute_task):
            call.wait_for_server()

    def load(self, spec: TaskSpec) -> Instruction:
        """Starts an episode, and with it a new map. Raises InputError if the task is refused."""
        self._get_score()  # a load can't be sent twice, so be sure that a restarted server hears
        reply = self._load_task(tasks.spec_to_msg(spec))
        if reply.code == reply.CRASHED:
            raise WorldCrashError(reply.message)
        if reply.code != reply.OK:
            raise InputError(reply.message)
        return Instruction(reply.text, tuple(reply.steps))

    def latest_stamp_ns(self) -> int:
        return geometry.time_from_msg(self._get_outcome().outcome.stamp)

    def execute(
        self,
        instruction: Instruction,
        *,
        best_guess: bool,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> Rollout:
        result = execute_task(self._execute_task, instruction, best_guess, on_progress)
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


def execute_task(
    call: ActionCall,
    instruction: Instruction,
    best_guess: bool,
    on_progress: Callable[[Progress], None],
) -> ExecuteTask.Result:
    steps = list(instruction.steps)
    goal = ExecuteTask.Goal(text=instruction.text, steps=steps, best_guess=best_guess)
    handle = call.send(goal, lambda it: on_progress(Progress(it.subgoal, it.index, it.count)))
    return call.result(handle, math.inf)
