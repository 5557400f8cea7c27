import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scout.core.errors import InputError
from scout.core.geometry import Pose2D, wrap_angle
from scout.robot.transforms import NoTransformError, TransformTree, planar

seeded = settings(derandomize=True, max_examples=50, deadline=None, database=None)
poses = st.builds(Pose2D, st.floats(-99, 99), st.floats(-99, 99), st.floats(-math.pi, math.pi))


def numbers(pose):
    return pose.x, pose.y, 0, 0, 0, math.sin(pose.yaw_rad / 2), math.cos(pose.yaw_rad / 2)


@seeded
@given(poses, poses, poses)
def test_a_lookup_crosses_branches(base, left, right):
    tree = TransformTree()
    tree.add("odom", "base", 5, numbers(base))
    tree.add("/base", "left", None, numbers(left))
    tree.add("base", "right", None, numbers(right))
    across = right.seen_from(left).matrix()
    np.testing.assert_allclose(tree.lookup("left", "right", 0), across, atol=1e-9)
    down = base.matrix() @ left.matrix()
    np.testing.assert_allclose(tree.lookup("odom", "left", 5), down, atol=1e-9)


@seeded
@given(poses, st.floats(-0.3, 0.3), st.permutations([0, 1, 1, 2]), st.integers(0, 200))
def test_poses_are_interpolated_in_any_order_and_across_a_half_turn(start, turn_rad, order, stamp):
    tree = TransformTree()
    for n in order:
        pose = Pose2D(start.x + n, start.y, start.turned(n * turn_rad).yaw_rad)
        tree.add("odom", "base", 100 * n, numbers(pose))
    found = planar(tree.lookup("odom", "base", stamp))
    assert found.x == pytest.approx(start.x + stamp / 100, abs=1e-9)
    assert abs(wrap_angle(found.yaw_rad - start.yaw_rad - turn_rad * stamp / 100)) < 1e-3


def test_nothing_is_extrapolated_and_a_missing_link_is_named():
    tree = TransformTree()
    tree.add("odom", "base", 10, numbers(Pose2D()))
    tree.add("head", "eye", None, numbers(Pose2D()))
    with pytest.raises(NoTransformError, match="at the image's time"):
        tree.lookup("odom", "base", 11)
    with pytest.raises(NoTransformError, match="end at odom and at head"):
        tree.lookup("base", "eye", 10)


@pytest.mark.parametrize("pose", [(math.nan, 0, 0, 0, 0, 0, 1), (0,) * 7])
def test_a_pose_that_is_none_is_refused(pose):
    with pytest.raises(InputError):
        TransformTree().add("odom", "base", 1, pose)
