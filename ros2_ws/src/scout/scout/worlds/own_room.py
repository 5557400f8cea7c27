"""Sets a task up in a user's own glTF room. docs/rooms.md describes the format."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random

import numpy as np
from scipy.spatial import KDTree

from scout.core.files import reading
from scout.core.geometry import Point, Pose2D, Viewpoint
from scout.core.goal import Goal, TaskType
from scout.core.grid import (
    CAMERA_HEIGHT_M,
    START_TILT_RAD,
    STEP_M,
    cell_of,
    lattice_pose,
    snapped,
)
from scout.worlds.boxes import Boxes
from scout.worlds.generated.needs import fixtures_for, items_for
from scout.worlds.generated.rooms import lights_for
from scout.worlds.gltf.completion import completed, needs_door, with_back_faces
from scout.worlds.gltf.document import Document, require_at_most, within
from scout.worlds.gltf.doors import with_door
from scout.worlds.gltf.extras import MAX_LIGHTS
from scout.worlds.gltf.floor import floor_height, standing_areas
from scout.worlds.gltf.frames import upright
from scout.worlds.gltf.nodes import Nodes, SavedObject
from scout.worlds.gltf.reader import RoomFile, id_of, lit_room
from scout.worlds.gltf.solids import MAX_COLLIDERS
from scout.worlds.gltf.traits import START, category_named
from scout.worlds.looks.dress import dressed
from scout.worlds.room import Placement, Room, Scenario

MAX_REACH_M = 50  # from the file's origin, along each axis
Cells = frozenset[tuple[int, int]]


@dataclass(frozen=True)
class OwnRoom:
    room: Room
    movables: tuple[Placement, ...]
    start: Pose2D | None


def scenario_in(path: Path, goal: Goal | None, seed: int) -> Scenario:
    """The room as it was saved. The seed picks the robot's start, unless the file gives one."""
    own = load_own_room(path)
    if goal:
        with reading(path):
            _check_holds(own.room.fixtures + own.movables, goal)
    rng = Random(f"start {seed}")
    pose = own.start or lattice_pose(*rng.choice(sorted(own.room.free_cells)), rng.randrange(4))
    return Scenario(own.room, own.movables, Viewpoint(pose, START_TILT_RAD, CAMERA_HEIGHT_M))


def load_own_room(path: Path) -> OwnRoom:
    with reading(path):
        return _load(path.absolute(), path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _load(path: Path, _modified_ns: int) -> OwnRoom:
    nodes = Nodes(Document(path))
    saved, start = _objects_and_start(nodes)
    things = _placements(saved)
    floor_m = nodes.extras.floor_height
    floor_m = floor_height(list(things.values())) if floor_m is None else floor_m
    lowered = Pose2D().matrix(z=-floor_m)
    things = {index: replace(it, pose=lowered @ it.pose) for index, it in things.items()}
    cells = _free_cells(list(things.values()), start)
    for each in saved:
        with within(each.label):
            thing = things[each.index]
            thing = with_door(thing, cells) if needs_door(thing.model) else thing
        model = with_back_faces(thing.model, nodes.meshes.two_sided)
        things[each.index] = replace(thing, model=model)
    loose = tuple(it for it in things.values() if "pickupable" in it.model.properties)
    fixtures = {index: it for index, it in things.items() if it not in loose}
    room = lit_room(path.stem, fixtures, cells, nodes.extras, floor_m)
    if nodes.extras.lights is None:
        x, y = np.mean(sorted(cells), axis=0) * STEP_M
        lights = lights_for(Point(x, y, 2.2), room.fixtures, Random(0))
        room = replace(room, lights=lights[:MAX_LIGHTS])
    looks = dressed(RoomFile(room, {it.id: it.model for it in loose}, floor_m))
    return OwnRoom(
        looks.room, tuple(replace(it, model=looks.movables[it.id]) for it in loose), start
    )


def _objects_and_start(nodes: Nodes) -> tuple[list[SavedObject], Pose2D | None]:
    saved, start = [], None
    for each in nodes.objects():
        with within(each.label):
            category = category_named(each.model.category)
        if category == START:
            (ahead_x, *_, x), (ahead_y, *_, y) = each.pose[:2]
            start = snapped(Pose2D(x, y, math.atan2(ahead_y, ahead_x)))
        else:
            saved.append((each, category))
    present = {category for _, category in saved}
    # Things go in basins. A room that names none means its sinks and bathtubs as a whole.
    basins = {it: f"{it}Basin" for it in ("Sink", "Bathtub") if f"{it}Basin" not in present}
    return [
        replace(each, model=replace(each.model, category=basins.get(category, category)))
        for each, category in saved
    ], start


def _placements(saved: list[SavedObject]) -> dict[int, Placement]:
    things, colliders = {}, 0
    for each in saved:
        with within(each.label):
            model, pose = upright(each.model, each.pose)
            boxes = Boxes.joined([model.bounds, *(part.colliders for part in model.parts)])
            if not np.abs(boxes.moved(pose).corners()).max() <= MAX_REACH_M:
                raise ValueError(f"it lies over {MAX_REACH_M} m from the origin: is it in metres?")
            if each.extras.properties is None and not any(it.primitives for it in model.parts):
                raise ValueError(f"the {model.category} has no mesh, on it or under it")
            model = completed(model, each.extras)
        colliders += sum(len(part.colliders) for part in model.parts)
        require_at_most(colliders, MAX_COLLIDERS, "colliders in a room")
        things[each.index] = Placement(id_of(each, model), model, pose)
    return things


def _free_cells(things: list[Placement], start: Pose2D | None) -> Cells:
    """The area that the start is in. Without one, that nearest to the objects, not the garden."""
    areas = standing_areas(things)
    if start:
        for area in areas:
            if cell_of(start) in area:
                return area
        raise ValueError(f"the robot doesn't fit on the floor at the node of category {START}")
    places = np.reshape([it.pose[:2, 3] for it in things if it.model.properties], (-1, 2)) / STEP_M
    return min(areas, key=lambda area: (KDTree(sorted(area)).query(places)[0].sum(), -len(area)))


def _check_holds(things: tuple[Placement, ...], goal: Goal) -> None:
    """Like ALFRED's scorer, it takes a ButterKnife for a Knife."""
    place, *appliance = fixtures_for(goal)
    needed = Counter((name, "pickupable") for name in items_for(goal))
    needed[place, "toggleable" if goal.task_type is TaskType.LOOK_IN_LIGHT else "receptacle"] = 1
    abilities = {
        *((name, "receptacle") for name in (*appliance, goal.mrecep_target) if name),
        *([("Faucet", "toggleable")] if goal.task_type is TaskType.CLEAN else []),
        *([(goal.object_target, "sliceable")] if goal.object_sliced else []),
    }
    for (name, ability), count in (needed | Counter(sorted(abilities))).items():
        models = [it.model for it in things if name in it.model.category]
        if sum(ability in model.properties for model in models) < count:
            present = sorted({it.model.category for it in things if it.model.properties})
            has = ", ".join(present) or "no node with a category: export custom properties too"
            raise ValueError(f"the task needs {count} {name} ({ability}), and the room has {has}")
