import numpy as np
import pytest

from scout.core.action import Status
from scout.core.geometry import Pose2D
from scout.core.grid import LOOK_RAD
from scout.robot.grid_robot import GridRobot
from scout.robot.judge import anything_changed, view_moved
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec, load_task


@pytest.fixture
def session():
    started = Session()
    started.start(load_task(TaskSpec(seed=2)))
    return started


def test_dead_reckoning_from_frames_alone_follows_the_true_pose(session):
    frames, rng = [], np.random.default_rng(0)
    robot, origin = GridRobot(session, frames.append), session.simulator.viewpoint.pose.matrix()
    robot.reset()
    outcome = robot.latest()
    while outcome.status is not Status.EPISODE_OVER:
        pose = outcome.viewpoint.pose
        outcome = robot.navigate(
            pose.advanced(0.25) if rng.random() < 0.8 else pose.turned(1.6), 2 * LOOK_RAD
        )
        assert np.allclose(
            origin @ outcome.viewpoint.pose.matrix(), session.simulator.viewpoint.pose.matrix()
        )
    assert len(session.refusals) == 10
    assert (np.diff([frame.stamp_ns for frame in frames]) > 0).all()


@pytest.mark.parametrize("sigma", [0, 2, 6])
def test_sensor_noise_is_no_change_but_a_step_or_a_small_object_is(session, sigma):
    rng = np.random.default_rng(0)

    def noisy(rgb):
        return np.clip(rgb + rng.normal(0, sigma, rgb.shape), 0, 255).astype(np.uint8)

    before = session.image
    touched = before.copy()
    touched[100:112, 100:112] ^= 128
    robot = GridRobot(session, lambda _: None)
    robot.reset()
    robot.navigate(Pose2D(), 3 * LOOK_RAD)
    assert not anything_changed(noisy(before), noisy(before))
    assert anything_changed(noisy(before), noisy(touched))
    assert not view_moved(noisy(before), noisy(touched))
    assert view_moved(noisy(before), noisy(session.image))
