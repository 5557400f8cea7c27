import os
import subprocess
import sys
from functools import cache
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from scout.alfred.conventions import BODY_RADIUS_M
from scout.core.categories import CATEGORIES, CONTAINERS, LAMPS, PICKUPABLE
from scout.core.errors import InputError
from scout.core.geometry import Point
from scout.core.goal import Goal, TaskType
from scout.core.grid import STEP_M, cell_of
from scout.worlds.boxes import Boxes
from scout.worlds.generated.fit import obstacle_to
from scout.worlds.generated.items import FLESH, ITEM_CATEGORIES, VESSELS, item_model
from scout.worlds.generated.models import colliders_of, volumes_of
from scout.worlds.generated.rooms import KINDS, UNITS
from scout.worlds.generated.sentences import sentence_for
from scout.worlds.generated.solver import UnsolvedError, solve
from scout.worlds.generated.tasks import GeneratedTask, generate_task, scenario_for
from scout.worlds.room import Placement
from scout.worlds.simulator import Simulator
from scout.worlds.thing import Thing

TYPES = list(TaskType)
SOLVED = int(os.environ.get("SCOUT_SOLVE_SEEDS", 14))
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


@pytest.mark.parametrize("seed", range(SOLVED))
def test_a_generated_task_is_solvable(seed, assert_solvable):
    task = generated(seed, TYPES[seed % len(TYPES)])
    assert_solvable(task.scenario, task.goal)


def test_furniture_does_not_wall_off_what_the_goal_needs(assert_solvable):
    task = generate_task(527)  # its first layout has the lamp in a closed corner
    assert_solvable(task.scenario, task.goal)


def any_goal(task_type, rng):
    """With no regard for sense."""
    item = rng.choice(ITEM_CATEGORIES)
    cut = item in FLESH and rng.random() < 0.5
    if task_type is TaskType.LOOK_IN_LIGHT:
        return Goal(task_type, item, toggle_target=rng.choice(LAMPS), object_sliced=cut)
    vessel = rng.choice(list(VESSELS)) if task_type is TaskType.STACK else ""
    return Goal(task_type, item, rng.choice(list(UNITS)), vessel, object_sliced=cut)


@pytest.mark.parametrize("seed", range(SOLVED))
def test_any_goal_that_is_accepted_is_solvable(seed, assert_solvable):
    rng = Random(seed)
    while obstacle_to(goal := any_goal(TYPES[seed % len(TYPES)], rng)):
        pass
    assert_solvable(scenario_for(goal, seed), goal)


@pytest.mark.parametrize(
    "goal",
    [
        Goal(TaskType.PICK_AND_PLACE, "Apple", "Fridge"),
        Goal(TaskType.CLEAN, "Mug", "CounterTop"),
        Goal(TaskType.PICK_TWO, "Pencil", "Drawer"),
        Goal(TaskType.STACK, "Knife", "DiningTable", "Cup"),
        Goal(TaskType.PICK_AND_PLACE, "ToiletPaper", "ToiletPaperHanger"),
        Goal(TaskType.PICK_AND_PLACE, "Pan", "StoveBurner"),
        Goal(TaskType.HEAT, "Mug", "CoffeeMachine"),
        Goal(TaskType.PICK_AND_PLACE, "Cloth", "LaundryHamper"),
    ],
    ids=sentence_for,
)
def test_an_everyday_goal_is_solvable(goal, assert_solvable):
    assert_solvable(scenario_for(goal, seed=0), goal)


def test_the_solver_says_what_it_could_not_do():
    scenario = scenario_for(Goal(TaskType.PICK_AND_PLACE, "BaseballBat", "Bed"), 0)
    with pytest.raises(UnsolvedError, match="PutObject on Drawer"):
        solve(Simulator(), scenario, Goal(TaskType.PICK_AND_PLACE, "BaseballBat", "Drawer"))


def test_an_object_that_starts_in_a_closed_container_can_be_fetched(assert_solvable):
    def is_hidden(task):
        fixtures, item = task.scenario.room.fixtures, task.scenario.movables[0]
        insides = Boxes.joined(volumes_of(it) for it in fixtures if it.model.category in CONTAINERS)
        return colliders_of([item]).overlaps(insides).any()

    task = next(filter(is_hidden, map(generate_task, range(100))))
    assert task.goal.object_target in task.scenario.movables[0].id
    assert_solvable(task.scenario, task.goal)


@pytest.mark.parametrize("kind", [kind.name for kind in KINDS])
def test_a_kind_of_room_can_be_asked_for(kind):
    assert generate_task(0, room=kind.upper()).scenario.room.name == kind
    assert scenario_for(Goal(TaskType.COOL, "Egg", "Desk"), 0, kind).room.name == kind


def test_a_task_that_the_kind_of_room_lacks_is_refused():
    with pytest.raises(InputError, match="bedroom has no task"):
        generate_task(0, TaskType.HEAT, "bedroom")


@pytest.mark.parametrize("category", ["Box", "Laptop"])
def test_a_lid_closes_over_its_body(category):
    thing = Thing(Placement(category, item_model(category, Random(0)), np.eye(4)))
    assert thing.is_open and "openable" in thing.properties
    before = np.ptp(thing.shape.corners, axis=0).prod()
    thing.set_open(False)
    assert np.ptp(thing.shape.corners, axis=0).prod() < before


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
