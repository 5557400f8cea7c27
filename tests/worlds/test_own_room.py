import copy
import json
import math
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest
import trimesh
from PIL import Image

from scout.alfred.conventions import BODY_RADIUS_M
from scout.core.errors import InputError
from scout.core.geometry import Pose2D
from scout.core.goal import Goal, TaskType
from scout.core.grid import STEP_M
from scout.worlds.own_room import load_own_room, scenario_in
from scout.worlds.thing import Thing

MANUAL = (Path(__file__).parents[2] / "docs/rooms.md").read_text()
EXAMPLE = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1])
FLOOR, WALL, COUNTER, APPLE, FRIDGE, START = range(6)
CHILL = Goal(TaskType.COOL, "Apple", "CounterTop")


@pytest.fixture
def gltf():
    return copy.deepcopy(EXAMPLE)


@pytest.fixture
def save(tmp_path):
    def saved(gltf):
        path = tmp_path / f"room{len(list(tmp_path.iterdir()))}.gltf"
        path.write_text(json.dumps(gltf))
        return path

    return saved


def add(gltf, category, at, size, **extras):
    gltf["scenes"][0]["nodes"].append(len(gltf["nodes"]))
    node = {"mesh": 0, "translation": at, "scale": size, "extras": {"category": category} | extras}
    gltf["nodes"].append(node)


def thing(path, category):
    own = load_own_room(path)
    return next(Thing(it) for it in own.room.fixtures + own.movables if category in it.id)


@pytest.fixture
def assert_doable(assert_solvable):
    return lambda path, goal: assert_solvable(scenario_in(path, goal, seed=0), goal)


def test_a_task_can_be_done_in_the_documented_room(gltf, save, assert_doable):
    assert_doable(save(gltf), CHILL)


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
def test_the_manuals_code_runs(code):
    names = {}
    exec(code, names)
    assert names.keys() & {"scenario", "plan", "frame", "info"}


@pytest.mark.parametrize(
    "goal",
    [
        Goal(TaskType.HEAT, "Apple", "Drawer", object_sliced=True),
        Goal(TaskType.CLEAN, "Apple", "Cabinet"),
        Goal(TaskType.STACK, "Apple", "Fridge", "Bowl"),
        Goal(TaskType.LOOK_IN_LIGHT, "Apple", toggle_target="FloorLamp"),
    ],
    ids=lambda goal: goal.task_type,
)
def test_a_category_is_enough_for_every_kind_of_task(gltf, save, assert_doable, goal):
    add(gltf, "Cabinet", [-1.7, 0, 0], [0.55, 0.9, 0.6])
    add(gltf, "Microwave", [-1.7, 0.9, 0], [0.45, 0.35, 0.55])
    add(gltf, "Drawer", [1.7, 0.5, 0], [0.5, 0.22, 0.5])
    add(gltf, "Sink", [0, 0, 1.7], [0.6, 0.8, 0.45])
    add(gltf, "Faucet", [0, 0.8, 1.96], [0.05, 0.25, 0.05])
    add(gltf, "FloorLamp", [1.7, 0, 1.7], [0.2, 1.5, 0.2])
    add(gltf, "ButterKnife", [-1.15, 0.8, -1.6], [0.2, 0.02, 0.03])
    add(gltf, "Bowl", [-0.45, 0.8, -1.65], [0.2, 0.07, 0.2])
    assert_doable(save(gltf), goal)


def test_nested_scales_and_axes_are_undone(gltf, save):
    apple = thing(save(gltf), "Apple")
    assert np.allclose(apple.shape.corners, [(1.66, 0.76, 0.8), (1.74, 0.84, 0.88)], atol=1e-3)
    assert np.allclose(apple.pose[:3, :3], np.eye(3))
    assert apple.properties == {"pickupable", "sliceable"}


def test_a_mirrored_object_is_not_inside_out(gltf, save):
    gltf["nodes"][COUNTER]["scale"][0] *= -1
    volumes = thing(save(gltf), "CounterTop").shape.receptacles
    assert (volumes.centres - volumes.halves)[:, 2] == pytest.approx([0.8])


