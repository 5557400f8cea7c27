"""Sets ALFRED's episodes up in the iTHOR rooms."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from scout.alfred.episodes import Episode, load_free_cells
from scout.core.errors import InputError
from scout.core.geometry import Pose2D
from scout.core.grid import STEP_M
from scout.worlds.corrections import corrected
from scout.worlds.gltf import RoomFile, load_room
from scout.worlds.levelling import levelled
from scout.worlds.looks.dress import dressed
from scout.worlds.room import Placement, Scenario


def episode_scenario(episode: Episode, alfred: Path, rooms: Path) -> Scenario:
    loaded = load_ithor_room(
        rooms, episode.room_name, _free_cells(alfred, episode.room_name, STEP_M)
    )
    setup = episode.setup()
    lowered = Pose2D().matrix(z=-loaded.floor_height_m)
    movables: dict[str, Placement] = {}
    for name, id_, pose in setup.objects:
        if name not in loaded.movables:
            raise InputError(f"{episode.path}: {episode.room_name} has no object named {name}")
        unique = f"{id_}|{len(movables)}" if id_ in movables else id_
        movables[unique] = Placement(unique, loaded.movables[name], lowered @ pose)
    start = replace(setup.start, height_m=setup.start.height_m - loaded.floor_height_m)
    return Scenario(
        levelled(loaded.room, movables.values()), tuple(movables.values()), start, setup.toggles
    )


@lru_cache(maxsize=2)
def load_ithor_room(rooms: Path, name: str, free_cells: frozenset[tuple[int, int]]) -> RoomFile:
    return dressed(corrected(load_room(rooms / f"{name}.glb", free_cells)))


_free_cells = lru_cache(maxsize=2)(load_free_cells)
