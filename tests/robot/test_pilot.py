"""Driving and safety, with the real networks on the mock robot."""

import math
from itertools import pairwise

import numpy as np
import pytest

from scout.core.action import Result, Status
from scout.core.geometry import Pose2D, Viewpoint
from scout.core.grid import LOOK_RAD, STEP_M, cell_of
from scout.core.scene import NEVER_SEEN_DM, SemanticGrid
from scout.language.parser import GoalParser
from scout.planning.short_term import ManipulabilityModel
from scout.policy.switch_policy import SwitchPolicy
from scout.robot.base_control import STILL, Velocity
from scout.robot.clearance import Clearance, Floor
from scout.robot.hazards import HaltError, Hazard
from scout.robot.settings import load_robot
from scout.rollout.agent import LocalPlanners
from scout.rollout.tasks import TaskSpec
from scout.worlds.mock_robot.webcam import CAMERA

OPEN_FLOOR = TaskSpec(seed=3)  # it starts with free floor ahead
TILT_RAD = 2 * LOOK_RAD
FIXED = {"head.joint": "", "head.topic": ""}


@pytest.fixture
def rig(make_rig):
    armed = make_rig(OPEN_FLOOR)
    armed.pilot.arm()
    return armed


def start_moving(rig):
    rig.pilot.navigate(Pose2D(0, 0, math.pi / 2), TILT_RAD)
    while rig.chassis.velocity == STILL:
        rig.tick()


def test_steps_and_turns_arrive_within_the_limits(rig):
    start, base = rig.session.simulator.viewpoint.pose, rig.robot.base
    for goal in (Pose2D(STEP_M), Pose2D(2 * STEP_M), Pose2D(2 * STEP_M, 0, math.pi / 2)):
        assert rig.navigate(goal, TILT_RAD).status is Status.DONE
        error = rig.session.simulator.viewpoint.pose.seen_from(start).seen_from(goal)
        assert (error.x, error.y, error.yaw_rad) == pytest.approx((0, 0, 0), abs=0.06)
    speeds = np.array([velocity for _, velocity in rig.commands])
    assert (np.abs(speeds) <= (base.max_speed_m_s, base.max_turn_rad_s)).all()
    most = np.array([base.max_accel_m_s2, base.max_turn_accel_rad_s2]) / base.rate_hz
    assert (np.abs(np.diff(speeds, axis=0)) <= most + 1e-9).all()
    assert rig.commands[-1][1] == STILL


@pytest.mark.parametrize(
    ("source", "hazard", "limit"),
    [
        ("camera", Hazard.STALE_CAMERA, {"safety.camera_timeout_s": 0.5}),
        ("pose", Hazard.STALE_POSE, {"safety.pose_timeout_s": 0.3}),
        ("map", Hazard.STALE_MAP, {"safety.map_timeout_s": 0.5}),
    ],
)
def test_stale_data_stops_the_base_within_200_ms_and_then_fails_by_name(
    make_rig, source, hazard, limit
):
    rig = make_rig(OPEN_FLOOR, **limit, **{"base.max_turn_rad_s": 0.4, "safety.patience_s": 1})
    rig.pilot.arm()
    start_moving(rig)
    rig.silent.add(source)
    mapped = len(rig.frames)
    with pytest.raises(HaltError) as halt:
        rig.finish()
    assert halt.value.hazard is hazard
    newest_ns = {
        "camera": lambda: rig.senses.newest_picture.stamp_ns,
        "pose": lambda: rig.senses.newest_pose()[0],
        "map": lambda: rig.frames[mapped].stamp_ns + 1e8,  # when it was sent
    }[source]()
    stale_s = newest_ns / 1e9 + next(iter(limit.values()))
    stopped_s = [later for (_, it), (later, _) in pairwise(rig.commands) if it != STILL][-1]
    assert stale_s <= stopped_s <= stale_s + 0.2


def test_a_short_outage_only_pauses_a_move(rig):
    start_moving(rig)
    rig.lost.add("scene_model")
    rig.pilot.guard()
    assert rig.commands[-1][1] == STILL
    rig.tick()
    rig.lost.clear()
    assert rig.finish().viewpoint.pose.yaw_rad == pytest.approx(math.pi / 2, abs=0.05)


def test_a_jump_in_odometry_disarms(rig):
    start_moving(rig)
    rig.chassis.odometry = rig.chassis.odometry.advanced(5)
    for _ in range(3):
        rig.tick()
    assert rig.commands[-1][1] == STILL
    with pytest.raises(HaltError, match="odometry jumped"):
        rig.pilot.check_armed()


