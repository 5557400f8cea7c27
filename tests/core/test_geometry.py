import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scout.core.action import Verb
from scout.core.geometry import Camera, Pose2D, Viewpoint, transform_points, wrap_angle
from scout.core.grid import after_motion, cell_of, heading_of, lattice_pose

seeded = settings(derandomize=True, max_examples=50, deadline=None, database=None)
metres, angles = st.floats(-20, 20), st.floats(-10, 10)
viewpoints = st.builds(
    Viewpoint, st.builds(Pose2D, metres, metres, angles), st.floats(-1, 1.4), st.floats(0.5, 2)
)


@seeded
@given(angles)
def test_wrapping_keeps_the_direction(angle):
    wrapped = wrap_angle(angle)
    assert abs(wrapped) <= math.pi
    assert (math.cos(wrapped), math.sin(wrapped)) == pytest.approx(
        (math.cos(angle), math.sin(angle)), abs=1e-9
    )


@seeded
@given(viewpoints)
def test_the_optical_axis_meets_the_floor_ahead_of_the_base(viewpoint):
    viewpoint = Viewpoint(viewpoint.pose, math.pi / 4, viewpoint.height_m)
    on_axis = np.array([0, 0, viewpoint.height_m * math.sqrt(2)])
    ahead = viewpoint.pose.advanced(viewpoint.height_m)
    assert transform_points(viewpoint.world_from_optical(), on_axis) == pytest.approx(
        (ahead.x, ahead.y, 0), abs=1e-9
    )


@seeded
@given(viewpoints)
def test_the_camera_frame_is_a_rotation_with_x_to_the_right(viewpoint):
    rotation = viewpoint.base_from_optical()[:3, :3]
    assert np.linalg.det(rotation) == pytest.approx(1)
    assert rotation[:, 0] == pytest.approx((0, -1, 0))


@seeded
@given(st.integers(2, 40), st.integers(2, 40), st.floats(0.3, 2.5), st.floats(0.1, 9))
def test_each_ray_projects_to_its_own_pixel(width, height, fov_rad, depth_m):
    camera = Camera.from_fov(width, height, fov_rad)
    pixels, inside = camera.project(camera.rays() * depth_m)
    assert inside.all()
    assert np.allclose(pixels, np.indices((height, width))[::-1].transpose(1, 2, 0) + 0.5)


def test_a_point_behind_the_camera_is_not_in_the_image():
    assert not Camera.from_fov(10, 10, 1.0).project(np.array([0.0, 0.0, -1.0]))[1]


@seeded
@given(st.integers(-99, 99), st.integers(-99, 99), st.integers(0, 3))
def test_walking_a_square_returns_to_the_start(x, y, heading):
    viewpoint = Viewpoint(lattice_pose(x, y, heading), 0.0, 1.5)
    for verb in [Verb.MOVE_AHEAD, Verb.ROTATE_LEFT] * 4:
        viewpoint = after_motion(viewpoint, verb)
    assert (*cell_of(viewpoint.pose), heading_of(viewpoint.pose)) == (x, y, heading)
