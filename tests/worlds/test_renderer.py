import math
from dataclasses import replace

import numpy as np
import pytest

from scout.core.errors import InputError
from scout.core.geometry import Camera, Point, Pose2D, Viewpoint, transform_points
from scout.worlds.generated.shapes import ball, box, translation
from scout.worlds.renderer import Renderer
from scout.worlds.room import Light, Material, Model, Part, Placement, Room
from scout.worlds.thing import Thing

CAMERA = Camera.from_fov(64, 64, 1.0)
VIEW = Viewpoint(Pose2D(), 0.0, 1.0)
GREY = Material((0.4, 0.4, 0.4))
HEADLAMP = Light("point", (1.0, 1.0, 1.0), Point(0.0, 0.0, 1.0))


def thing(primitives, x, y=0.0, z=0.0):
    return Thing(Placement("Box", Model("Box", (Part(primitives),)), translation(x, y, z)))


def wall(paint=GREY, x=2.0):
    return thing(box(paint, 0.1, 20, 20).at(0.05, 0, -10).primitives(), x)


def draw(things, camera=CAMERA, lights=(HEADLAMP,)):
    fixtures = tuple(Placement(it.id, it.model, it.pose) for it in things)
    renderer = Renderer(camera)
    renderer.load(Room("Test", fixtures, frozenset(), lights, ((0.3, 0.3, 0.3),) * 3), things)
    return renderer.render(things, VIEW)


@pytest.mark.parametrize("seed", range(8))
def test_any_camera_draws_a_thing_where_it_projects(seed):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(61, 200, 2).tolist()
    centre = rng.uniform(0.2, 0.8, 2) * (width, height)
    camera = Camera(width, height, *rng.uniform(80, 200, 2), *centre)
    pixel = rng.uniform(0.3, 0.7, 2) * (width, height)
    optical = 2 * np.append((pixel - centre) / (camera.fx, camera.fy), 1)
    place = transform_points(VIEW.world_from_optical(), optical)
    frame = draw([thing(box(GREY, 0.002, 0.2, 0.2).up(-0.1).primitives(), *place)], camera)
    assert frame.rgb.shape == (height, width, 3)
    assert np.argwhere(frame.things == 0).mean(0)[::-1] + 0.5 == pytest.approx(pixel, abs=0.6)
    assert frame.depth_m[frame.things == 0] == pytest.approx(2, abs=0.005)


def test_a_single_pixel_is_drawn():
    assert draw([wall()], Camera.from_fov(1, 1, 1.0)).things.tolist() == [[0]]


@pytest.mark.parametrize(
    "change",
    [{"width": 0}, {"height": -3}, {"width": 10**6}, {"fx": 0}, {"fy": math.inf}, {"cx": math.nan}],
)
def test_an_absurd_camera_is_refused(change):
    with pytest.raises(InputError, match=r"each side|focal lengths"):
        Renderer(replace(CAMERA, **change))


def test_a_polished_surface_has_a_highlight_where_it_mirrors_a_light():
    polished, rough = (draw([wall(replace(GREY, roughness=it))]).rgb[..., 0] for it in (0.25, 1.0))
    assert int(polished[32, 32]) > int(rough[32, 32]) + 60
    assert polished[2, 2] <= rough[2, 2]


def test_metal_mirrors_a_bright_ceiling_and_a_dark_floor():
    def top_to_bottom(metallic):
        paint = Material((0.8, 0.8, 0.8), metallic=metallic, roughness=0.2)
        frame = draw([thing(ball(paint, 1.0).primitives(), 2, 0, 0.5)], lights=())
        return frame.rgb[22, 32, 0] / frame.rgb[42, 32, 0]

    assert top_to_bottom(1.0) > 1.5
    assert top_to_bottom(0.0) == pytest.approx(1, abs=0.02)


def test_a_surface_with_no_opacity_shows_in_masks_only():
    frame = draw([wall(), wall(replace(GREY, opacity=0.0, alpha_mode="BLEND"), x=1.0)])
    assert (frame.things == 1).all()
    assert np.array_equal(frame.rgb, draw([wall()]).rgb)


@pytest.mark.parametrize(("x", "shows"), [(1.0, True), (3.0, False)])
def test_running_water_shows_in_colour_only_and_not_through_walls(x, shows):
    blue = Material((0.0, 0.0, 1.0), opacity=0.7, alpha_mode="BLEND")
    (dry,) = box(replace(blue, opacity=0.0), 0.1, 0.1, 2).primitives()
    things = [wall(), thing((replace(dry, material_on=blue),), x)]
    off = draw(things)
    things[1].switch(True)
    on = draw(things)
    assert (on.rgb != off.rgb).any() == shows
    assert np.array_equal(on.things, off.things)
    assert np.array_equal(on.depth_m, off.depth_m)
