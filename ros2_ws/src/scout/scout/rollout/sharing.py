"""Runs a trajectory once for all its annotations that the policy acts alike on."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from scout.rollout.runner import LocalRunner
from scout.rollout.session import Rollout
from scout.rollout.tape import DivergedError, Tape
from scout.rollout.tasks import TaskSpec, load_episode


class SharedAttempts:
    def __init__(self, runner: LocalRunner) -> None:
        self._runner, self._trajectory = runner, Path()
        self._attempts: list[tuple[Tape, Rollout]] = []

    def run(self, spec: TaskSpec, goal_only: bool) -> Rollout:
        """The same as the runner's own."""
        runner, episode = self._runner, load_episode(spec)
        if episode.path != self._trajectory:
            self._trajectory, self._attempts = episode.path, []
        execute = partial(runner.execute, episode.instruction, episode.goal, spec, goal_only)
        for tape, rollout in self._attempts:
            with suppress(DivergedError):
                return replace(rollout, report=tape.replay(execute))
        parts = (tape := Tape()).recording(runner.begin(spec)[1])
        self._attempts.append((tape, runner.session.rollout(execute(parts))))
        return self._attempts[-1][1]
