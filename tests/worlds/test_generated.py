import os
import subprocess
import sys
from functools import cache
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from scout.alfred.conventions import BODY_RADIUS_M
from scout.core.categories import CATEGORIES, PICKUPABLE
from scout.core.errors import InputError
from scout.core.geometry import Point
from scout.core.goal import Goal, TaskType
from scout.core.grid import STEP_M, cell_of
from scout.worlds.boxes import Boxes
from scout.worlds.generated.items import ITEM_CATEGORIES, item_model
from scout.worlds.generated.models import colliders_of, volumes_of
from scout.worlds.generated.sentences import sentence_for
from scout.worlds.generated.tasks import GeneratedTask, generate_task, scenario_for

TYPES = list(TaskType)
generated = cache(generate_task)


@pytest.fixture(params=range(3 * len(TYPES)))
def task(request: pytest.FixtureRequest) -> GeneratedTask:
    return generated(request.param, TYPES[request.param % len(TYPES)])


def test_a_seed_gives_the_same_task_in_every_process() -> None:
    script = """
from scout.worlds.generated.tasks import generate_task
for task in map(generate_task, range(4)):
    things = task.scenario.room.fixtures + task.scenario.movables
    print(task.goal, task.scenario.start, [(it.id, it.pose.tolist()) for it in things])
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": salt}
        )
        for salt in "12"
    )
    assert first == second


def test_the_robot_starts_on_one_connected_floor(task: GeneratedTask) -> None:
    cells = task.scenario.room.free_cells
    floor = np.zeros((24, 24), bool)
    floor[tuple(np.transpose(list(cells)))] = True
    assert ndimage.label(floor)[1] == 1
    assert cell_of(task.scenario.start.pose) in cells


def test_the_robot_fits_on_every_free_cell(task: GeneratedTask) -> None:
    room = task.scenario.room
    spines = [Point(x * STEP_M, y * STEP_M, z) for x, y in room.free_cells for z in (0.3, 0.8, 1.5)]
    offsets = colliders_of(room.fixtures).offsets_from(np.array(spines))
    assert np.linalg.norm(offsets, axis=-1).min() > BODY_RADIUS_M


def test_everything_has_a_unique_id_and_a_known_category(task: GeneratedTask) -> None:
    things = task.scenario.room.fixtures + task.scenario.movables
    assert len({it.id for it in things}) == len(things)
    assert {it.model.category for it in things} <= {*CATEGORIES, "Structure"}


def test_what_the_goal_names_is_within_reach(task: GeneratedTask) -> None:
    room, goal = task.scenario.room, task.goal
    cells = STEP_M * np.array(list(room.free_cells))
    reachable = [
        it.model.category
        for it in room.fixtures + task.scenario.movables
        if np.linalg.norm(cells - it.pose[:2, 3], axis=1).min() < 1.4
    ]
    named = {
        goal.parent_target,
        goal.mrecep_target,
        goal.toggle_target,
        "Knife" * goal.object_sliced,
    }
    assert named - {""} <= set(reachable)
    assert reachable.count(goal.object_target) >= 1 + (goal.task_type is TaskType.PICK_TWO)


def test_no_goal_item_starts_at_its_destination(task: GeneratedTask) -> None:
    goal, fixtures = task.goal, task.scenario.room.fixtures
    items = colliders_of(it for it in task.scenario.movables if goal.object_target in it.id)
    places = Boxes.joined(
        volumes_of(it) for it in fixtures if it.model.category == goal.parent_target
    )
    assert not items.overlaps(places).any()


def test_items_overlap_neither_furniture_nor_each_other(task: GeneratedTask) -> None:
    items = Boxes.joined(it.model.bounds.moved(it.pose) for it in task.scenario.movables)
    assert not items.overlaps(colliders_of(task.scenario.room.fixtures)).any()
    assert items.overlaps(items).sum() == len(items)


def test_every_pickupable_category_has_a_model() -> None:
    models = [item_model(category, Random(0)) for category in ITEM_CATEGORIES]
    models += [piece for model in models for piece, _ in model.slices]
    assert {model.category for model in models} == set(PICKUPABLE)


def test_a_room_is_furnished_for_an_unusual_pairing() -> None:
    scenario = scenario_for(Goal(TaskType.HEAT, "Watch", "BathtubBasin"), seed=0)
    present = {it.model.category for it in scenario.room.fixtures + scenario.movables}
    assert {"Watch", "Microwave", "BathtubBasin"} <= present


@pytest.mark.parametrize(
    ("goal", "culprit"),
    [
        (Goal(TaskType.PICK_AND_PLACE, "Boots", "Bed"), "Boots"),
        (Goal(TaskType.PICK_AND_PLACE, "Apple", "FloorLamp"), "FloorLamp"),
        (Goal(TaskType.PICK_AND_PLACE, "Mug", "Desk", object_sliced=True), "Mug"),
        (Goal(TaskType.HEAT, "BaseballBat", "Bed"), "Microwave is too small"),
    ],
)
def test_an_impossible_goal_is_refused_by_name(goal: Goal, culprit: str) -> None:
    with pytest.raises(InputError, match=culprit):
        scenario_for(goal, seed=0)


@pytest.mark.parametrize(
    ("goal", "sentence"),
    [
        (Goal(TaskType.COOL, "Apple", "CounterTop"), "Put a chilled apple on the counter."),
        (Goal(TaskType.PICK_TWO, "Knife", "Drawer"), "Put two knives in the drawer."),
        (Goal(TaskType.STACK, "Egg", "Desk", "Bowl"), "Put a bowl with an egg in it on the desk."),
    ],
)
def test_goals_are_put_in_plain_english(goal: Goal, sentence: str) -> None:
    assert sentence_for(goal) == sentence
