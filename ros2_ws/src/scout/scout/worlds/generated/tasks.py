"""Random tasks, and rooms in which a given goal can be reached."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import CONTAINERS, LAMPS, sliced
from scout.core.errors import InputError
from scout.core.geometry import Viewpoint
from scout.core.goal import Goal, Instruction, TaskType
from scout.core.grid import CAMERA_HEIGHT_M, START_TILT_RAD, lattice_pose
from scout.worlds.generated.items import FLESH, ITEM_CATEGORIES, VESSELS, item_model
from scout.worlds.generated.models import volumes_of
from scout.worlds.generated.needs import APPLIANCES, fixtures_for, items_for
from scout.worlds.generated.rooms import (
    BATHROOM,
    BEDROOM,
    KINDS,
    KITCHEN,
    LIVING_ROOM,
    UNITS,
    RoomKind,
    build_room,
    kinds_named,
)
from scout.worlds.generated.scatter import SURFACES, Scatter
from scout.worlds.generated.sentences import sentence_for
from scout.worlds.room import Room, Scenario

_ATTEMPTS = 60
_OVERHANG = 1.35  # how much wider than an open surface a thing on it may be
_LONGEST_CARRIED_M = 0.3  # a knife may stick out of a cup
_HIDDEN_SHARE = 0.11  # of ALFRED's experts open a container to find the object
_ROOM_KINDS = {
    TaskType.HEAT: (KITCHEN,),
    TaskType.COOL: (KITCHEN,),
    TaskType.CLEAN: (KITCHEN, BATHROOM),
    TaskType.LOOK_IN_LIGHT: (LIVING_ROOM, BEDROOM),
    TaskType.STACK: (KITCHEN, LIVING_ROOM, BEDROOM),
}
# What it makes sense to put in each appliance.
_SUITED = {
    "Microwave": "Apple Bread Cup Egg Mug Plate Potato Tomato",
    "Fridge": "Apple Bowl Bread Cup Egg Lettuce Mug Pan Plate Pot Potato Tomato WineBottle",
    "SinkBasin": """Apple Bowl ButterKnife Cloth Cup DishSponge Egg Fork Kettle Knife Ladle Lettuce
        Mug Pan Plate Pot Potato SoapBar Spatula Spoon Tomato""",
}


@dataclass(frozen=True)
class GeneratedTask:
    scenario: Scenario
    instruction: Instruction
    goal: Goal


def generate_task(seed: int, task_type: TaskType | None = None, room: str = "") -> GeneratedTask:
    """A solvable task, of any type and in any kind of room unless they are given.

    The same arguments give the same task.
    """
    rng = Random(f"task {seed}")
    asked = kinds_named(room)
    suited = {it: [k for k in _ROOM_KINDS.get(it, KINDS) if k in asked] for it in TaskType}
    task_type = task_type or rng.choice([it for it in TaskType if suited[it]])
    if not suited[task_type]:
        raise InputError(f"a generated {room} has no task of type {task_type}")
    kind = rng.choice(suited[task_type])
    goal = _random_goal(task_type, kind, rng)
    while _misfit(goal, upright=True) or not _sensible(goal):
        goal = _random_goal(task_type, kind, rng)
    scenario = _scenario(goal, kind, rng, hidden=rng.random() < _HIDDEN_SHARE)
    return GeneratedTask(scenario, Instruction(sentence_for(goal)), goal)


def scenario_for(goal: Goal, seed: int, room: str = "") -> Scenario:
    """A room in which the goal is solvable and not yet met; by default, of a fitting kind."""
    _check_known(goal)
    if reason := _misfit(goal):
        raise InputError(reason)
    rng = Random(f"room {seed}")

    def suitability(kind: RoomKind) -> int:
        usual = f"{kind.essentials} {kind.extras} {kind.items} {kind.destinations}".split()
        return sum(name in usual for name in (*fixtures_for(goal), *items_for(goal)))

    kinds = kinds_named(room)
    return _scenario(goal, max(rng.sample(kinds, len(kinds)), key=suitability), rng)


def _random_goal(task_type: TaskType, kind: RoomKind, rng: Random) -> Goal:
    items = kind.items.split()
    item = rng.choice(items)
    if task_type is TaskType.LOOK_IN_LIGHT:
        return Goal(task_type, item, toggle_target=rng.choice(LAMPS))
    vessels = [name for name in items if name in VESSELS]
    return Goal(
        task_type,
        item,
        rng.choice(kind.destinations.split()),
        rng.choice(vessels) if task_type is TaskType.STACK else "",
        object_sliced=item in FLESH and rng.random() < 0.35,
    )


def _suits(item: str, place: str) -> bool:
    return item in _SUITED.get(place, item).split()


def _sensible(goal: Goal) -> bool:
    suited = all(_suits(goal.object_target, place) for place in fixtures_for(goal))
    if goal.task_type is TaskType.STACK:
        lies_flat = _size(goal.item)[0] < VESSELS[goal.mrecep_target][1]
        suited = suited and lies_flat and goal.object_target not in VESSELS
    return suited and goal.parent_target != APPLIANCES.get(goal.task_type)


def _check_known(goal: Goal) -> None:
    destination = fixtures_for(goal)[0]
    checks = [(goal.object_target, goal.object_target in ITEM_CATEGORIES, "to pick up")]
    if goal.object_sliced:
        checks.append((goal.object_target, goal.object_target in FLESH, "to slice"))
    if goal.task_type is TaskType.STACK:
        checks.append((goal.mrecep_target, goal.mrecep_target in VESSELS, "to carry things in"))
    if goal.task_type is TaskType.LOOK_IN_LIGHT:
        checks.append((destination, destination in LAMPS, "to use as a lamp"))
    else:
        holds = destination in UNITS and len(_capacities(destination)) > 0
        checks.append((destination, holds, "to put things in or on"))
    for category, known, purpose in checks:
        if not known:
            raise InputError(f"generated rooms have no {category!r} {purpose}")


def _misfit(goal: Goal, upright: bool = False) -> str:
    """Why the goal's item is too big for somewhere that it must go; empty if it isn't."""
    if goal.task_type is TaskType.LOOK_IN_LIGHT:
        return ""
    moves = [(goal.item, place) for place in fixtures_for(goal)]
    if goal.task_type is TaskType.STACK:
        moves += [(goal.item, goal.mrecep_target), (goal.mrecep_target, goal.parent_target)]
    for item, place in moves:
        size = _size(item) * (1, 2 if goal.task_type is TaskType.PICK_TWO else 1, 1)
        stance = (*sorted(size[:2]), size[2])
        stances = [stance] if upright or item in VESSELS else list(permutations(stance))
        if not (np.array(stances)[:, None] <= _capacities(place)).all(-1).any():
            return f"in generated rooms, {place} is too small for {item}"
    return ""


@cache
def _size(category: str) -> Array:
    """Length, width and height."""
    whole = category.removesuffix(sliced(""))
    model = item_model(whole, Random(0))
    x, y, z = 2 * (model if whole == category else model.slices[0][0]).bounds.halves[0]
    return np.array([max(x, y), min(x, y), z])


@cache
def _capacities(category: str) -> Array:
    """(volumes, 3): the width, length and height of the largest thing that each takes."""
    if category in VESSELS:
        return np.array([(_OVERHANG * min(VESSELS[category][:2]), _LONGEST_CARRIED_M, math.inf)])
    host = next(each for each in UNITS[category](Random(0)) if each.model.category == category)
    sizes = 2 * volumes_of(host).extents()
    if not ("openable" in host.model.properties or category in ("CoffeeMachine", "Shelf")):
        sizes *= (_OVERHANG, _OVERHANG, math.inf)
    return np.column_stack([np.sort(sizes[:, :2]), sizes[:, 2]])


def _scenario(goal: Goal, kind: RoomKind, rng: Random, hidden: bool = False) -> Scenario:
    for _ in range(_ATTEMPTS):
        room = build_room(kind, fixtures_for(goal), rng)
        if room and (scenario := _populated(room, goal, kind, rng, hidden)):
            return scenario
    raise InputError(f"no generated {kind.name} has space for {goal.object_target}")


def _populated(
    room: Room, goal: Goal, kind: RoomKind, rng: Random, hidden: bool
) -> Scenario | None:
    """With `hidden`, the goal's object starts in a closed container, if one suits it."""
    scatter = Scatter(room, rng)
    required, usual = items_for(goal), kind.items.split()
    clutter = rng.sample(usual, min(len(usual), rng.randint(13, 19)))
    for index, category in enumerate(required + clutter):
        model = item_model(category, rng)
        # Goals match by substring, so a pencil on the desk would already be a pen on the desk.
        counts = any(name in category for name in required)
        surfaces = SURFACES - {goal.parent_target} if counts else SURFACES
        stores = {it for it in CONTAINERS if _suits(category, it)} - {*fixtures_for(goal)}
        hide = (hidden and index == 0) if index < len(required) else rng.random() < 0.25
        placed = (hide and scatter.add(model, stores)) or scatter.add(model, surfaces)
        if not placed and index < len(required):
            return None
    pose = lattice_pose(*rng.choice(sorted(room.free_cells)), rng.randrange(4))
    return Scenario(room, tuple(scatter.movables), Viewpoint(pose, START_TILT_RAD, CAMERA_HEIGHT_M))