@pytest.mark.parametrize(("clear_m", "steps"), [(0.2, 0), (0.45, 1)])
def test_a_fixed_camera_enters_unseen_cells_only_in_the_declared_circle(make_rig, clear_m, steps):
    rig = make_rig(OPEN_FLOOR, **FIXED, **{"safety.clear_radius_m": clear_m})
    rig.pilot.arm()
    for _ in range(3):  # at a tilt of 30°, the floor shows from 0.84 m on
        outcome = rig.navigate(Pose2D(2.0), TILT_RAD)
    assert (outcome.status, cell_of(outcome.viewpoint.pose)) == (Status.FAILED, (steps, 0))


@pytest.mark.parametrize("beyond", [Pose2D(0, -40.0), Pose2D(40.0)], ids=["wall", "table"])
def test_it_stops_short_of_what_is_in_its_way(rig, beyond):
    for _ in range(30):
        outcome = rig.navigate(beyond, 3 * LOOK_RAD)
        if outcome.status is Status.FAILED:
            break
    assert (outcome.status, rig.bumps) == (Status.FAILED, [])
    ahead = Pose2D(yaw_rad=math.atan2(beyond.y, beyond.x))
    assert outcome.viewpoint.pose.seen_from(ahead).x > STEP_M


def test_a_stalled_base_backs_up_and_the_step_fails(rig, monkeypatch):
    start, drive = rig.session.simulator.viewpoint.pose, rig.chassis.drive

    def snag(velocity):
        caught = rig.session.simulator.viewpoint.pose.distance_to(start) > 0.1
        drive(STILL if caught and velocity.forward_m_s > 0 else velocity)

    monkeypatch.setattr(rig.chassis, "drive", snag)
    outcome = rig.navigate(Pose2D(STEP_M), TILT_RAD)
    assert outcome.status is Status.FAILED
    assert outcome.viewpoint.pose.x == pytest.approx(0, abs=0.04)


def test_the_maps_guess_about_a_hidden_cell_is_not_enough():
    def floor(fits, seen_from_dm):
        layers = (np.array([[it]], np.uint8) for it in (fits, 0, 0, seen_from_dm))
        clearance = Clearance(load_robot("mock"))
        clearance.grid = SemanticGrid(STEP_M, 400, -400, *layers)
        clearance.note_view(CAMERA, Viewpoint(Pose2D(98.5, -100), TILT_RAD, 1.3))
        return clearance.floor_at(Pose2D(100, -100))

    assert floor(255, NEVER_SEEN_DM) is Floor.UNSEEN
    assert (floor(255, 10), floor(100, 10)) == (Floor.FREE, Floor.BLOCKED)


def test_the_map_survives_a_trip_of_40_m(make_rig):
    rig = make_rig(OPEN_FLOOR)
    first = rig.scene.state(rig.frames[0].stamp_ns).grid
    for _ in range(4):  # only odometry moves, out of the first frame's view
        rig.chassis.odometry = rig.chassis.odometry.advanced(-0.4)
        rig.tick()
    rig.silent.add("camera")
    for _ in range(100):
        rig.chassis.odometry = rig.chassis.odometry.advanced(-0.4)
        rig.tick()
    rig.silent.clear()
    for _ in range(6):
        rig.tick()
    last = rig.scene.state(rig.frames[-1].stamp_ns).grid
    assert last.fits.shape[1] * STEP_M > 40
    far_end = last.fits[first.first_row - last.first_row :, -3:][: len(first.fits)]
    np.testing.assert_array_equal(far_end, first.fits[:, -3:])


def test_the_mock_base_stops_when_commands_do(make_rig):
    chassis = make_rig(OPEN_FLOOR).chassis
    chassis.drive(Velocity(0, 0.4))
    moving = [chassis.advance(0.1) or chassis.velocity != STILL for _ in range(8)]
    assert moving == [True] * 5 + [False] * 3


def test_the_policy_drives_a_fixed_camera_to_a_pose(make_rig):
    rig = make_rig(OPEN_FLOOR, **FIXED, **{"safety.clear_radius_m": 1.0})
    rig.pilot.arm()
    planners = LocalPlanners(rig.scene, ManipulabilityModel.load().predict)
    policy = SwitchPolicy(rig, rig.scene, planners, planners, GoalParser.load())
    assert policy.drive_to(Pose2D(0.5, 0, math.pi)).result is Result.SUCCEEDED
