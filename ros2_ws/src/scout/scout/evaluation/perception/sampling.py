"""Chooses the trajectories to measure perception on."""

from pathlib import Path

import numpy as np

from scout.alfred.episodes import load_split
from scout.core.errors import InputError
from scout.rollout.tasks import TaskSpec, check_world


def spread_over_rooms(alfred: Path, rooms: Path, split: str, count: int | None) -> list[TaskSpec]:
    """One episode of each trajectory; or of `count` of them, evenly spaced in room order."""
    check_world(split, for_thor=False)
    episodes = load_split(alfred, split)
    numbers = list({it.path: number for number, it in enumerate(episodes)}.values())
    if not numbers:
        raise InputError(f"{alfred} lists no episode of {split}")
    numbers.sort(key=lambda it: (episodes[it].room_name, episodes[it].task_id))
    count = min(count or len(numbers), len(numbers))
    chosen = ((np.arange(count) + 0.5) * len(numbers) / count).astype(int)
    return [TaskSpec(alfred=alfred, rooms=rooms, split=split, episode=numbers[it]) for it in chosen]
