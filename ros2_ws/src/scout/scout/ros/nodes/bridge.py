"""The robot: here a simulator, whose truth leaves only through `sim/` services."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from rclpy.action import ActionServer
from scout_interfaces import msg
from scout_interfaces.srv import GetOutcome, GetScore, LoadTask

from scout.alfred.conventions import MAX_STEPS
from scout.core.action import Outcome
from scout.core.errors import InputError, SetupError
from scout.robot.grid_robot import GridRobot
from scout.rollout.session import Session
from scout.ros import endpoints
from scout.ros.convert import actions, geometry, tasks
from scout.ros.frames import FramePublisher
from scout.ros.link import Link
from scout.ros.world import chosen_thor
from scout.worlds.thor.settings import WorldCrashError

# Each change of state publishes every goal that is kept, and a grid world takes dozens a second.
_KEEP_RESULTS_S = 5


class Bridge:
    def __init__(self, link: Link, session: Session) -> None:
        self._session = session
        self._robot = GridRobot(self._session, FramePublisher(link).publish, clock=link.now_ns)
        self._loaded, self._crash = False, ""
        for action, attempt in (
            (endpoints.NAVIGATE, self._navigate),
            (endpoints.INTERACT, self._interact),
        ):
            execute = partial(self._execute, action.type, attempt)
            ActionServer(
                link.node, action.type, action.name, execute, result_timeout=_KEEP_RESULTS_S
            )
        link.serve(endpoints.GET_OUTCOME, self._get_outcome)
        link.serve(endpoints.GET_SCORE, self._get_score)
        link.serve(endpoints.LOAD_TASK, self._load_task)

    def _navigate(self, goal: Any) -> Outcome:
        return self._robot.navigate(geometry.pose_from_msg(goal.pose), goal.tilt_rad)

    def _interact(self, goal: Any) -> Outcome:
        return self._robot.interact(actions.interaction_from_msg(goal))

    def _execute(self, action_type: Any, attempt: Callable[[Any], Outcome], handle: Any) -> Any:
        outcome = self._outcome_of(lambda: attempt(handle.request))
        if outcome.status == outcome.DONE:
            handle.succeed()
        else:
            handle.abort()
        return action_type.Result(outcome=outcome)

    def _get_outcome(self, _: GetOutcome.Request) -> GetOutcome.Response:
        return GetOutcome.Response(outcome=self._outcome_of(self._robot.latest))

    def _outcome_of(self, attempt: Callable[[], Outcome]) -> msg.Outcome:
        if not self._loaded:
            why = self._crash or "the simulator has no room yet"
            return msg.Outcome(status=msg.Outcome.NOT_READY, message=why)
        try:
            return actions.outcome_to_msg(attempt())
        except InputError as error:
            return msg.Outcome(status=msg.Outcome.INVALID_GOAL, message=str(error))
        except WorldCrashError as crash:
            self._loaded, self._crash = False, str(crash)
            return msg.Outcome(status=msg.Outcome.NOT_READY, message=self._crash)

    def _load_task(self, request: LoadTask.Request) -> LoadTask.Response:
        try:
            task = self._session.load(tasks.spec_from_msg(request))
        except WorldCrashError as crash:
            self._loaded, self._crash = False, str(crash)
            return LoadTask.Response(code=LoadTask.Response.CRASHED, message=self._crash)
        except (InputError, SetupError) as error:
            return LoadTask.Response(code=LoadTask.Response.REFUSED, message=str(error))
        self._robot.reset()
        self._loaded, self._crash = True, ""
        return LoadTask.Response(text=task.instruction.text, steps=list(task.instruction.steps))

    def _get_score(self, _: GetScore.Request) -> GetScore.Response:
        if self._crash:
            return GetScore.Response(code=GetScore.Response.CRASHED, message=self._crash)
        if not self._loaded:
            return GetScore.Response(code=GetScore.Response.NO_TASK)
        return tasks.score_to_msg(self._session.score(), self._session.trace())


def run(link: Link) -> None:
    max_steps = link.positive_parameter("max_steps", MAX_STEPS, "Attempts before an episode ends.")
    session = Session(max_steps, thor=chosen_thor(link), diagnose=True)
    with closing(session.world):
        Bridge(link, session)
        link.spin()
