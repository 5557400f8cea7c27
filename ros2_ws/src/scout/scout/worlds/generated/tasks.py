"""Random tasks, and rooms in which a given goal can be reached."""

from dataclasses import dataclass
from random import Random

from scout.core.categories import CONTAINERS, LAMPS
from scout.core.errors import InputError
from scout.core.geometry import Viewpoint
from scout.core.goal import Goal, Instruction, TaskType
from scout.core.grid import CAMERA_HEIGHT_M, START_TILT_RAD, lattice_pose
from scout.worlds.generated.fit import has_space, obstacle_to, size_of
from scout.worlds.generated.items import FLESH, VESSELS, item_model
from scout.worlds.generated.needs import APPLIANCES, fixtures_for, items_for
from scout.worlds.generated.rooms import (
    BATHROOM,
    BEDROOM,
    KINDS,
    KITCHEN,
    LIVING_ROOM,
    RoomKind,
    build_room,
    kinds_named,
)
from scout.worlds.generated.scatter import SURFACES, Scatter
from scout.worlds.generated.sentences import sentence_for
from scout.worlds.room import Room, Scenario

_ATTEMPTS = 60
_HIDDEN_SHARE = 0.11  # ALFRED's experts open a container to find the object this often
_ROOM_KINDS = {
    TaskType.HEAT: (KITCHEN,),
    TaskType.COOL: (KITCHEN,),
    TaskType.CLEAN: (KITCHEN, BATHROOM),
    TaskType.LOOK_IN_LIGHT: (LIVING_ROOM, BEDROOM),
    TaskType.STACK: (KITCHEN, LIVING_ROOM, BEDROOM),
}
# What it makes sense to put in each appliance.
_SUITED = {
    "Microwave": "Apple Bread Cup Egg Mug Plate Potato Tomato",
    "Fridge": "Apple Bowl Bread Cup Egg Lettuce Mug Pan Plate Pot Potato Tomato WineBottle",
    "SinkBasin": """Apple Bowl ButterKnife Cloth Cup DishSponge Egg Fork Kettle Knife Ladle Lettuce
        Mug Pan Plate Pot Potato SoapBar Spatula Spoon Tomato""",
}


@dataclass(frozen=True)
class GeneratedTask:
    scenario: Scenario
    instruction: Instruction
    goal: Goal


def generate_task(seed: int, task_type: TaskType | None = None, room: str = "") -> GeneratedTask:
    """A solvable task, of any type and in any kind of room unless they are given.

    The same arguments give the same task.
    """
    rng = Random(f"task {seed}")
    asked = kinds_named(room)
    suited = {it: [k for k in _ROOM_KINDS.get(it, KINDS) if k in asked] for it in TaskType}
    task_type = task_type or rng.choice([it for it in TaskType if suited[it]])
    if not suited[task_type]:
        raise InputError(f"a generated {room} has no task of type {task_type}")
    kind = rng.choice(suited[task_type])
    goal = _random_goal(task_type, kind, rng)
    while obstacle_to(goal, upright=True) or not _sensible(goal):
        goal = _random_goal(task_type, kind, rng)
    scenario = _scenario(goal, kind, rng, hidden=rng.random() < _HIDDEN_SHARE)
    return GeneratedTask(scenario, Instruction(sentence_for(goal)), goal)


def scenario_for(goal: Goal, seed: int, room: str = "") -> Scenario:
    """A room in which the goal is solvable and not yet met; by default, of a fitting kind."""
    if reason := obstacle_to(goal):
        raise InputError(reason)
    rng = Random(f"room {seed}")

    def suitability(kind: RoomKind) -> int:
        usual = f"{kind.essentials} {kind.extras} {kind.items} {kind.destinations}".split()
        return sum(name in usual for name in (*fixtures_for(goal), *items_for(goal)))

    kinds = kinds_named(room)
    return _scenario(goal, max(rng.sample(kinds, len(kinds)), key=suitability), rng)


def _random_goal(task_type: TaskType, kind: RoomKind, rng: Random) -> Goal:
    items = kind.items.split()
    item = rng.choice(items)
    if task_type is TaskType.LOOK_IN_LIGHT:
        return Goal(task_type, item, toggle_target=rng.choice(LAMPS))
    vessels = [name for name in items if name in VESSELS]
    return Goal(
        task_type,
        item,
        rng.choice(kind.destinations.split()),
        rng.choice(vessels) if task_type is TaskType.STACK else "",
        object_sliced=item in FLESH and rng.random() < 0.35,
    )


def _suits(item: str, place: str) -> bool:
    return item in _SUITED.get(place, item).split()


def _sensible(goal: Goal) -> bool:
    suited = all(_suits(goal.object_target, place) for place in fixtures_for(goal))
    if goal.task_type is TaskType.STACK:
        lies_flat = size_of(goal.item)[0] < VESSELS[goal.mrecep_target][1]
        suited = suited and lies_flat and goal.object_target not in VESSELS
    return suited and goal.parent_target != APPLIANCES.get(goal.task_type)


def _scenario(goal: Goal, kind: RoomKind, rng: Random, hidden: bool = False) -> Scenario:
    for _ in range(_ATTEMPTS):
        room = build_room(kind, fixtures_for(goal), rng)
        if room and (scenario := _populated(room, goal, kind, rng, hidden)):
            return scenario
    raise InputError(f"no generated {kind.name} has space for {goal.object_target}")


def _populated(
    room: Room, goal: Goal, kind: RoomKind, rng: Random, hidden: bool
) -> Scenario | None:
    """With `hidden`, the goal's object starts in a closed container, if one suits it."""
    scatter = Scatter(room, rng)
    required, usual = items_for(goal), kind.items.split()
    if goal.task_type is not TaskType.LOOK_IN_LIGHT:
        hosts = (it for it in room.fixtures if it.model.category == goal.parent_target)
        if not (host := next((it for it in hosts if has_space(it, goal)), None)):
            return None
        count = 2 if goal.task_type is TaskType.PICK_TWO else 1
        scatter.keep_clear(host, count * size_of(goal.mrecep_target or goal.item)[0])
    clutter = rng.sample(usual, min(len(usual), rng.randint(13, 19)))
    for index, category in enumerate(required + clutter):
        model = item_model(category, rng)
        # Goals match by substring, so a pencil on the desk would already be a pen on the desk.
        counts = any(name in category for name in required)
        surfaces = SURFACES - {goal.parent_target} if counts else SURFACES
        stores = {it for it in CONTAINERS if _suits(category, it)} - {*fixtures_for(goal)}
        hide = (hidden and index == 0) if index < len(required) else rng.random() < 0.25
        placed = (hide and scatter.add(model, stores)) or scatter.add(model, surfaces)
        if not placed and index < len(required):
            return None
    pose = lattice_pose(*rng.choice(sorted(room.free_cells)), rng.randrange(4))
    return Scenario(room, tuple(scatter.movables), Viewpoint(pose, START_TILT_RAD, CAMERA_HEIGHT_M))
