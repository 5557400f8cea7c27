"""Runs whole tasks in one process."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from scout.alfred.conventions import MAX_STEPS
from scout.core.action import Observation, Progress, TaskReport
from scout.core.arrays import Array
from scout.core.goal import Goal, Instruction
from scout.language.parser import GoalParser
from scout.planning.short_term import ManipulabilityModel
from scout.policy.body import Parts
from scout.policy.switch_policy import Mind, SwitchPolicy
from scout.policy.tactics import DEFAULT_TACTICS, Tactics
from scout.robot.grid_robot import GridRobot
from scout.rollout.agent import LocalPlanners
from scout.rollout.oracle import TrueLanguage, TrueMasks, TruePerception, true_manipulability
from scout.rollout.session import Rollout, Session
from scout.rollout.tasks import Task, TaskSpec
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
        tactics: Tactics = DEFAULT_TACTICS,
    ) -> None:
        self.session = Session(max_steps, thor=thor, diagnose=True)
        self.parser, self.mind, self._oracles = GoalParser.load(), Mind(tactics), oracles
        self._predict: Callable[[Array], Array]
        if "perception" in oracles:
            self.scene = NeuralSceneModel(TruePerception(self.session.world))
            self._predict = true_manipulability
        else:
            self.scene = NeuralSceneModel.load(threads, weights, compute)
            if "masks" in oracles:
                self.scene.perception = TrueMasks(self.scene.perception, self.session.world)
            self._predict = ManipulabilityModel.load(weights, compute).predict

    def run(
        self,
        spec: TaskSpec,
        goal_only: bool = False,
        on_progress: Callable[[Progress], None] = lambda _: None,
        on_frame: Callable[[Observation], None] = lambda _: None,
    ) -> Rollout:
        """ALFRED's episodes are run on the best guess at the goal, however unclear the text."""
        task, parts = self.begin(spec, on_frame)
        report = self.execute(task.instruction, task.goal, spec, goal_only, parts, on_progress)
        return self.session.rollout(report)

    def begin(
        self, spec: TaskSpec, on_frame: Callable[[Observation], None] = lambda _: None
    ) -> tuple[Task, Parts]:
        """Loads the task, and puts a robot with an empty map in it."""
        task = self.session.load(spec)
        self.scene.reset()
        return task, self.embodied(self.scene, on_frame)

    def embodied(
        self, scene: NeuralSceneModel, on_frame: Callable[[Observation], None] = lambda _: None
    ) -> Parts:
        """A robot whose map frame is where it now stands."""

        def perceive(observation: Observation) -> None:
            scene.update(observation)
            on_frame(observation)

        robot, planners = GridRobot(self.session, perceive), LocalPlanners(scene, self._predict)
        robot.reset()
        return Parts(robot, scene, planners, planners)

    def execute(
        self,
        instruction: Instruction,
        goal: Goal | None,
        spec: TaskSpec,
        goal_only: bool,
        parts: Parts,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> TaskReport:
        parser = TrueLanguage(goal, self.parser) if "language" in self._oracles else self.parser
        return SwitchPolicy(*parts, parser, self.mind).execute(
            replace(instruction, steps=()) if goal_only else instruction,
            best_guess=bool(spec.split),
            on_progress=on_progress,
        )
