"""The robot on a grid: the built-in simulator, or AI2-THOR."""

from collections.abc import Callable
from typing import Any

from scout_interfaces import msg
from scout_interfaces.srv import GetOutcome, LoadTask

from scout.core.action import Outcome
from scout.core.errors import InputError
from scout.robot.grid_robot import GridRobot
from scout.rollout.session import Session
from scout.ros import endpoints
from scout.ros.convert import actions, geometry
from scout.ros.frames import FramePublisher
from scout.ros.jobs import Job, serving
from scout.ros.lifecycle import manage
from scout.ros.link import Link
from scout.ros.parameters import read_settings
from scout.ros.sim_services import SimServices
from scout.ros.world import chosen_thor
from scout.worlds.thor.settings import WorldCrashError

# Each change of state publishes every goal that is kept, and a grid world takes dozens a second.
_KEEP_RESULTS_S = 5


class Bridge:
    def __init__(self, link: Link, session: Session) -> None:
        frames, self._episode = FramePublisher(link), 0
        self._robot = GridRobot(session, lambda it: frames.publish(it, self._episode), link.now_ns)
        self._sim = SimServices(link, session)
        link.vitals.fault = lambda: self._sim.crash
        link.serve(endpoints.GET_OUTCOME, self._get_outcome)
        link.serve(endpoints.LOAD_TASK, self._load_task)

    def attempt(self, job: Job) -> None:
        goal = job.goal
        if job.action is endpoints.NAVIGATE:
            job.feedback(activity="moving")
            job.finish(self._outcome_of(lambda: self._navigate(goal)))
        else:
            job.feedback(activity=goal.verb)
            job.finish(self._outcome_of(lambda: self._interact(goal)))

    def _navigate(self, goal: Any) -> Outcome:
        return self._robot.navigate(geometry.pose_from_msg(goal.pose), goal.tilt_rad)

    def _interact(self, goal: Any) -> Outcome:
        return self._robot.interact(actions.interaction_from_msg(goal))

    def _get_outcome(self, _: GetOutcome.Request) -> GetOutcome.Response:
        return GetOutcome.Response(outcome=self._outcome_of(self._robot.latest))

    def _outcome_of(self, attempt: Callable[[], Outcome]) -> msg.Outcome:
        if not self._sim.loaded:
            return actions.refusal("NOT_READY", self._sim.crash or "the simulator has no room yet")
        try:
            return actions.outcome_to_msg(attempt())
        except InputError as error:
            return actions.error_to_msg(error)
        except WorldCrashError as crash:
            self._sim.note_crash(crash)
            return actions.refusal("NOT_READY", str(crash))

    def _load_task(self, request: LoadTask.Request) -> LoadTask.Response:
        reply = self._sim.load(request)
        if reply.code == reply.OK:
            self._episode += 1
            self._robot.reset()
        return reply


def run(link: Link) -> None:
    settings = read_settings(link, "bridge")

    def load() -> Session:
        return Session(settings.max_steps, thor=chosen_thor(settings), diagnose=True)

    manage(link, settings, load, _serve, unload=lambda session: session.world.close())


def _serve(link: Link, session: Session) -> None:
    bridge = Bridge(link, session)
    with serving(link, (endpoints.NAVIGATE, endpoints.INTERACT), _KEEP_RESULTS_S) as jobs:
        while True:
            job = jobs.next()
            with link.vitals.timing(job.action.name):
                bridge.attempt(job)
