"""Goal -> subgoals."""

from scout.core.categories import KNIVES, LAMPS
from scout.core.goal import Goal, Skill, Subgoal, TaskType

_KNIFE_RESTS = ("CounterTop", "DiningTable", "SideTable", "SinkBasin")


def subgoals(goal: Goal) -> tuple[Subgoal, ...]:
    # Slices don't inherit being hot, cold or clean, so slicing comes first.
    return (*_slicing(goal), *_handling(goal))


def _slicing(goal: Goal) -> tuple[Subgoal, ...]:
    if not goal.object_sliced:
        return ()
    return (
        Subgoal(Skill.PICK_UP, KNIVES),
        Subgoal(Skill.SLICE, (goal.object_target,)),
        Subgoal(Skill.PUT_ASIDE, _KNIFE_RESTS),
    )


def _handling(goal: Goal) -> tuple[Subgoal, ...]:
    take = Subgoal(Skill.PICK_UP, (goal.item,))
    deliver = Subgoal(Skill.PUT, (goal.parent_target,))
    match goal.task_type:
        case TaskType.PICK_AND_PLACE:
            return take, deliver
        case TaskType.PICK_TWO:
            return take, deliver, take, deliver
        case TaskType.LOOK_IN_LIGHT:
            lamps = sorted(LAMPS, key=lambda lamp: lamp != goal.toggle_target)
            return take, Subgoal(Skill.SWITCH_ON, tuple(lamps))
        case TaskType.HEAT:
            return take, Subgoal(Skill.HEAT, ("Microwave",)), deliver
        case TaskType.COOL:
            return take, Subgoal(Skill.COOL, ("Fridge",)), deliver
        case TaskType.CLEAN:
            return take, Subgoal(Skill.CLEAN, ("SinkBasin",)), deliver
        case TaskType.STACK:
            carrier = (goal.mrecep_target,)
            return take, Subgoal(Skill.PUT, carrier), Subgoal(Skill.PICK_UP, carrier), deliver
