"""Values survive conversion and ROS's own serialisation."""

import array
import math
from dataclasses import fields, is_dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from rclpy.serialization import deserialize_message, serialize_message
from scipy.spatial.transform import Rotation
from scout_interfaces.action import ExecuteTask, Interact
from sensor_msgs.msg import CameraInfo, Image

from scout.core.action import Action, Outcome, Result, Status, TaskReport, Verb
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.geometry import Camera, Point, Pose2D, Viewpoint
from scout.core.protocols import PlanRequest
from scout.core.scene import Detection, RememberedObject, SemanticGrid
from scout.ros.convert import actions, geometry, images, scene
from scout.ros.link import PeerError

seeded = settings(derandomize=True, max_examples=30, deadline=None, database=None)
HEADER = geometry.header(1)

stamps = st.integers(0, 2**31 * 10**9 - 1)
# Ints and numpy scalars too: rclpy garbles them unless they are converted.
metres = st.floats(-100, 100) | st.integers(-100, 100) | st.floats(-9, 9, width=32).map(np.float32)
angles = st.floats(-math.pi, math.pi)
points = st.builds(Point, metres, metres, metres)
poses = st.builds(Pose2D, metres, metres, angles)
pose_lists = st.lists(poses, max_size=4).map(tuple)
viewpoints = st.builds(Viewpoint, poses, st.floats(-1.5, 1.5), st.floats(0, 2))
categories = st.sampled_from(CATEGORIES)
shapes = st.tuples(st.integers(1, 9), st.integers(1, 9))
masks = arrays.arrays(bool, shapes)
interactions = st.sampled_from(list(Verb)[5:])


@st.composite
def grids(draw):
    shape = draw(st.tuples(st.integers(0, 6), st.integers(0, 6)))
    corner = [draw(st.integers(-999, 999)) for _ in range(2)]
    layers = [draw(arrays.arrays(np.uint8, shape)) for _ in range(4)]
    return SemanticGrid(draw(st.floats(0.01, 1)), *corner, *layers)


def wire(message):
    return deserialize_message(serialize_message(message), type(message))


def assert_same(received, sent):
    if is_dataclass(sent):
        for field in fields(sent):
            assert_same(getattr(received, field.name), getattr(sent, field.name))
    elif isinstance(sent, np.ndarray):
        np.testing.assert_array_equal(received, sent, strict=True)
    else:
        assert received == sent


@seeded
@given(arrays.arrays(np.uint8, shapes.map(lambda shape: (*shape, 3))))
def test_an_image_survives_even_as_a_flipped_view(rgb):
    assert_same(images.rgb_from_msg(wire(images.rgb_to_msg(rgb[::-1], HEADER))), rgb[::-1])


def test_images_are_laid_out_as_cv_bridge_writes_them():
    rgb = images.rgb_to_msg(np.arange(12, dtype=np.uint8).reshape(1, 4, 3), HEADER)
    assert (rgb.height, rgb.width, rgb.step, rgb.encoding, rgb.is_bigendian) == (
        1,
        4,
        12,
        "rgb8",
        0,
    )
    assert list(rgb.data) == list(range(12))
    mask = images.mask_to_msg(np.array([[True, False]]), HEADER)
    assert (mask.step, mask.encoding, list(mask.data)) == (2, "mono8", [255, 0])


def test_the_padding_of_rows_is_dropped():
    image = Image(height=2, width=1, step=4, encoding="rgb8", data=array.array("B", range(8)))
    assert images.rgb_from_msg(image).tolist() == [[[0, 1, 2]], [[4, 5, 6]]]


@pytest.mark.parametrize(
    "change", [{"encoding": "16UC1"}, {"height": 3}, {"step": 2}, {"width": 0}]
)
def test_a_malformed_image_is_refused(change):
    layout = {"height": 2, "width": 1, "step": 3, "encoding": "rgb8"} | change
    with pytest.raises(InputError):
        images.rgb_from_msg(Image(data=array.array("B", range(6)), **layout))


@seeded
@given(st.integers(2, 4000), st.integers(2, 4000), st.floats(0.1, 3))
def test_a_calibration_survives_and_puts_pixel_centres_at_whole_numbers(width, height, fov_rad):
    camera = Camera.from_fov(width, height, fov_rad)
    info = wire(images.camera_to_msg(camera, HEADER))
    assert images.camera_from_msg(info) == camera
    assert info.k[2] == (width - 1) / 2


def test_an_uncalibrated_camera_is_refused():
    with pytest.raises(InputError, match="not calibrated"):
        images.camera_from_msg(CameraInfo())


@seeded
@given(viewpoints, stamps)
def test_a_viewpoint_survives(viewpoint, stamp_ns):
    odometry = wire(geometry.pose_to_odometry(viewpoint.pose, stamp_ns))
    joints = wire(geometry.viewpoint_to_joints(viewpoint, stamp_ns))
    received = geometry.viewpoint_from_msgs(odometry, joints)
    assert geometry.stamp_of(odometry) == geometry.stamp_of(joints) == stamp_ns
    assert (received.pose.x, received.pose.y) == (viewpoint.pose.x, viewpoint.pose.y)
    assert (received.tilt_rad, received.height_m) == (viewpoint.tilt_rad, viewpoint.height_m)
    assert abs(received.pose.yaw_rad - viewpoint.pose.yaw_rad) < 1e-15


