"""Applies the table of corrections to a loaded iTHOR room."""

import math
from dataclasses import replace

import numpy as np

from scout.core.geometry import Pose2D
from scout.worlds.boxes import Boxes
from scout.worlds.correction_table import BINS, FIXTURES, FOOTPRINTS_M, WALLS_M, Correction
from scout.worlds.gltf import RoomFile
from scout.worlds.room import Model, Placement


def corrected(loaded: RoomFile) -> RoomFile:
    room = loaded.room
    fixes, footprints_m = FIXTURES.get(room.name, {}), FOOTPRINTS_M.get(room.name, {})
    replaced = {fix.replaces for fix in fixes.values()}
    kept = (it for it in room.fixtures if it.id not in replaced)
    fixtures = [_applied(it, fixes[it.id]) if it.id in fixes else it for it in kept]
    for index, fixture in enumerate(fixtures):
        if fixture.model.category == "GarbageCan" and room.name in BINS:
            scale, x_m, y_m = BINS[room.name]
            fixtures[index] = _applied(fixture, Correction((x_m, y_m, 0), scale=scale))
        if walls_m := WALLS_M.get((room.name, fixture.model.category)):
            fixtures[index] = replace(fixture, model=replace(fixture.model, walls_m=walls_m))
    movables = {
        name: replace(_with_points_between(it), footprint_m=footprints_m.get(it.category))
        for name, it in loaded.movables.items()
    }
    return replace(loaded, room=replace(room, fixtures=tuple(fixtures)), movables=movables)


def _applied(fixture: Placement, fix: Correction) -> Placement:
    pose, (body, *rest) = fixture.pose.copy(), fixture.model.parts
    turn = Pose2D(yaw_rad=math.radians(fix.turn_deg)).matrix()[:3, :3]
    pose[:3, :3] = fix.scale * turn @ pose[:3, :3]
    pose[:3, 3] += fix.shift_m
    to_own = np.linalg.inv(pose)
    if fix.thickened_m:
        body = replace(body, colliders=body.colliders.grown(fix.thickened_m))
    if fix.collider:
        added = Boxes.between(*np.array(fix.collider)).moved(to_own)
        body = replace(body, colliders=Boxes.joined([body.colliders, added]))
    if fix.cleared:
        centres, (low, high) = body.colliders.moved(pose).centres, fix.cleared
        outside = np.any((centres < low) | (centres > high), axis=1)
        body = replace(body, colliders=body.colliders[outside])
    if fix.mesh_rise_m:
        rise = to_own[:3, 2] * fix.mesh_rise_m
        raised = tuple(replace(it, positions=it.positions + rise) for it in body.primitives)
        body = replace(body, primitives=raised)
    model = replace(fixture.model, parts=(body, *rest))
    if fix.replaces:
        return Placement(
            fix.replaces, replace(model, category=fix.replaces.partition("|")[0]), pose
        )
    return Placement(fixture.id, model, pose)


def _with_points_between(model: Model) -> Model:
    """A butter knife has a visibility point at each end, yet experts take it with both hidden."""
    body, *rest = model.parts
    if len(body.visibility_points) != 2:
        return model
    points = np.linspace(body.visibility_points[0], body.visibility_points[1], 5)
    return replace(model, parts=(replace(body, visibility_points=points), *rest))
