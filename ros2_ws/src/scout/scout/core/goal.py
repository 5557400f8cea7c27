"""What the user asked for: the sentence, the goal that it means, and the steps to that goal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from scout.core.arrays import Array
from scout.core.categories import sliced


@dataclass(frozen=True)
class Instruction:
    text: str
    steps: tuple[str, ...] = ()


class TaskType(StrEnum):
    PICK_AND_PLACE = "pick_and_place_simple"
    PICK_TWO = "pick_two_obj_and_place"
    LOOK_IN_LIGHT = "look_at_obj_in_light"
    HEAT = "pick_heat_then_place_in_recep"
    COOL = "pick_cool_then_place_in_recep"
    CLEAN = "pick_clean_then_place_in_recep"
    STACK = "pick_and_place_with_movable_recep"


@dataclass(frozen=True)
class Goal:
    """A task type and ALFRED's five `pddl_params`; unused ones are empty."""

    task_type: TaskType
    object_target: str
    parent_target: str = ""
    mrecep_target: str = ""
    toggle_target: str = ""
    object_sliced: bool = False

    @property
    def item(self) -> str:
        """The category that the robot ends up carrying."""
        return sliced(self.object_target) if self.object_sliced else self.object_target


@dataclass(frozen=True)
class RankedGoal:
    goal: Goal
    probability: float


class Skill(StrEnum):
    PICK_UP = "pick up"
    PUT = "put in"
    PUT_ASIDE = "put aside"  # frees the hand, onto any surface
    SLICE = "slice"
    HEAT = "heat"
    COOL = "cool"
    CLEAN = "clean"
    SWITCH_ON = "switch on"


@dataclass(frozen=True)
class Subgoal:
    """A skill and the categories that it may act on; any one of them will do."""

    skill: str
    categories: tuple[str, ...]
    beside: tuple[str, ...] = ()  # if any, it must be on or next to one of these

    def __str__(self) -> str:
        where = f" by the {self.beside[0]}" if self.beside else ""
        return f"{self.skill} {' or '.join(self.categories)}{where}"


@dataclass(frozen=True)
class Thing:
    """What such words as "the mug on the desk" may mean."""

    categories: tuple[str, ...]
    beside: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Quest:
    """What a search is for: a category, a description or a picture, all in one form."""

    categories: tuple[str, ...]
    landmarks: Mapping[str, float] = field(default_factory=dict)  # how likely it is to be at each
    appearance: Array | None = None  # the pictured object's query
