"""Sets the built-in simulator up as AI2-THOR's metadata describes one of its frames."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from scout.alfred.conventions import FROM_UNITY, pose_from_unity, viewpoint_from_unity
from scout.alfred.schema import Vector
from scout.core.arrays import Array
from scout.core.geometry import Pose2D
from scout.worlds.ithor import load_ithor_room
from scout.worlds.room import Placement, Scenario
from scout.worlds.simulator import Simulator
from scout.worlds.thing import Thing

_SAME_PLACE_M, _SAME_FURNITURE_M = 0.5, 1.0
_MUCH_BETTER = 0.5


class _Box(BaseModel):
    center: Vector
    size: Vector


class _Object(BaseModel):
    name: str
    objectType: str
    position: Vector
    rotation: Vector
    pickupable: bool
    isOpen: bool
    isToggled: bool
    axisAlignedBoundingBox: _Box | None = None


class _Agent(BaseModel):
    rotation: Vector
    cameraHorizon: float


class Metadata(BaseModel):
    sceneName: str
    agent: _Agent
    cameraPosition: Vector
    fov: float
    objects: list[_Object]


def restage(sim: Simulator, metadata: Metadata, rooms: Path) -> None:
    """Later releases renamed the objects, so each takes a model of its type from the same room."""
    loaded = load_ithor_room(
        rooms, metadata.sceneName.removesuffix("_physics"), frozenset({(0, 0)})
    )
    lowered, at, agent = (
        Pose2D().matrix(z=-loaded.floor_height_m),
        metadata.cameraPosition,
        metadata.agent,
    )
    poses = [
        (it, lowered @ pose_from_unity(it.position.model_dump(), it.rotation.model_dump()))
        for it in metadata.objects
    ]
    unused, movables, named = dict(loaded.movables), [], {it.name: it for it in metadata.objects}
    for found, pose in poses:
        names = [name for name, model in unused.items() if model.category == found.objectType]
        if found.pickupable and names:
            model = unused.pop(found.name if found.name in names else names[0])
            movables.append(Placement(found.name, model, pose))
    start = viewpoint_from_unity(
        at.x, at.z, agent.rotation.y, agent.cameraHorizon, at.y - loaded.floor_height_m
    )
    sim.reset(Scenario(loaded.room, tuple(movables), replace(start, pose=Pose2D())))
    sim.teleport(start)
    for thing, placed in zip(sim.things[len(loaded.room.fixtures) :], movables, strict=True):
        thing.move_to(placed.pose)  # Unity has settled it already, or it is held
        if box := named[placed.id].axisAlignedBoundingBox:
            _turn_to_fit(thing, box, lowered)
    for found, pose in poses:
        _match_state(sim.things, found, pose)
    sim.changed()


def _turn_to_fit(thing: Thing, box: _Box, lowered: Array) -> None:
    """Later releases turned some models by a quarter about their own upright axis."""
    centre, size = (FROM_UNITY @ (it.x, it.y, it.z) for it in (box.center, box.size))
    placed, misfits = thing.pose, []
    poses = [placed @ Pose2D(yaw_rad=it).matrix() for it in (0, math.pi / 2)]
    for pose in poses:
        thing.move_to(pose)
        misfits.append(np.abs(np.ptp(thing.shape.corners, axis=0) - np.abs(size)).sum())
    poses[1][:3, 3] += centre + lowered[:3, 3] - thing.shape.corners.mean(0)
    thing.move_to(poses[1] if misfits[1] < _MUCH_BETTER * misfits[0] else placed)


def _match_state(things: Sequence[Thing], found: _Object, pose: Array) -> None:
    alike = [it for it in things if it.category == found.objectType]
    gaps_m = [np.linalg.norm((it.pose - pose)[:3, 3]) for it in alike]
    if not alike:
        return
    thing = alike[np.argmin(gaps_m)]
    if "moveable" in thing.properties and min(gaps_m) < _SAME_FURNITURE_M:
        thing.move_to(Pose2D(*(pose - thing.pose)[:2, 3]).matrix() @ thing.pose)
    elif min(gaps_m) >= _SAME_PLACE_M:
        return
    thing.set_open(found.isOpen)
    thing.switch(found.isToggled)