def test_the_start_node_sets_the_pose_and_otherwise_the_seed_does(gltf, save):
    gltf["nodes"][START]["rotation"] = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
    assert scenario_in(save(gltf), CHILL, 5).start.pose == Pose2D(-1, 0, math.pi / 2)
    gltf["scenes"][0]["nodes"].remove(START)
    path = save(gltf)
    first, again, other = (scenario_in(path, CHILL, seed).start for seed in (0, 0, 1))
    assert first == again != other


def test_the_floor_is_found_at_any_height_and_under_a_roof(gltf, save):
    level = load_own_room(save(gltf))
    add(gltf, "Ceiling", [0, 2.5, 0], [5, 0.1, 5])
    for index in gltf["scenes"][0]["nodes"]:
        gltf["nodes"][index]["translation"][1] += 3
    raised = load_own_room(save(gltf))
    assert raised.room.free_cells == level.room.free_cells
    assert np.allclose(raised.movables[0].pose, level.movables[0].pose, atol=1e-5)


def test_the_robot_stays_on_the_objects_side_of_a_wall(gltf, save):
    gltf["scenes"][0]["nodes"].remove(START)
    gltf["nodes"][FLOOR]["scale"] = [4, 0.1, 12]
    add(gltf, "Wall", [0, 0, 0], [4, 2.5, 0.1])
    assert {x for x, _ in load_own_room(save(gltf)).room.free_cells} <= set(range(1, 9))


@pytest.mark.parametrize("seed", range(5))
def test_free_cells_are_clear_of_furniture_at_any_angle(gltf, save, seed):
    rng = Random(seed)
    angle, size = rng.uniform(0, math.pi), [rng.uniform(0.1, 1), 0.7, rng.uniform(0.1, 1)]
    add(gltf, "Desk", [rng.uniform(-1, 1), 0, -0.2], size)
    gltf["nodes"][-1]["rotation"] = [0, math.sin(angle), 0, math.cos(angle)]
    path = save(gltf)
    desk, cells = thing(path, "Desk"), load_own_room(path).room.free_cells
    spines = np.array([(x * STEP_M, y * STEP_M, 0.3) for x, y in cells])
    gaps = np.linalg.norm(desk.model.bounds.moved(desk.pose).offsets_from(spines), axis=-1)
    assert BODY_RADIUS_M - 0.01 < gaps.min() < BODY_RADIUS_M + STEP_M


def test_given_keys_replace_what_would_be_derived(gltf, save):
    box = [0, 1.25, 0, 0.2, 0.25, 0.2, 0, 0, 0, 1]
    gltf["nodes"][COUNTER]["extras"] |= {"receptacles": [box], "colliders": [], "tool": {"x": 1}}
    gltf["nodes"][APPLE]["extras"] |= {"properties": "Pickupable"}
    path = save(gltf)
    counter = thing(path, "CounterTop").shape
    assert np.allclose(counter.receptacles.extents(), [(0.1, 0.25, 0.2)])
    assert not counter.colliders
    assert thing(path, "Apple").properties == {"pickupable"}


def test_a_node_with_an_open_pose_is_a_door(gltf, save):
    add(gltf, "Toilet", [1, 0, 0], [0.5, 0.5, 0.5])
    gltf["nodes"][-1]["children"] = [len(gltf["nodes"])]
    lid = {"translation": [0, 1, 0], "scale": [1, 0.1, 1]}
    gltf["nodes"].append({"mesh": 0, **lid, "extras": {"open": lid | {"translation": [0, 2, 0]}}})
    toilet = thing(save(gltf), "Toilet")
    assert "openable" in toilet.properties
    assert toilet.shape.corners[1, 2] == pytest.approx(0.55)
    toilet.set_open(True)
    assert toilet.shape.corners[1, 2] == pytest.approx(1.05)


def test_a_two_sided_material_shows_from_behind(gltf, save):
    gltf["materials"][0]["doubleSided"] = True
    assert len(thing(save(gltf), "CounterTop").shape.triangles) == 24


