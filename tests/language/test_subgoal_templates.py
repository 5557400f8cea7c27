import pytest

from scout.core.goal import Goal, TaskType
from scout.language.templates import subgoals


@pytest.mark.parametrize(
    ("task", "between"),
    [
        (TaskType.PICK_AND_PLACE, []),
        (TaskType.PICK_TWO, ["put in Shelf", "pick up Egg"]),
        (TaskType.HEAT, ["heat Microwave"]),
        (TaskType.COOL, ["cool Fridge"]),
        (TaskType.CLEAN, ["clean SinkBasin"]),
        (TaskType.STACK, ["put in Bowl", "pick up Bowl"]),
    ],
)
def test_placing_tasks_pick_up_first_and_deliver_last(task: TaskType, between: list[str]) -> None:
    goal = Goal(task, "Egg", "Shelf", "Bowl" if task == TaskType.STACK else "")
    assert list(map(str, subgoals(goal))) == ["pick up Egg", *between, "put in Shelf"]


def test_either_lamp_will_do_with_the_predicted_one_first() -> None:
    goal = Goal(TaskType.LOOK_IN_LIGHT, "Book", toggle_target="FloorLamp")
    assert list(map(str, subgoals(goal))) == ["pick up Book", "switch on FloorLamp or DeskLamp"]


def test_slicing_comes_first_and_frees_the_hand() -> None:
    assert list(map(str, subgoals(Goal(TaskType.COOL, "Apple", "Shelf", object_sliced=True)))) == [
        "pick up Knife or ButterKnife",
        "slice Apple",
        "put aside CounterTop or DiningTable or SideTable or SinkBasin",
        "pick up AppleSliced",
        "cool Fridge",
        "put in Shelf",
    ]