@seeded
@given(viewpoints)
def test_the_tf_tree_leads_from_the_map_to_the_optical_frame(viewpoint):
    static, moving = geometry.static_transforms(), geometry.viewpoint_to_tf(viewpoint, 1)
    below = {link.header.frame_id: link for link in (*static.transforms, *moving.transforms)}
    frame, matrix = geometry.MAP_FRAME, np.eye(4)
    while frame != geometry.OPTICAL_FRAME:
        q, t = below[frame].transform.rotation, below[frame].transform.translation
        step = np.eye(4)
        step[:3, :3] = Rotation.from_quat([q.x, q.y, q.z, q.w]).as_matrix()
        step[:3, 3] = t.x, t.y, t.z
        frame, matrix = below[frame].child_frame_id, matrix @ step
    np.testing.assert_allclose(matrix, viewpoint.world_from_optical(), atol=1e-9)


def test_a_pose_that_is_not_finite_is_refused():
    with pytest.raises(InputError):
        geometry.path_from_msg(geometry.path_to_msg([Pose2D(math.nan)], 1))


def test_a_path_on_the_grid_survives_exactly():
    path = tuple(Pose2D(0.25 * turn, -0.1, turn * math.pi / 2) for turn in range(-2, 3))
    assert geometry.path_from_msg(wire(geometry.path_to_msg(path, 1))) == path


@seeded
@given(grids())
def test_a_semantic_grid_survives(grid):
    assert_same(scene.grid_from_msg(wire(scene.grid_to_msg(grid, 1))), grid)


def test_occupancy_runs_from_the_corner_of_the_first_cell():
    fits = np.array([[0, 1, 255], [128, 0, 0]], np.uint8)
    occupancy = wire(scene.grid_to_occupancy(SemanticGrid(0.25, -2, 4, fits, fits, fits, fits), 1))
    info = occupancy.info
    assert list(occupancy.data) == [-1, 100, 0, 50, -1, -1]
    assert (info.width, info.height, info.resolution) == (3, 2, 0.25)
    assert (info.origin.position.x, info.origin.position.y) == (-0.625, 0.875)


@seeded
@given(
    st.lists(
        st.builds(
            RememberedObject,
            *(st.integers(0, 99), categories, points, metres, metres, st.tuples(points, points)),
            st.lists(st.tuples(categories, metres), max_size=2).map(tuple),
            st.lists(points, max_size=2).map(tuple),
        ),
        max_size=4,
    )
)
def test_remembered_objects_survive(objects):
    assert scene.objects_from_msg(wire(scene.objects_to_msg(tuple(objects), 1))) == tuple(objects)


@seeded
@given(arrays.arrays(np.float32, shapes, elements=st.floats(-(2.0**60), 2.0**60, width=32)))
def test_features_and_probabilities_survive(values):
    assert_same(scene.features_from_msg(wire(scene.features_to_msg(values, 1))), values)
    row = values[0]
    assert_same(scene.manipulability_from_msg(wire(scene.manipulability_to_msg(row, 1))), row)


@seeded
@given(st.builds(Detection, categories, masks, points, metres, metres))
def test_a_detection_survives(detection):
    assert_same(scene.detection_from_msg(wire(scene.detection_to_msg(detection, 1))), detection)


@seeded
@given(st.builds(PlanRequest, stamps, poses, st.none() | points, metres, metres, *[pose_lists] * 3))
def test_a_plan_request_survives(request_):
    assert scene.plan_request_from_msg(wire(scene.plan_request_to_msg(request_))) == request_


@seeded
@given(st.builds(Action, interactions, st.none() | masks, categories, st.none() | points))
def test_an_interaction_survives(action):
    assert_same(actions.interaction_from_msg(wire(actions.interaction_to_msg(action, 1))), action)


@pytest.mark.parametrize("verb", ["", "Juggle", Verb.MOVE_AHEAD.value])
def test_interact_takes_only_its_own_verbs(verb):
    with pytest.raises(InputError, match="PickupObject"):
        actions.interaction_from_msg(Interact.Goal(verb=verb))


@seeded
@given(st.builds(Outcome, st.sampled_from(Status), stamps, viewpoints))
def test_an_outcome_survives(outcome):
    assert actions.outcome_from_msg(wire(actions.outcome_to_msg(outcome))) == outcome


@pytest.mark.parametrize("result", Result)
def test_every_result_has_a_code(result):
    report = TaskReport(result, "café")
    assert actions.report_from_msg(wire(actions.report_to_msg(report))) == report


def test_a_failure_of_the_graph_is_raised_and_not_reported():
    result = ExecuteTask.Result(code=ExecuteTask.Result.PEER_FAILED, message="no planner")
    with pytest.raises(PeerError, match="no planner"):
        actions.report_from_msg(result)