@pytest.mark.parametrize("name", ["countertop", "COUNTER_TOP", " Counter top "])
def test_a_category_may_be_spelt_loosely(gltf, save, name):
    gltf["nodes"][COUNTER]["extras"]["category"] = name
    assert "receptacle" in thing(save(gltf), "CounterTop").properties


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_a_room_that_trimesh_exported_works(assert_doable, tmp_path, suffix):
    def at(mesh, *position):
        return mesh.apply_translation(position)

    box, scene = trimesh.creation.box, trimesh.Scene()
    floor = at(box((4, 0.1, 4)), 0, -0.05, 0)
    red = Image.new("RGB", (8, 8), "red")
    floor.visual = trimesh.visual.TextureVisuals(floor.vertices[:, ::2], image=red)
    boards = [at(box((0.8, 0.03, 0.35)), 0, y, 0) for y in (0.5, 0.9)]
    sides = [at(box((0.03, 1.0, 0.35)), x, 0.5, 0) for x in (-0.41, 0.41)]
    apple = trimesh.creation.icosphere(2, 0.04)
    apple.visual.vertex_colors = (0, 255, 0, 255)
    for mesh, category, position in [
        (floor, "Floor", (0, 0, 0)),
        (trimesh.util.concatenate(boards + sides), "Shelf", (1, 0, -1.7)),
        (box((1, 0.7, 0.6)), "Desk", (-1, 0.35, -1.6)),
        (apple, "Apple", (-1, 0.74, -1.45)),
    ]:
        pose = trimesh.transformations.translation_matrix(position)
        scene.add_geometry(mesh, transform=pose, metadata={"category": category})
    scene.export(path := tmp_path / f"room{suffix}")
    shelves = thing(path, "Shelf").shape.receptacles
    assert sorted((shelves.centres - shelves.halves)[:, 2]) == pytest.approx(
        [0.515, 0.915], abs=1e-4
    )
    assert thing(path, "Apple").model.parts[0].primitives[0].material.color == pytest.approx(
        (0, 1, 0)
    )
    assert thing(path, "Floor").model.parts[0].primitives[0].material.texture[0, 0, 0] == 255
    assert_doable(path, Goal(TaskType.PICK_AND_PLACE, "Apple", "Shelf"))


@pytest.mark.parametrize(
    ("node", "change", "cause"),
    [
        (FRIDGE, {"extras": {"category": "Frige"}}, "node 4: .*'Frige': did you mean Fridge"),
        (FRIDGE, {"extras": {"category": "Fridge", "properties": ["opnable"]}}, "mean openable"),
        (FRIDGE, {"extras": {}}, "needs 1 Fridge"),
        (FRIDGE, {"scale": [700, 1700, 650]}, "in metres"),
        (FRIDGE, {"scale": [0.05, 0.05, 0.05]}, "must be over"),
        (APPLE, {"extras": {"category": "Apple", "properties": []}}, r"Apple \(pickupable\)"),
        (START, {"translation": [1, 0, -1.2]}, "doesn't fit on the floor"),
        (START, {"extras": {"category": "Mug"}}, "Mug has no mesh"),
        (FLOOR, {"scale": [0.3, 0.1, 0.3], "extras": {"category": "Floor"}}, "no floor to stand"),
    ],
)
def test_a_room_that_cannot_serve_is_refused_by_name(gltf, save, node, change, cause):
    gltf["nodes"][node] |= change
    with pytest.raises(InputError, match=rf"room0\.gltf: .*{cause}"):
        scenario_in(save(gltf), CHILL, 0)


def test_two_of_a_kind_must_both_be_there(gltf, save):
    with pytest.raises(InputError, match="needs 2 Apple"):
        scenario_in(save(gltf), Goal(TaskType.PICK_TWO, "Apple", "Fridge"), 0)


def test_a_newer_format_is_refused(gltf, save):
    gltf["scenes"][0]["extras"]["roomVersion"] = 2
    with pytest.raises(InputError, match="roomVersion is 2"):
        load_own_room(save(gltf))


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
    for key in keys:
        yield value, key
        yield from slots(value[key])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_damaged_room_loads_or_is_refused_and_never_crashes(save):
    rng, refused = Random(0), 0
    for _ in range(150):
        gltf = copy.deepcopy(EXAMPLE)
        holder, key = rng.choice(list(slots(gltf)))
        holder[key] = rng.choice([None, -1, 0, 1, 2.5, 10**30, 1e300, math.nan, "x", [], [[]], {}])
        path = save(gltf)
        try:
            assert load_own_room(path).room.free_cells
        except InputError as error:
            assert path.name in str(error)
            refused += 1
    assert refused > 50


def test_an_ithor_room_serves_as_ones_own(rooms, assert_doable):
    assert_doable(rooms / "FloorPlan1.glb", Goal(TaskType.PICK_AND_PLACE, "Apple", "Fridge"))
