"""Records whole episodes for training: an expert's plan, or the agent's own attempt."""

from collections.abc import Sequence
from contextlib import closing
from itertools import count
from pathlib import Path

from scout.rollout.expert import ExpertRunner
from scout.rollout.runner import LocalRunner
from scout.rollout.tasks import TaskSpec
from scout.training.shards import ShardWriter
from scout.worlds.thor.settings import ThorSettings


def record_experts(
    specs: Sequence[TaskSpec], writer: ShardWriter, thor: ThorSettings | None
) -> None:
    if specs:
        runner = ExpertRunner(thor)
        with closing(runner.session.world):
            for spec in specs:
                for step, view in enumerate(runner.views(spec)):
                    writer.add(view, step)


def record_agent(
    specs: Sequence[TaskSpec],
    writer: ShardWriter,
    thor: ThorSettings | None,
    max_steps: int,
    weights: Path | None,
) -> None:
    """It is told the true goal, so that it goes where only its perception leads it astray."""
    if specs:
        runner = LocalRunner(max_steps, ["language"], weights=weights, thor=thor)
        with closing(runner.session.world) as world:
            for spec in specs:
                steps = count()
                runner.run(spec, on_frame=lambda _: writer.add(world.view(), next(steps)))  # noqa: B023
