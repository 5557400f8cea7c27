"""Sets ALFRED's episodes up in the iTHOR rooms."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from scout.alfred.episodes import Episode, load_free_cells
from scout.core.errors import InputError
from scout.core.geometry import Pose2D, transform_points
from scout.core.grid import STEP_M
from scout.worlds.gltf import RoomFile, load_room
from scout.worlds.room import Material, Model, Part, Placement, Primitive, Scenario

_WATER = Material((0.62, 0.8, 1.0), emission=(0.1, 0.15, 0.2))
_NO_WATER = Material((0.0, 0.0, 0.0), opacity=0.0, alpha_mode="BLEND")
_MICROWAVE_GLOW = (0.22, 0.16, 0.03)


def episode_scenario(episode: Episode, alfred: Path, rooms: Path) -> Scenario:
    loaded = _load(alfred, rooms, episode.room_name)
    setup = episode.setup()
    lowered = Pose2D().matrix(z=-loaded.floor_height_m)
    movables: dict[str, Placement] = {}
    for name, id_, pose in setup.objects:
        if name not in loaded.movables:
            raise InputError(f"{episode.path}: {episode.room_name} has no object named {name}")
        unique = f"{id_}|{len(movables)}" if id_ in movables else id_
        movables[unique] = Placement(unique, loaded.movables[name], lowered @ pose)
    start = replace(setup.start, height_m=setup.start.height_m - loaded.floor_height_m)
    return Scenario(loaded.room, tuple(movables.values()), start, setup.toggles)


@lru_cache(maxsize=2)
def _load(alfred: Path, rooms: Path, name: str) -> RoomFile:
    loaded = load_room(rooms / f"{name}.glb", load_free_cells(alfred, name, STEP_M))
    fixtures = tuple(replace(it, model=_with_on_look(it)) for it in loaded.room.fixtures)
    return replace(loaded, room=replace(loaded.room, fixtures=fixtures))


def _with_on_look(fixture: Placement) -> Model:
    """The rooms show neither water nor a running microwave, and an agent must see both."""
    model = fixture.model
    if model.category == "Faucet":
        return replace(model, parts=(*model.parts, _stream(fixture)))
    if model.category == "Microwave":
        return replace(model, parts=tuple(_glowing(it) if it.poses else it for it in model.parts))
    return model


def _glowing(door: Part) -> Part:
    primitives = [
        replace(it, material_on=replace(it.material, emission=_MICROWAVE_GLOW))
        for it in door.primitives
    ]
    return replace(door, primitives=tuple(primitives))


def _stream(faucet: Placement) -> Part:
    """A thin spike of water that hangs from the top of the faucet's bounds."""
    bounds = faucet.model.bounds.moved(faucet.pose)
    top = bounds.centres[0] + (0, 0, bounds.extents()[0, 2] / 2)
    ring = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)]) * 0.018
    world = np.array([*(top + ring), top - (0, 0, 0.35), top + (0, 0, 0.01)])
    positions = transform_points(np.linalg.inv(faucet.pose), world)
    sides = [(i, 4, (i + 1) % 4) for i in range(4)] + [(i, (i + 1) % 4, 5) for i in range(4)]
    normals = positions - positions.mean(0)
    return Part(
        (Primitive(positions, normals, positions[:, :2], np.array(sides), _NO_WATER, _WATER),)
    )
