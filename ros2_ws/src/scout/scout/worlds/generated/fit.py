"""Which goals generated rooms can hold: they have the categories, and the things fit."""

import math
from functools import cache
from itertools import permutations
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import LAMPS, sliced
from scout.core.goal import Goal, TaskType
from scout.worlds.generated.items import FLESH, ITEM_CATEGORIES, VESSELS, item_model
from scout.worlds.generated.models import volumes_of
from scout.worlds.generated.needs import fixtures_for
from scout.worlds.generated.rooms import UNITS

_CLEARANCE_M = 0.004
_UNITS_SAMPLED = 6  # furniture varies in size


def obstacle_to(goal: Goal, upright: bool = False) -> str:
    """Why no generated room can hold the goal; empty if one can."""
    return _unknown(goal) or _misfit(goal, upright)


@cache
def size_of(category: str) -> Array:
    """Length, width and height."""
    whole = category.removesuffix(sliced(""))
    model = item_model(whole, Random(0))
    x, y, z = 2 * (model if whole == category else model.slices[0][0]).bounds.halves[0]
    return np.array([max(x, y), min(x, y), z])


def _unknown(goal: Goal) -> str:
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
    lacking = (f"{name!r} {purpose}" for name, known, purpose in checks if not known)
    return next((f"generated rooms have no {it}" for it in lacking), "")


def _misfit(goal: Goal, upright: bool) -> str:
    if goal.task_type is TaskType.LOOK_IN_LIGHT:
        return ""
    moves = [(goal.item, place) for place in fixtures_for(goal)]
    if goal.task_type is TaskType.STACK:
        moves = [(goal.item, goal.mrecep_target), (goal.mrecep_target, goal.parent_target)]
    for item, place in moves:
        size = size_of(item) * (1, 2 if goal.task_type is TaskType.PICK_TWO else 1, 1)
        stance = (*sorted(size[:2]), size[2])
        stances = [stance] if upright or item in VESSELS else list(permutations(stance))
        if not (np.array(stances)[:, None] + _CLEARANCE_M <= _capacities(place)).all(-1).any():
            return f"in generated rooms, {place} is too small for {item}"
    return ""


@cache
def _capacities(category: str) -> Array:
    """(volumes, 3): the width, length and height of the largest thing that each takes."""
    if category in VESSELS:
        return np.array([(*sorted(VESSELS[category][:2]), math.inf)])
    units = (UNITS[category](Random(seed)) for seed in range(_UNITS_SAMPLED))
    hosts = [next(it for it in unit if it.model.category == category) for unit in units]
    sizes = 2 * np.min([volumes_of(host).extents() for host in hosts], axis=0)
    if not ("openable" in hosts[0].model.properties or category in ("CoffeeMachine", "Shelf")):
        sizes[:, 2] = math.inf
    return np.column_stack([np.sort(sizes[:, :2]), sizes[:, 2]])
