"""Every valid goal, as one choice in each of five slots."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import LAMPS, PICKUPABLE, sliced
from scout.core.goal import Goal, TaskType

OBJECTS = tuple(name for name in PICKUPABLE if not name.endswith("Sliced"))
SLICEABLE = tuple(name for name in OBJECTS if sliced(name) in PICKUPABLE)
CARRIERS = ("Bowl", "Box", "Cup", "Mug", "Pan", "Plate", "Pot")
FURNITURE = tuple(
    """ArmChair BathtubBasin Bed Cabinet Cart Chair CoffeeMachine CoffeeTable CounterTop Desk
    DiningTable Drawer Dresser Fridge GarbageCan LaundryHamper Microwave Ottoman Safe Shelf
    SideTable SinkBasin Sofa StoveBurner TVStand Toilet ToiletPaperHanger""".split()
)
PLACES = (*FURNITURE, *CARRIERS, *LAMPS)

TASK, OBJECT, PLACE, CARRIER, SLICED = range(5)
SLOTS: tuple[tuple[str, ...], ...] = (
    tuple(TaskType),
    OBJECTS,
    PLACES,
    ("", *CARRIERS),
    ("whole", "sliced"),
)
# A scorer gives one vector that holds every slot's values in turn; these are its parts.
SPANS = tuple(slice(*ends) for ends in pairwise(accumulate(map(len, SLOTS), initial=0)))
STARTS = np.array([span.start for span in SPANS])
WIDTH: int = SPANS[-1].stop


def encode(goal: Goal) -> tuple[int, ...]:
    values = (
        goal.task_type,
        goal.object_target,
        goal.toggle_target if goal.task_type == TaskType.LOOK_IN_LIGHT else goal.parent_target,
        goal.mrecep_target,
        SLOTS[SLICED][goal.object_sliced],
    )
    return tuple(slot.index(value) for slot, value in zip(SLOTS, values, strict=True))


def decode(choices: Array) -> Goal:
    task, item, place, carrier, _ = (slot[i] for slot, i in zip(SLOTS, choices, strict=True))
    parent, lamp = ("", place) if place in LAMPS else (place, "")
    return Goal(TaskType(task), item, parent, carrier, lamp, bool(choices[SLICED]))


@cache
def valid_goals() -> Array:
    """(goals, slots) choices."""
    task, item, place, carrier, state = np.ix_(*(np.array(slot, str) for slot in SLOTS))
    return np.argwhere(
        ((task == TaskType.LOOK_IN_LIGHT.value) == np.isin(place, LAMPS))
        & ((task == TaskType.STACK.value) == (carrier != ""))
        & ((carrier == "") | np.isin(place, FURNITURE))
        & ((item != place) & (item != carrier))
        & ((state == "whole") | np.isin(item, SLICEABLE))
    )


def log_softmax_by_slot(logits: Array, spans: Sequence[slice] = SPANS) -> Array:
    """(..., WIDTH) logits -> log probabilities within each slot."""
    parts = [logits[..., span] - logits[..., span].max(-1, keepdims=True) for span in spans]
    return np.concatenate([p - np.log(np.exp(p).sum(-1, keepdims=True)) for p in parts], -1)
