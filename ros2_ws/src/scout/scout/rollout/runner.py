"""Runs whole tasks in one process."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from scout.alfred.conventions import MAX_STEPS
from scout.core.action import Observation, Progress
from scout.language.parser import GoalParser
from scout.planning.short_term import ManipulabilityModel
from scout.policy.switch_policy import SwitchPolicy
from scout.robot.grid_robot import GridRobot
from scout.rollout.agent import LocalPlanners
from scout.rollout.oracle import TrueLanguage, TrueMasks, TruePerception, true_manipulability
from scout.rollout.session import Rollout, Session
from scout.rollout.tasks import TaskSpec
from scout.runtime.compute import AUTOMATIC, Compute
from scout.scene.model import NeuralSceneModel
from scout.worlds.thor.settings import ThorSettings


class LocalRunner:
    def __init__(
        self,
        max_steps: int = MAX_STEPS,
        oracles: Collection[str] = (),
        threads: int = 1,
        weights: Path | None = None,
        thor: ThorSettings | None = None,
        compute: Compute = AUTOMATIC,
    ) -> None:
        self.session = Session(max_steps, thor=thor, diagnose=True)
        self._parser = None if "language" in oracles else GoalParser.load()
        if "perception" in oracles:
            self.scene = NeuralSceneModel(TruePerception(self.session.world))
            self._planners = LocalPlanners(self.scene, true_manipulability)
        else:
            self.scene = NeuralSceneModel.load(threads, weights, compute)
            if "masks" in oracles:
                self.scene.perception = TrueMasks(self.scene.perception, self.session.world)
            planner = ManipulabilityModel.load(weights, compute)
            self._planners = LocalPlanners(self.scene, planner.predict)

    def run(
        self,
        spec: TaskSpec,
        goal_only: bool = False,
        on_progress: Callable[[Progress], None] = lambda _: None,
        on_frame: Callable[[Observation], None] = lambda _: None,
    ) -> Rollout:
        """ALFRED's episodes are run on the best guess at the goal, however unclear the text."""
        task = self.session.load(spec)
        self.scene.reset()

        def perceive(observation: Observation) -> None:
            self.scene.update(observation)
            on_frame(observation)

        robot = GridRobot(self.session, perceive)
        robot.reset()
        parser = self._parser or TrueLanguage(task.goal)
        policy = SwitchPolicy(robot, self.scene, self._planners, self._planners, parser)
        instruction = replace(task.instruction, steps=()) if goal_only else task.instruction
        report = policy.execute(instruction, best_guess=bool(spec.split), on_progress=on_progress)
        return self.session.rollout(report)
