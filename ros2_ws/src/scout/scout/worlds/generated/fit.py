"""Which goals generated rooms can hold: they have the categories, and the things fit."""

import math
from functools import cache
from itertools import permutations
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import LAMPS, sliced
from scout.core.goal import Goal, TaskType
from scout.worlds.generated.items import FLESH, ITEM_CATEGORIES, ROUND_CORNER, VESSELS, item_model
from scout.worlds.generated.models import volumes_of
from scout.worlds.generated.needs import fixtures_for
from scout.worlds.generated.rooms import UNITS
from scout.worlds.room import Placement

_CLEARANCE_M = 0.004
# Placement turns these on their side, or on end, to make them fit.
_MAY_BE_TIPPED = frozenset(
    """BaseballBat ButterKnife CellPhone DishSponge Fork Knife Ladle PaperTowelRoll Pen Pencil
    Plunger ScrubBrush SoapBar Spatula Spoon Watch WineBottle""".split()
)
# A taller load hides from the robot the place where it is to be put.
_LONGEST_STOOD_M = 0.3
_OVER_THE_RIM_M = 0.12
_ROOFED = ("CoffeeMachine", "Shelf")
SPOT_PITCH = 1 / 8  # of a volume's side: things are put down only on a grid
_UNITS_SAMPLED = 6  # furniture varies in size


def obstacle_to(goal: Goal, upright: bool = False) -> str:
    """Why no generated room can hold the goal; empty if one can."""
    return _unknown(goal) or _misfit(goal, upright)


def has_space(host: Placement, goal: Goal, upright: bool = False) -> bool:
    """Whether a fixture, while bare, takes all that the goal brings to it."""
    capacities = _capacities(host)
    if goal.task_type is not TaskType.PICK_TWO:
        return bool(_fits(goal.mrecep_target or goal.item, capacities, upright).any())
    # The robot doesn't choose how the first one is turned, and a thin one may land in the middle.
    usable = capacities[_fits(goal.item, capacities, upright=True)] * (1 - SPOT_PITCH)
    size = size_of(goal.item) + _CLEARANCE_M
    length, width, _ = np.sort(size)[::-1] if goal.item in _MAY_BE_TIPPED else size
    side_by_side = (2 * length <= usable[:, 1]) | (3 * width <= usable[:, 0])
    return len(usable) > 1 or bool(side_by_side.any())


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
        holds = destination in UNITS and bool(_samples(destination))
        checks.append((destination, holds, "to put things in or on"))
    lacking = (f"{name!r} {purpose}" for name, known, purpose in checks if not known)
    return next((f"generated rooms have no {it}" for it in lacking), "")


def _misfit(goal: Goal, upright: bool) -> str:
    if goal.task_type is TaskType.LOOK_IN_LIGHT:
        return ""
    destination, *appliances = fixtures_for(goal)
    if goal.task_type is TaskType.STACK:
        width, depth, height = VESSELS[goal.mrecep_target]
        tallest = _LONGEST_STOOD_M if goal.item in _MAY_BE_TIPPED else height + _OVER_THE_RIM_M
        hollow = ((1 - 2 * ROUND_CORNER) * width, depth, tallest)
        if goal.mrecep_target == "Box":
            hollow = (depth, width, height)
        if not _fits(goal.item, np.array([hollow]), upright).any():
            return _too_small(goal.mrecep_target, goal.item)
    for appliance in appliances:
        if not all(_fits(goal.item, _capacities(it), upright).any() for it in _samples(appliance)):
            return _too_small(appliance, goal.item)
    if not any(has_space(host, goal, upright) for host in _samples(destination)):
        two = "two of " if goal.task_type is TaskType.PICK_TWO else ""
        return _too_small(destination, two + (goal.mrecep_target or goal.item))
    return ""


def _too_small(place: str, item: str) -> str:
    return f"in generated rooms, {place} is too small for {item}"


def _fits(item: str, capacities: Array, upright: bool) -> Array:
    """Which of the volumes take one."""
    length, width, height = size_of(item) + _CLEARANCE_M
    stance = (width, length, height)
    stances = list(permutations(stance)) if item in _MAY_BE_TIPPED and not upright else [stance]
    return np.asarray((np.array(stances)[:, None] <= capacities).all(-1).any(0))


@cache
def _samples(category: str) -> list[Placement]:
    """Fixtures of that category that hold things."""
    units = (UNITS[category](Random(seed)) for seed in range(_UNITS_SAMPLED))
    hosts = (next(it for it in unit if it.model.category == category) for unit in units)
    return [host for host in hosts if "receptacle" in host.model.properties]


def _capacities(host: Placement) -> Array:
    """(volumes, 3): the width, length and height of the largest thing that each takes."""
    sizes = 2 * volumes_of(host).extents()
    if not ("openable" in host.model.properties or host.model.category in _ROOFED):
        sizes[:, 2] = math.inf
    return np.column_stack([np.sort(sizes[:, :2]), sizes[:, 2]])
