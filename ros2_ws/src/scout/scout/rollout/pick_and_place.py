"""A fixed list of plain pick-and-place tasks, for comparing robots on the same work."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

from scout.alfred.episodes import load_split
from scout.core.errors import InputError
from scout.core.goal import TaskType
from scout.rollout.tasks import TaskSpec, alfred_folder, check_world
from scout.worlds.generated.tasks import generate_task


def pick_and_place_tasks(
    number: int, split: str = "", alfred: Path | None = None, rooms: Path | None = None
) -> Iterator[TaskSpec]:
    """In generated rooms, or with a split, a seeded sample of its trajectories."""
    if not split:
        return islice(_generated(), number)
    check_world(split, for_thor=False)
    trajectories = {
        it.path: index
        for index, it in enumerate(load_split(alfred_folder(alfred), split))
        if it.goal.task_type is TaskType.PICK_AND_PLACE and not it.goal.object_sliced
    }
    if len(trajectories) < number:
        raise InputError(f"{split} has only {len(trajectories)} plain pick-and-place tasks")
    chosen = Random(0).sample(list(trajectories.values()), len(trajectories))[:number]
    return (TaskSpec(it, alfred=alfred, rooms=rooms, split=split, episode=it) for it in chosen)


def _generated() -> Iterator[TaskSpec]:
    for seed in count():
        task = generate_task(seed, TaskType.PICK_AND_PLACE)
        if not task.goal.object_sliced:
            yield TaskSpec(seed, task.instruction.text)
