import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from scout.alfred.episodes import load_free_cells
from scout.core.errors import InputError
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.core.grid import STEP_M
from scout.robot.judge import anything_changed
from scout.worlds.boxes import Boxes
from scout.worlds.generated.shapes import box, translation
from scout.worlds.gltf import RoomFile, load_room
from scout.worlds.looks.dress import dressed
from scout.worlds.looks.meshes import slab, spun
from scout.worlds.renderer import Renderer
from scout.worlds.room import Material, Model, Part, Placement, Room
from scout.worlds.thing import Thing

GREY = Material((0.5, 0.5, 0.5))
CAMERA = Camera.from_fov(300, 300, math.radians(60))
SWITCHED = ("Faucet", "Microwave", "DeskLamp", "FloorLamp")
EYE_M = 1.576


@pytest.fixture(scope="module")
def load(alfred, rooms):
    @cache
    def plain(number):
        name = f"FloorPlan{number}"
        return load_room(rooms / f"{name}.glb", load_free_cells(alfred, name, STEP_M))

    return plain


def small_room(*fixtures):
    return RoomFile(Room("Small", fixtures, frozenset(), (), ((0.3, 0.3, 0.3),) * 3), {}, 0.0)


def fixture(category, shape, **traits):
    return Placement(category, Model(category, (Part(shape.primitives()),), **traits), np.eye(4))


def models(loaded):
    whole = [*(it.model for it in loaded.room.fixtures), *loaded.movables.values()]
    return whole + [piece for model in whole for piece, _ in model.slices]


def looks(loaded, category):
    model = next(it for it in models(loaded) if it.category == category)
    return [
        (it.positions.tobytes(), it.material.color, np.asarray(it.material.texture).tolist())
        for part in model.parts
        for it in part.primitives
    ]


def stances(room, thing):
    """On ALFRED's grid, about 0.9 m from the top of a thing and facing it."""
    *middle, _ = thing.shape.corners.mean(0)
    drop = EYE_M - (thing.shape.corners[1, 2] - 0.2)
    places = (STEP_M * np.array(sorted(room.free_cells))).tolist()
    for x, y in sorted(places, key=lambda place: abs(math.dist(place, middle) - 0.9)):
        bearing = math.atan2(middle[1] - y, middle[0] - x)
        yaw = round(bearing / (math.pi / 2)) * math.pi / 2
        if abs(bearing - yaw) < 0.4:
            yield Viewpoint(Pose2D(x, y, yaw), math.atan2(drop, math.dist((x, y), middle)), EYE_M)


def off_and_on(renderer, things, thing, viewpoint):
    for is_on in (False, True):
        thing.switch(is_on)
        yield renderer.render(things, viewpoint)


@pytest.mark.parametrize("seed", range(5))
def test_smooth_surfaces_face_the_way_of_their_normals(seed):
    rng = np.random.default_rng(seed)
    door = slab(GREY, np.zeros(3), rng.uniform(0.1, 1, 3), 0.03, rng.uniform(0, 0.02))
    vase = spun(GREY, [(rng.uniform(0.8, 1), z) for z in range(4)], 12, rng.uniform(0.6, 1))
    for surface, inside in ((door, door.positions.mean(0)), (vase, (0, 0, 1.5))):
        a, b, c = surface.positions[surface.triangles].transpose(1, 0, 2)
        faces = np.cross(b - a, c - a)
        assert ((faces * surface.normals[surface.triangles].sum(1)).sum(1) > -1e-9).all()
        assert ((faces * (a - inside)).sum(1) > -1e-9).all()


def test_a_lamp_with_no_light_or_glow_of_its_own_gets_both():
    lamp = fixture("DeskLamp", box(GREY, 0.2, 0.2, 0.4).at(1, 0, 0.8))
    room = dressed(small_room(lamp, fixture("Structure", box(GREY, 0.1, 4, 3).at(2)))).room
    things, renderer = [Thing(it) for it in room.fixtures], Renderer(CAMERA)
    renderer.load(room, things)
    off, on = off_and_on(renderer, things, things[0], Viewpoint(Pose2D(), 0.0, 1.0))
    for index in (0, 1):
        assert on.rgb[on.things == index].mean() > off.rgb[off.things == index].mean() + 5


