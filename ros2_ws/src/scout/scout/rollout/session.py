"""One attempt at a task, in either world, under ALFRED's limits."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from scout.alfred.conditions import goal_conditions
from scout.alfred.conventions import MAX_FAILURES, MAX_STEPS
from scout.alfred.metrics import EpisodeScore
from scout.core.action import Action, Result, TaskReport
from scout.core.arrays import Bytes, Mask
from scout.core.errors import InputError
from scout.core.geometry import Camera
from scout.core.grid import MOTIONS, START_TILT_RAD
from scout.rollout.tasks import Task, TaskSpec, load_task
from scout.worlds.rules import RefusalError
from scout.worlds.simulator import ALFRED_CAMERA, Simulator
from scout.worlds.thor.settings import ThorSettings
from scout.worlds.thor.world import ThorWorld
from scout.worlds.world import ApiCall, BuiltInWorld, Instance, World


@dataclass(frozen=True)
class Trace:
    """What the world knows of an attempt, beyond its score."""

    actions: tuple[str, ...] = ()  # each verb, with a checksum of its mask
    targets: tuple[str, ...] = ()  # the id that each interaction's mask selected, or ""
    refusals: tuple[str, ...] = ()
    not_found: tuple[str, ...] = ()  # the goal's categories that were never in view and in reach
    calls: tuple[ApiCall, ...] = ()  # as the leaderboard records them; only AI2-THOR has any


@dataclass(frozen=True)
class Rollout:
    score: EpisodeScore
    report: TaskReport
    trace: Trace

    @property
    def actions(self) -> tuple[str, ...]:
        return self.trace.actions

    @property
    def done(self) -> bool:
        """By the agent's word, and by the scorer's for a task that it has conditions for."""
        scored = self.score.success or not self.score.conditions
        return scored and self.report.result is Result.SUCCEEDED


class Session:
    """A robot uses `camera`, `image`, `over` and `step`. The rest is truth, for scoring.

    With `thor` the world is AI2-THOR. With `diagnose`, each frame is searched for the goal's
    objects, so that the trace can say which were never found.
    """

    def __init__(
        self,
        max_steps: int = MAX_STEPS,
        camera: Camera = ALFRED_CAMERA,
        *,
        thor: ThorSettings | None = None,
        diagnose: bool = False,
    ) -> None:
        self.world: World = ThorWorld(thor) if thor else BuiltInWorld(camera)
        self.camera = self.world.camera
        self._max_steps, self._diagnose = max_steps, diagnose

    @property
    def simulator(self) -> Simulator:
        if not isinstance(self.world, BuiltInWorld):
            raise InputError("this needs the built-in simulator")
        return self.world.simulator

    def load(self, spec: TaskSpec) -> Task:
        """Starts the task that `spec` names."""
        task = load_task(spec, for_thor=isinstance(self.world, ThorWorld))
        self.start(task)
        return task

    def start(self, task: Task) -> None:
        self.world.reset(task.scenario)
        self._task, goal = task, task.goal
        self.actions: list[str] = []
        self.targets: list[str] = []
        self.refusals: list[str] = []
        self.last_mask: Mask | None = None
        self._calls: list[ApiCall] = []
        self._not_found: list[str] = []
        if goal and self._diagnose:
            needs = goal.object_target, goal.mrecep_target, goal.parent_target, goal.toggle_target
            self._not_found = [name for name in needs if name]
        self._note_what_is_found()

    def restart(self, level: bool = False) -> None:
        """Gives the limits afresh. With `level`, the camera tilts as at an episode's start."""
        self.actions, self.targets, self.refusals = [], [], []
        if level:
            self.simulator.teleport(replace(self.simulator.viewpoint, tilt_rad=START_TILT_RAD))

    def lift_the_list(self) -> None:
        """Until the next start, the body goes wherever it fits, as in Unity. Not for agents."""
        if isinstance(self.world, BuiltInWorld):
            self.simulator.keeps_to_list = False

    @property
    def image(self) -> Bytes:
        return self.world.image

    @property
    def over(self) -> bool:
        return len(self.refusals) >= MAX_FAILURES or len(self.actions) >= self._max_steps

    def step(self, action: Action) -> None:
        """Attempts an action, and says nothing of how it went."""
        if self.over:
            return
        digest = "" if action.mask is None else f" {zlib.crc32(np.packbits(action.mask).data):08x}"
        self.actions.append(f"{action.verb}{digest}")
        self.last_mask = action.mask
        target, calls = None, list[ApiCall]()
        try:
            target = None if action.verb in MOTIONS else self._select(action.mask)
            self.world.perform(action.verb, target, calls)
        except RefusalError as refusal:
            named = f"{target.category}: " if target else ""
            self.refusals.append(f"{action.verb}: {named}{refusal}")
        if len(self.refusals) < MAX_FAILURES:
            self._calls += calls
        self._note_what_is_found()

    def score(self) -> EpisodeScore:
        """A task with no known goal has no conditions, and no success."""
        goal, failures = self._task.goal, len(self.refusals)
        conditions = goal_conditions(goal, self.world.state()) if goal else []
        return EpisodeScore(
            success=bool(goal) and all(conditions),
            conditions_met=sum(conditions),
            conditions=len(conditions),
            steps=len(self.actions) - (failures >= MAX_FAILURES),  # the last failure isn't a step
            failures=failures,
            expert_length=self._task.expert_length,
        )

    def trace(self) -> Trace:
        lines = self.actions, self.targets, self.refusals, self._not_found
        actions, targets, refusals, not_found = map(tuple, lines)
        return Trace(actions, targets, refusals, not_found, tuple(self._calls))

    def rollout(self, report: TaskReport) -> Rollout:
        return Rollout(self.score(), report, self.trace())

    def _select(self, mask: Mask | None) -> Instance:
        self.targets.append("")
        if mask is None or mask.shape != (self.camera.height, self.camera.width):
            raise RefusalError("no mask of the image's size")
        target = self.world.selected_by(mask)
        if target is None:
            raise RefusalError("the mask selects nothing")
        self.targets[-1] = target.id
        return target

    def _note_what_is_found(self) -> None:
        if not self._not_found:
            return
        view = self.world.view()
        shown = [(n, view.instances[n].id) for n in np.flatnonzero(view.areas()).tolist()]
        self._not_found = [
            name
            for name in self._not_found
            if not any(name in id_ and view.in_reach(index) for index, id_ in shown)
        ]
