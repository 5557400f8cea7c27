"""Replays an expert's plan with the masks that Unity recorded: a check on the simulator."""

from scout.core.action import Result, TaskReport
from scout.core.grid import MOTIONS, after_motion, cell_of
from scout.rollout.runner import Rollout
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec, load_episode, load_task


class ExpertRunner:
    def __init__(self) -> None:
        self._session = Session()

    def run(self, spec: TaskSpec, goal_only: bool = False) -> Rollout:
        session, plan = self._session, load_episode(spec).expert_actions()
        session.start(load_task(spec))
        # Unity let most experts step outside ALFRED's list of reachable points.
        viewpoint = session.simulator.viewpoint
        for verb in (action.verb for action in plan if action.verb in MOTIONS):
            viewpoint = after_motion(viewpoint, verb)
            session.simulator.free_cells |= {cell_of(viewpoint.pose)}
        for action in plan:
            session.step(action)
        report = TaskReport(Result.SUCCEEDED, "no action was refused")
        if session.refusals:
            report = TaskReport(Result.INTERACTION_FAILED, session.refusals[0])
        return Rollout(session.score(), report, tuple(session.actions))
