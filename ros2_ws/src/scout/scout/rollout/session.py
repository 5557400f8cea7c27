"""One attempt at a task in the built-in simulator, under ALFRED's limits."""

import zlib

import numpy as np

from scout.alfred.conditions import goal_conditions
from scout.alfred.conventions import MAX_FAILURES, MAX_STEPS
from scout.alfred.metrics import EpisodeScore
from scout.core.action import Action
from scout.core.arrays import Bytes, Mask
from scout.core.geometry import Camera
from scout.rollout.tasks import Task
from scout.worlds.rules import RefusalError, perform
from scout.worlds.simulator import ALFRED_CAMERA, Simulator


class Session:
    """A robot uses `camera`, `image`, `over` and `step`. The rest is truth, for scoring."""

    def __init__(self, max_steps: int = MAX_STEPS, camera: Camera = ALFRED_CAMERA) -> None:
        self.simulator = Simulator(camera)
        self.camera = self.simulator.camera
        self._max_steps = max_steps

    def start(self, task: Task) -> None:
        self.simulator.reset(task.scenario)
        self._task = task
        self.actions: list[str] = []
        self.refusals: list[str] = []
        self.last_mask: Mask | None = None

    @property
    def image(self) -> Bytes:
        return self.simulator.frame.rgb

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
        try:
            perform(self.simulator, action)
        except RefusalError as refusal:
            self.refusals.append(f"{action.verb}: {refusal}")

    def score(self) -> EpisodeScore:
        conditions = goal_conditions(self._task.goal, self.simulator.world_state())
        failures = len(self.refusals)
        return EpisodeScore(
            success=all(conditions),
            conditions_met=sum(conditions),
            conditions=len(conditions),
            steps=len(self.actions) - (failures >= MAX_FAILURES),  # the last failure isn't a step
            failures=failures,
            expert_length=self._task.expert_length,
        )