def test_water_falls_from_the_spout_to_the_bottom_of_the_basin():
    neck = box(GREY, 0.02, 0.02, 0.3).up(0.9) + box(GREY, 0.2, 0.02, 0.02).at(0.1, 0, 1.18)
    faucet = fixture("Faucet", neck + box(GREY, 0.02, 0.02, 0.05).at(0.2, 0, 1.13))
    volume = Boxes.between(np.array([0.05, -0.3, 0.0]), np.array([0.5, 0.3, 0.15]))
    basin = Placement("Basin", Model("SinkBasin", (Part(receptacles=volume),)), translation(z=0.7))
    running = Thing(dressed(small_room(faucet, basin)).room.fixtures[0])
    running.switch(True)
    water, pose = running.shape.parts[-1]
    corners = water.bounds.moved(pose).corners()[0]
    assert corners.mean(0)[:2] == pytest.approx((0.2, 0), abs=0.005)
    assert (corners[:, 2].min(), corners[:, 2].max()) == pytest.approx((0.7, 1.13), abs=0.005)


def test_a_microwave_with_its_own_mesh_gets_a_glowing_door():
    body, door = (Part(box(GREY, depth, 0.5, 0.3).primitives()) for depth in (0.3, 0.02))
    model = Model("Microwave", (body, replace(door, poses={"closed": np.eye(4)})))
    (placed,) = dressed(small_room(Placement("Microwave", model, np.eye(4)))).room.fixtures
    assert [bool(it.primitives[0].material_on) for it in placed.model.parts] == [False, True]


@pytest.mark.parametrize("category", ["Fridge", "Microwave", "Laptop"])
def test_a_stand_in_that_lacks_its_door_is_refused_by_name(category):
    with pytest.raises(InputError, match=f"Small: the stand-in {category}"):
        dressed(small_room(fixture(category, box(GREY, 1, 1, 1), stand_in=True)))


@pytest.mark.parametrize("number", [1, 2, 8, 13, 21, 201, 301, 401])
def test_only_what_is_drawn_changes(load, number):
    for before, after in zip(models(load(number)), models(dressed(load(number))), strict=True):
        assert after.bounds.corners() == pytest.approx(before.bounds.corners(), abs=0.004)
        for old, new in zip(before.parts, after.parts, strict=False):
            for name in ("colliders", "receptacles", "visibility_points", "rest", "poses"):
                assert getattr(new, name) is getattr(old, name)


@pytest.mark.parametrize(
    ("category", "number"),
    [
        ("Fridge", 1),
        ("Microwave", 1),
        ("Pot", 1),
        ("Bread", 1),
        ("BreadSliced", 1),
        ("Laptop", 301),
    ],
)
def test_a_stand_in_s_look_is_fixed_by_its_room_s_name(load, category, number):
    plain = load(number)
    renamed = replace(plain, room=replace(plain.room, name="Elsewhere"))
    assert looks(dressed(plain), category) == looks(dressed(plain), category)
    assert looks(dressed(plain), category) != looks(dressed(renamed), category)


@pytest.mark.parametrize("number", [1, 13, 201, 301, 401, 420])
def test_every_switch_shows_in_the_picture_and_water_in_no_mask(load, number):
    room = dressed(load(number)).room
    things, renderer = [Thing(it) for it in room.fixtures], Renderer(CAMERA)
    renderer.load(room, things)
    switched = [it for it in things if it.category in SWITCHED]
    assert switched
    for thing in switched:
        pairs = (tuple(off_and_on(renderer, things, thing, it)) for it in stances(room, thing))
        off, on = next(it for it in pairs if (it[0].things == things.index(thing)).sum() > 60)
        assert anything_changed(off.rgb, on.rgb), thing.id
        if sum(bool(part.poses) for part in thing.model.parts) == 1:  # no handle turns
            assert np.array_equal(off.things, on.things), thing.id
