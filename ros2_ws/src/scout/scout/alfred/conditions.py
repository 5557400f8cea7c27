"""ALFRED's goal conditions, over a world state that any simulator can supply."""

from dataclasses import dataclass

from scout.core.goal import Goal, TaskType


@dataclass(frozen=True)
class WorldState:
    """Sets of object ids."""

    pickupable: frozenset[str]
    contents: dict[str, frozenset[str]]  # of every receptacle
    held: str | None = None
    lit_and_visible: frozenset[str] = frozenset()
    heated: frozenset[str] = frozenset()
    cooled: frozenset[str] = frozenset()
    cleaned: frozenset[str] = frozenset()


def goal_conditions(goal: Goal, state: WorldState) -> list[bool]:
    """One flag a condition. Targets match by substring of the id, so Knife accepts ButterKnife."""
    items = {id_ for id_ in state.pickupable if goal.item in id_}
    parents = [held for id_, held in state.contents.items() if goal.parent_target in id_]
    delivered = frozenset().union(*parents)
    wanted = 2 if goal.task_type is TaskType.PICK_TWO else 1
    conditions = [len(items) > count for count in range(wanted)] if goal.object_sliced else []
    treated = {
        TaskType.HEAT: state.heated,
        TaskType.COOL: state.cooled,
        TaskType.CLEAN: state.cleaned,
    }
    match goal.task_type:
        case TaskType.PICK_AND_PLACE | TaskType.PICK_TWO:
            most = max((len(items & held) for held in parents), default=0)
            conditions += [most > count for count in range(wanted)]
        case TaskType.LOOK_IN_LIGHT:
            lit = any(goal.toggle_target in id_ for id_ in state.lit_and_visible)
            conditions += [state.held in items, lit]
        case TaskType.STACK:
            carriers = {id_ for id_ in state.pickupable if goal.mrecep_target in id_}
            loaded = {id_ for id_ in carriers if items & state.contents.get(id_, frozenset())}
            conditions += [bool(loaded), bool(carriers & delivered), bool(loaded & delivered)]
        case _:
            ready = items & treated[goal.task_type]
            conditions += [bool(items & delivered), bool(ready), bool(ready & delivered)]
    return conditions
