"""A plain English sentence for a goal."""

import re

from scout.core.categories import CONTAINERS
from scout.core.goal import Goal, TaskType

HOLLOWS = CONTAINERS | {"BathtubBasin", "GarbageCan", "LaundryHamper", "SinkBasin"}
_NAMES = {
    "ArmChair": "armchair",
    "BasketBall": "basketball",
    "BathtubBasin": "bathtub",
    "CD": "CD",
    "CounterTop": "counter",
    "DishSponge": "sponge",
    "Glassbottle": "glass bottle",
    "SinkBasin": "sink",
    "SoapBar": "bar of soap",
    "StoveBurner": "stove",
    "TVStand": "TV stand",
    "ToiletPaper": "roll of toilet paper",
    "Bread": "loaf of bread",
    "Lettuce": "head of lettuce",
}
_PLURAL_ENDINGS = (("fe$", "ves"), ("af$", "aves"), ("(x|ch|sh|to)$", r"\1es"), ("$", "s"))
_ADJECTIVES = {TaskType.HEAT: "heated ", TaskType.COOL: "chilled ", TaskType.CLEAN: "clean "}


def sentence_for(goal: Goal) -> str:
    item = f"slice of {goal.object_target.lower()}" if goal.object_sliced else _name(goal.item)
    if goal.task_type is TaskType.LOOK_IN_LIGHT:
        return f"Look at the {item} under the {_name(goal.toggle_target)}."
    if goal.task_type is TaskType.PICK_TWO:
        what = f"two {_plural(item)}"
    elif goal.task_type is TaskType.STACK:
        within = "on" if goal.mrecep_target == "Plate" else "in"
        what = f"{_one(_name(goal.mrecep_target))} with {_one(item)} {within} it"
    else:
        what = _one(_ADJECTIVES.get(goal.task_type, "") + item)
    preposition = "in" if goal.parent_target in HOLLOWS else "on"
    return f"Put {what} {preposition} the {_name(goal.parent_target)}."


def _name(category: str) -> str:
    return _NAMES.get(category) or re.sub("(?<=[a-z])(?=[A-Z])", " ", category).lower()


def _one(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    ending, plural = next(pair for pair in _PLURAL_ENDINGS if re.search(pair[0], head))
    return re.sub(ending, plural, head) + of + rest
