"""Gives a loaded room the looks that its file lacks."""

from dataclasses import replace

import numpy as np

from scout.core.geometry import transform_points
from scout.worlds.gltf import RoomFile
from scout.worlds.room import Material, Model, Part, Placement, Primitive

_WATER = Material((0.62, 0.8, 1.0), emission=(0.1, 0.15, 0.2))
_NO_WATER = Material((0.0, 0.0, 0.0), opacity=0.0, alpha_mode="BLEND")
_MICROWAVE_GLOW = (0.22, 0.16, 0.03)


def dressed(loaded: RoomFile) -> RoomFile:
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
