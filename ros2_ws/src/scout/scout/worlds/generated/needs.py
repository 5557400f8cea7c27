"""What a room must hold for a goal to be reached in it."""

from scout.core.categories import KNIVES
from scout.core.goal import Goal, TaskType

APPLIANCES = {TaskType.HEAT: "Microwave", TaskType.COOL: "Fridge", TaskType.CLEAN: "SinkBasin"}


def fixtures_for(goal: Goal) -> list[str]:
    """The goal's destination or lamp, then any appliance that it needs."""
    if goal.task_type is TaskType.LOOK_IN_LIGHT:
        return [goal.toggle_target]
    appliance = APPLIANCES.get(goal.task_type)
    return [goal.parent_target, appliance] if appliance else [goal.parent_target]


def items_for(goal: Goal) -> list[str]:
    """What is picked up on the way, with repeats."""
    items = [goal.object_target]
    if goal.task_type is TaskType.PICK_TWO and not goal.object_sliced:
        items.append(goal.object_target)
    if goal.task_type is TaskType.STACK:
        items.append(goal.mrecep_target)
    return [*items, KNIVES[0]] if goal.object_sliced else items
