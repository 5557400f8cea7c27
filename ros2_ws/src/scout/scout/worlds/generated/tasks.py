"""Random tasks, and rooms in which a given goal can be reached."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import KNIVES, LAMPS, sliced
from scout.core.errors import InputError
from scout.core.geometry import Viewpoint
from scout.core.goal import Goal, Instruction, TaskType
from scout.core.grid import CAMERA_HEIGHT_M, START_TILT_RAD, lattice_pose
from scout.worlds.generated.items import FLESH, ITEM_CATEGORIES, VESSELS, item_model
from scout.worlds.generated.models import volumes_of
from scout.worlds.generated.rooms import (
    BATHROOM,
    BEDROOM,
    KINDS,
    KITCHEN,
    LIVING_ROOM,
    UNITS,
    RoomKind,
    build_room,
)
from scout.worlds.generated.scatter import Scatter
from scout.worlds.generated.sentences import sentence_for
from scout.worlds.room import Room, Scenario

_ATTEMPTS = 60
_OVERHANG = 1.35  # how much wider than an open surface a thing on it may be
_LONGEST_CARRIED_M = 0.3  # a knife may stick out of a cup
_APPLIANCES = {TaskType.HEAT: "Microwave", TaskType.COOL: "Fridge", TaskType.CLEAN: "SinkBasin"}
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


def generate_task(seed: int, task_type: TaskType | None = None) -> GeneratedTask:
    """A solvable task, of any type unless one is given. The same seed gives the same task."""
    rng = Random(f"task {seed}")
    task_type = task_type or rng.choice(list(TaskType))
    kind = rng.choice(_ROOM_KINDS.get(task_type, KINDS))
    goal = _random_goal(task_type, kind, rng)
    while _misfit(goal, upright=True) or not _sensible(goal):
        goal = _random_goal(task_type, kind, rng)
    return GeneratedTask(_scenario(goal, kind, rng), Instruction(sentence_for(goal)), goal)


def scenario_for(goal: Goal, seed: int) -> Scenario:
    """A room, of the kind that suits the goal best, in which it is solvable and not yet met."""
    _check_known(goal)
    if reason := _misfit(goal):
        raise InputError(reason)
    rng = Random(f"room {seed}")

    def suitability(kind: RoomKind) -> int:
        usual = f"{kind.essentials} {kind.extras} {kind.items} {kind.destinations}".split()
        return sum(name in usual for name in (*_fixtures(goal), *_carried(goal)))

    kind = max(rng.sample(KINDS, len(KINDS)), key=suitability)
    return _scenario(goal, kind, rng)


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


def _sensible(goal: Goal) -> bool:
    suited = all(
        goal.object_target in _SUITED[it].split() for it in _fixtures(goal) if it in _SUITED
    )
    if goal.task_type is TaskType.STACK:
        lies_flat = _size(goal.item)[0] < VESSELS[goal.mrecep_target][1]
        suited = suited and lies_flat and goal.object_target not in VESSELS
    return suited and goal.parent_target != _APPLIANCES.get(goal.task_type)


def _fixtures(goal: Goal) -> list[str]:
    """The goal's destination or lamp, then any appliance that it needs."""
    if goal.task_type is TaskType.LOOK_IN_LIGHT:
        return [goal.toggle_target]
    appliance = _APPLIANCES.get(goal.task_type)
    return [goal.parent_target, appliance] if appliance else [goal.parent_target]


def _carried(goal: Goal) -> list[str]:
    """The items that the room must hold, with repeats."""
    second = {TaskType.PICK_TWO: goal.object_target, TaskType.STACK: goal.mrecep_target}
    carried = [goal.object_target]
    if goal.task_type in second:
        carried.append(second[goal.task_type])
    return [*carried, KNIVES[0]] if goal.object_sliced else carried


def _check_known(goal: Goal) -> None:
    destination = _fixtures(goal)[0]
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
    moves = [(goal.item, place) for place in _fixtures(goal)]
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


def _scenario(goal: Goal, kind: RoomKind, rng: Random) -> Scenario:
    for _ in range(_ATTEMPTS):
        room = build_room(kind, _fixtures(goal), rng)
        if room and (scenario := _populated(room, goal, kind, rng)):
            return scenario
    raise InputError(f"no generated {kind.name} has space for {goal.object_target}")


def _populated(room: Room, goal: Goal, kind: RoomKind, rng: Random) -> Scenario | None:
    scatter = Scatter(room, rng)
    required, usual = _carried(goal), kind.items.split()
    clutter = rng.sample(usual, min(len(usual), rng.randint(11, 16)))
    for index, category in enumerate(required + clutter):
        # Goals match by substring, so a pencil on the desk would already be a pen on the desk.
        counts = any(name in category for name in required)
        placed = scatter.add(item_model(category, rng), [goal.parent_target] if counts else [])
        if not placed and index < len(required):
            return None
    pose = lattice_pose(*rng.choice(sorted(room.free_cells)), rng.randrange(4))
    return Scenario(room, tuple(scatter.movables), Viewpoint(pose, START_TILT_RAD, CAMERA_HEIGHT_M))
