import pytest

from scout.alfred.conditions import WorldState, goal_conditions
from scout.alfred.metrics import EpisodeScore, summarise
from scout.core.goal import Goal, TaskType

LOOSE = frozenset({"Apple|1", "Apple|2", "Bowl|1", "Bowl|2", "ButterKnife|1"})


def world(contents=None, pickupable=LOOSE, **sets):
    return WorldState(pickupable, {k: frozenset(v) for k, v in (contents or {}).items()}, **sets)


def test_targets_match_by_substring():
    goal = Goal(TaskType.PICK_AND_PLACE, "Knife", "SinkBasin")
    assert goal_conditions(goal, world({"Sink|1|SinkBasin": ["ButterKnife|1"]})) == [True]
    assert goal_conditions(goal, world({"Sink|1": ["ButterKnife|1"]})) == [False]


def test_a_pair_must_share_one_receptacle():
    goal = Goal(TaskType.PICK_TWO, "Apple", "Drawer")
    assert goal_conditions(goal, world({"Drawer|1": ["Apple|1"], "Drawer|2": ["Apple|2"]})) == [
        True,
        False,
    ]
    assert goal_conditions(goal, world({"Drawer|1": ["Apple|1", "Apple|2"]})) == [True, True]


@pytest.mark.parametrize(
    ("task", "treated"),
    [(TaskType.HEAT, "heated"), (TaskType.COOL, "cooled"), (TaskType.CLEAN, "cleaned")],
)
def test_the_treated_object_must_be_the_delivered_one(task, treated):
    goal, shelf = Goal(task, "Apple", "Shelf"), {"Shelf|1": ["Apple|1"]}
    assert goal_conditions(goal, world(shelf, **{treated: {"Apple|2"}})) == [True, True, False]
    assert goal_conditions(goal, world(shelf, **{treated: {"Apple|1"}})) == [True, True, True]


def test_looking_needs_the_object_in_hand_and_a_lit_lamp_in_view():
    goal = Goal(TaskType.LOOK_IN_LIGHT, "Bowl", toggle_target="DeskLamp")
    assert goal_conditions(goal, world(held="Bowl|1", lit_and_visible={"FloorLamp|1"})) == [
        True,
        False,
    ]
    assert goal_conditions(goal, world(lit_and_visible={"DeskLamp|1"})) == [False, True]


def test_the_loaded_carrier_must_be_the_delivered_one():
    goal = Goal(TaskType.STACK, "Apple", "Desk", "Bowl")
    assert goal_conditions(goal, world({"Bowl|1": ["Apple|1"], "Desk|1": ["Bowl|2"]})) == [
        True,
        True,
        False,
    ]
    assert all(goal_conditions(goal, world({"Bowl|1": ["Apple|1"], "Desk|1": ["Bowl|1"]})))


def test_slicing_adds_a_condition_for_each_piece_wanted():
    goal = Goal(TaskType.PICK_TWO, "Apple", "Shelf", object_sliced=True)
    state = world({"Shelf|1": ["Apple|2"]}, LOOSE | {"Apple|1|AppleSliced_0"})
    assert goal_conditions(goal, state) == [True, False, False, False]


def test_conditions_are_pooled_and_paths_weighted_by_the_experts_length():
    scores = [EpisodeScore(True, 1, 1, 20, 0, 10), EpisodeScore(False, 1, 3, 0, 0, 30)]
    assert summarise(scores) == {"episodes": 2, "sr": 50, "gc": 50, "plwsr": 12.5, "plwgc": 37.5}
