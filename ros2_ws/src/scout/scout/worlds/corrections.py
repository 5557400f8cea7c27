"""Where the iTHOR rooms differ from ALFRED's, as the experts' masks show. See docs/simulator.md."""

import math
from dataclasses import dataclass, replace

import numpy as np

from scout.core.geometry import Pose2D
from scout.worlds.boxes import Boxes
from scout.worlds.gltf import RoomFile
from scout.worlds.room import Placement

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class _Correction:
    shift_m: Vector = (0.0, 0.0, 0.0)
    turn_deg: float = 0.0  # about the fixture's own vertical
    scale: float = 1.0
    collider: tuple[Vector, Vector] | None = None  # a missing one's corners, in the room's frame


_CORRECTIONS = {
    ("FloorPlan10", "CoffeeMachine|+01.02|+00.90|-02.18"): _Correction((-0.047, -0.128, 0)),
    ("FloorPlan10", "Faucet|-00.87|+01.16|-00.65"): _Correction((0.015, 0, 0.015), -2, 1.31),
    ("FloorPlan19", "Fridge|-03.19|+00.00|-02.19"): _Correction(
        collider=((-2.6, 2.915, 0.87), (-2.34, 2.92, 1.22))  # the front of the freezer's bin
    ),
    ("FloorPlan219", "FloorLamp|-00.65|+00.27|+04.43"): _Correction((0, 0, 0.26)),
    ("FloorPlan219", "Safe|-02.30|-00.01|+00.27"): _Correction(turn_deg=90),
    ("FloorPlan304", "DeskLamp|-00.35|+01.53|-01.56"): _Correction((-0.045, 0.015, 0)),
    ("FloorPlan308", "Safe|-02.18|+00.00|+02.58"): _Correction(turn_deg=90),
}
# The rooms lack Unity's bounding boxes, which decide where a thing fits. These aren't the usual.
_FOOTPRINTS_M = {
    ("FloorPlan10", "Bowl"): (0.19, 0.19),
    ("FloorPlan10", "Egg"): (0.058, 0.074),
    ("FloorPlan10", "Potato"): (0.064, 0.1),
}


def corrected(loaded: RoomFile) -> RoomFile:
    room = loaded.room
    fixtures = tuple(
        _applied(it, fix) if (fix := _CORRECTIONS.get((room.name, it.id))) else it
        for it in room.fixtures
    )
    resized = {
        name: replace(model, footprint_m=size)
        for name, model in loaded.movables.items()
        if (size := _FOOTPRINTS_M.get((room.name, model.category)))
    }
    return replace(
        loaded, room=replace(room, fixtures=fixtures), movables=loaded.movables | resized
    )


def _applied(fixture: Placement, fix: _Correction) -> Placement:
    pose, (body, *rest) = fixture.pose.copy(), fixture.model.parts
    turn = Pose2D(yaw_rad=math.radians(fix.turn_deg)).matrix()[:3, :3]
    pose[:3, :3] = fix.scale * turn @ pose[:3, :3]
    pose[:3, 3] += fix.shift_m
    if fix.collider:
        added = Boxes.between(*np.array(fix.collider)).moved(np.linalg.inv(pose))
        body = replace(body, colliders=Boxes.joined([body.colliders, added]))
    return Placement(fixture.id, replace(fixture.model, parts=(body, *rest)), pose)
