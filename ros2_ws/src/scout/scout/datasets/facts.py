"""What ALFRED's files say about one room."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import RootModel

from scout.alfred.conventions import FROM_UNITY
from scout.alfred.episodes import TEST_SPLITS, Episode, load_free_cells
from scout.alfred.schema import read_as
from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.grid import STEP_M
from scout.datasets.selection import TEST_ROOMS, VALIDATION_ROOMS

_SAMPLED_EPISODES = 12
_ID = re.compile(r"\w+(\|[+-]?\d+\.\d+){3}(\|\w+)*")


@dataclass(frozen=True)
class Facts:
    categories: frozenset[str]
    positions: dict[str, Array]  # (n, 3) for the name of each thing that can be picked up
    poses: list[tuple[str, Array]]  # those names, and their 4x4 poses in a sample of episodes
    fixture_ids: list[str]
    ids_with_masks: frozenset[str]  # those that train episodes act on
    reachable: Array  # (n, 2)


def episodes_in(alfred: Path, split: str, room: int) -> list[Episode]:
    """One for each trajectory."""
    folder = alfred / "data" / "json_2.1.0" / split
    pattern = "*" if split in TEST_SPLITS else f"*-{room}/*"  # a test's name doesn't give its room
    paths = sorted(folder.glob(f"{pattern}/traj_data.json"), key=str)
    return [it for path in paths if (it := Episode(path, 0)).room_name == f"FloorPlan{room}"]


def read_facts(alfred: Path, room: int) -> Facts:
    positions: defaultdict[str, list[tuple[float, float, float]]] = defaultdict(list)
    ids: defaultdict[str, set[str]] = defaultdict(set)
    sample: list[Episode] = []
    for split in _splits_of(room):
        episodes = episodes_in(alfred, split, room)
        sample = sample or episodes[:: max(len(episodes) // _SAMPLED_EPISODES, 1)]
        for episode in episodes:
            for it in episode.scene().object_poses:
                positions[it.objectName].append((it.position.x, it.position.y, it.position.z))
            if split not in TEST_SPLITS:
                targets = (step.target for step in episode.expert_plan() if step.target)
                ids[split] |= _checked(targets, episode.path)
    if not sample:
        raise InputError(f"{alfred / 'data' / 'json_2.1.0'} has no episode in room {room}")
    stem = alfred / "gen" / "layouts" / f"FloorPlan{room}"
    openable = Path(f"{stem}-openable.json")
    ids["layout"] = _checked(read_as(RootModel[dict[str, Any]], openable).root, openable)
    movable = {category_of(name) for name in positions}
    return Facts(
        read_as(RootModel[frozenset[str]], Path(f"{stem}-objects.json")).root,
        {name: np.array(positions[name]) @ FROM_UNITY.T for name in sorted(positions)},
        [(name, pose) for episode in sample for name, _, pose in episode.setup().objects],
        sorted(id_ for id_ in set().union(*ids.values()) if id_.split("|")[0] not in movable),
        frozenset(ids["train"]),
        np.array(sorted(load_free_cells(alfred, stem.name, STEP_M))) * STEP_M,
    )


def category_of(name: str) -> str:
    return name.partition("_")[0]


def parse_id(id_: str) -> tuple[str, Array]:
    """An id is `Category|x|y|z`. A basin's is its sink's, and then its own category."""
    category, x, y, z, *own = id_.split("|")
    return (own[0] if own else category), FROM_UNITY @ (float(x), float(y), float(z))


def _splits_of(room: int) -> tuple[str, ...]:
    if room in TEST_ROOMS:
        return ("tests_unseen",)
    return ("valid_unseen",) if room in VALIDATION_ROOMS else ("train", "valid_seen")


def _checked(ids: Iterable[str], path: Path) -> set[str]:
    found = set(ids)
    for id_ in found:
        if not _ID.fullmatch(id_):
            raise InputError(f"{path}: {id_!r} is not an object's id")
    return found
