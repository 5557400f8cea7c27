"""The hardware bridge over real DDS, with a scripted robot on a clock that the test advances."""

import array
import json
import math
import signal
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import pytest
import yaml
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from scout_interfaces.action import ExecuteTask, Interact, Navigate
from scout_interfaces.msg import Outcome
from sensor_msgs.msg import CameraInfo, Image

from scout.core.action import Action, Verb
from scout.core.geometry import Camera, Point, Pose2D, wrap_angle
from scout.robot.base_control import STILL, Velocity
from scout.ros import endpoints, qos, table
from scout.ros.calls import ActionCall, ServiceCall
from scout.ros.convert import actions, geometry, images
from scout.ros.endpoints import Topic
from scout.ros.link import Link, PeerError
from scout.ros.peers import wait_for_nodes
from scout.ros.processes import NodeProcesses

TIMEOUT_S = 90
TICK_NS = 50_000_000
CAMERA = Camera.from_fov(160, 120, math.radians(69))
ROBOT = {
    "camera": {"topic": "/cam", "info_topic": "/info", "mount": {"z_m": 1.2, "tilt_rad": 0.8}},
    "pose": {"odometry_topic": "/odom"},
    "base": {"stamped": True, "max_turn_rad_s": 2, "max_turn_accel_rad_s2": 6},
    "safety": {"patience_s": 2, "map_timeout_s": 10},
}


class ScriptedRobot:
    """`faults` maps camera, info or pose to a function from a message to those that get sent."""

    def __init__(self, link):
        self.link, self.now_ns, self.pose = link, 100 * 10**9, Pose2D(300, -200, 1)
        self.faults, self.commands = {}, []
        kinds = {
            "camera": ("/cam", Image),
            "info": ("/info", CameraInfo),
            "pose": ("/odom", Odometry),
            "clock": ("/clock", Clock),
        }
        self._send = {key: link.publisher(Topic(*it, qos.EVENTS)) for key, it in kinds.items()}
        link.subscribe(Topic("/cmd_vel", TwistStamped, qos.EVENTS), self._obey)
        self._rows = np.random.default_rng(0).bytes(CAMERA.height * (3 * CAMERA.width + 4))
        self.navigate = ActionCall(link, endpoints.NAVIGATE, TIMEOUT_S)
        self.services = {
            it: ServiceCall(link, it, TIMEOUT_S)
            for it in (endpoints.ARM, endpoints.STOP, endpoints.RESTART_MAP, endpoints.GET_OUTCOME)
        }

    @property
    def velocity(self):
        return self.commands[-1][1] if self.commands else STILL

    def tick(self):
        """While commands come, the clock waits for each command."""
        patience_s = 5 if self.velocity != STILL else 0.2 if self._answered() else 0.02
        self.now_ns += TICK_NS
        self.pose = self.velocity.carries(self.pose, TICK_NS / 1e9)
        header = geometry.header(self.now_ns, "eye")
        image = Image(header=header, height=120, width=160, step=484, encoding="bgr8")
        image.data = array.array("B", self._rows)
        messages = {
            "camera": image,
            "info": images.camera_to_msg(CAMERA, header),
            "pose": geometry.pose_to_odometry(self.pose, self.now_ns),
            "clock": Clock(clock=header.stamp),
        }
        for key, message in messages.items():
            for sent in self.faults.get(key, lambda it: [it])(message):
                self._send[key](sent)
        with suppress(PeerError):
            self.link.wait(self._answered, "a command", patience_s)

    def run_until(self, done):
        deadline = time.monotonic() + TIMEOUT_S
        while not (value := done()):
            assert time.monotonic() < deadline
            self.tick()
        return value

    def call(self, service):
        return self.services[service]()

    def arm(self):
        self.run_until(lambda: self.call(endpoints.ARM).success)

    def turn(self, yaw_rad=math.pi / 2):
        goal = Navigate.Goal(pose=geometry.pose_to_msg(Pose2D(0, 0, yaw_rad)))
        return self.navigate.send(goal)

    def start_turning(self):
        self.arm()
        handle = self.turn()
        self.run_until(lambda: self.velocity != STILL)
        return handle

    def result_of(self, handle):
        result = handle.get_result_async()
        self.run_until(result.done)
        return result.result().result

    def stops_with_no_tick(self):
        self.link.wait(lambda: self.velocity == STILL, "a zero command", TIMEOUT_S)

    def _obey(self, command):
        velocity = Velocity(command.twist.linear.x, command.twist.angular.z)
        self.commands.append((geometry.stamp_of(command), velocity))

    def _answered(self):
        return self.commands and self.commands[-1][0] >= self.now_ns


@pytest.fixture(scope="module")
def robot_file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("robot") / "robot.yaml").write_text(yaml.safe_dump(ROBOT))
    return str(path)


@pytest.fixture(scope="module")
def nodes(module_domain, robot_file):
    with NodeProcesses(table.hardware(robot_file, use_sim_time=True), "scout") as started:
        yield started


@pytest.fixture(scope="module")
def powered(nodes):
    with Link("test", nodes.namespace) as link:
        wait_for_nodes(link, nodes.children)
        yield ScriptedRobot(link)


@pytest.fixture
def robot(powered):
    yield powered
    powered.faults.clear()
    powered.call(endpoints.RESTART_MAP)
    powered.stops_with_no_tick()


def test_it_starts_disarmed_and_a_task_moves_nothing(robot):
    robot.run_until(lambda: robot.call(endpoints.GET_OUTCOME).outcome.status == Outcome.DONE)
    execute = ActionCall(robot.link, endpoints.EXECUTE_TASK, TIMEOUT_S)
    result = robot.result_of(execute.send(ExecuteTask.Goal(text="put an apple in the fridge")))
    assert (result.code, result.message[:8]) == (result.HALTED, "DISARMED")
    assert {velocity for _, velocity in robot.commands} <= {STILL}


def test_a_result_outlasts_a_leap_of_the_clock(robot):
    handle = robot.turn()
    assert robot.result_of(handle).outcome.status == Outcome.DISARMED
    robot.now_ns += 1000 * 10**9
    for _ in range(20):
        robot.tick()
    assert robot.result_of(handle).outcome.status == Outcome.DISARMED


def test_a_turn_survives_dropped_repeated_late_and_truncated_frames_and_nan_poses(robot):
    rng, held = np.random.default_rng(0), []

    def garble_image(image):
        held.append(image)
        short = Image(header=image.header, height=120, width=160, step=484, encoding="bgr8")
        return [[], [image, image], [image, held[-2:][0]], [short]][len(held) % 4]

    def garble_pose(odometry):
        if rng.random() < 0.3:
            odometry.pose.pose.position.x = math.nan
        return [odometry]

    robot.arm()
    robot.faults, start = {"camera": garble_image, "pose": garble_pose}, robot.pose
    outcome = robot.result_of(robot.turn()).outcome
    assert (outcome.status, outcome.fixed_camera) == (Outcome.DONE, True)
    assert wrap_angle(robot.pose.yaw_rad - start.yaw_rad) == pytest.approx(math.pi / 2, abs=0.1)
    assert (outcome.pose.x, outcome.pose.y) == pytest.approx((0, 0), abs=0.01)


def test_raw_images_are_read_as_reliably_as_they_are_offered(robot):
    node = robot.link.node

    def read_as(policy):
        readers = node.get_subscriptions_info_by_topic("/cam")
        return [it.qos_profile.reliability for it in readers] == [policy.reliability]

    robot.run_until(lambda: read_as(qos.RELIABLE_SENSOR))
    with robot.link.scope():
        robot.link.publisher(Topic("/cam", Image, qos.SENSOR))
        robot.run_until(lambda: read_as(qos.SENSOR))
    robot.run_until(lambda: read_as(qos.RELIABLE_SENSOR))


def _uncalibrated(_):
    return [CameraInfo(width=160, height=120)]


def _truncated(image):
    image.data.pop()
    return [image]


def _nan(odometry):
    odometry.pose.pose.orientation.w = math.nan
    return [odometry]


@pytest.mark.parametrize(
    ("sensor", "fault", "limit_s", "status", "why"),
    [
        ("camera", _truncated, 0.5, Outcome.STALE_CAMERA, "bytes"),
        ("info", _uncalibrated, 0.0, Outcome.STALE_CAMERA, "not calibrated"),
        ("pose", _nan, 0.3, Outcome.STALE_POSE, "not finite"),
    ],
)
def test_a_failed_sensor_stops_the_base_in_200_ms_and_is_named(
    robot, sensor, fault, limit_s, status, why
):
    handle = robot.start_turning()
    robot.faults, stale_ns = {sensor: fault}, robot.now_ns + limit_s * 1e9
    outcome = robot.result_of(handle).outcome
    assert (outcome.status, why in outcome.message) == (status, True)
    assert all(it == STILL for stamp_ns, it in robot.commands if stamp_ns > stale_ns + 0.2e9)
    assert why in robot.call(endpoints.ARM).message


def test_stop_needs_no_tick_and_disarms(robot):
    handle = robot.start_turning()
    robot.call(endpoints.STOP)
    robot.stops_with_no_tick()
    assert robot.result_of(handle).outcome.status == Outcome.DISARMED
    assert robot.result_of(robot.turn()).outcome.status == Outcome.DISARMED


def test_cancelling_a_task_stops_the_base_with_no_tick(robot):
    robot.arm()
    execute = ActionCall(robot.link, endpoints.EXECUTE_TASK, TIMEOUT_S)
    handle = execute.send(ExecuteTask.Goal(text="put an apple in the fridge"))
    robot.run_until(lambda: robot.velocity != STILL)
    handle.cancel_goal_async()
    robot.stops_with_no_tick()
    assert robot.result_of(handle).code == ExecuteTask.Result.CANCELLED


def test_a_second_goal_preempts_the_first(robot):
    first = robot.start_turning()
    second = robot.turn(-math.pi / 2)
    assert robot.result_of(first).outcome.status == Outcome.PREEMPTED
    assert robot.result_of(second).outcome.pose.yaw_rad == pytest.approx(-math.pi / 2, abs=0.1)


def test_a_task_that_preempts_another_in_mid_turn_is_done(robot):
    robot.arm()
    execute = ActionCall(robot.link, endpoints.EXECUTE_TASK, TIMEOUT_S)
    first = execute.send(ExecuteTask.Goal(text="put an apple in the fridge"))
    robot.run_until(lambda: robot.velocity.turn_rad_s > 1.5)
    second = execute.send(ExecuteTask.Goal(destination=[geometry.pose_to_msg(Pose2D(0, 0, 3.1))]))
    assert robot.result_of(first).code == ExecuteTask.Result.PREEMPTED
    assert robot.result_of(second).message == "arrived"


def test_a_clock_that_jumps_back_disarms_and_starts_a_map_that_works(robot):
    handle = robot.start_turning()
    robot.now_ns -= 50 * 10**9
    outcome = robot.result_of(handle).outcome
    assert (outcome.status, "clock" in outcome.message) == (Outcome.DISARMED, True)
    robot.commands.clear()
    robot.arm()
    goal = ExecuteTask.Goal(destination=[geometry.pose_to_msg(Pose2D(0, 0, math.pi / 2))])
    result = robot.result_of(ActionCall(robot.link, endpoints.EXECUTE_TASK, TIMEOUT_S).send(goal))
    assert result.code == result.SUCCEEDED, result.message


def test_with_no_arm_a_person_is_asked(robot):
    robot.arm()
    robot.run_until(lambda: robot.call(endpoints.GET_OUTCOME).outcome.status == Outcome.DONE)
    asked = []
    robot.link.subscribe(endpoints.PERSON_REQUEST, lambda it: asked.append(it.data))
    action = Action(Verb.PICK_UP, np.ones((300, 300), bool), "AlarmClock", Point(1, -0.5, 0.9))
    goal: Interact.Goal = actions.interaction_to_msg(action, 0)
    handle = ActionCall(robot.link, endpoints.INTERACT, TIMEOUT_S).send(goal)
    robot.run_until(lambda: any(asked))
    assert "pick up the alarm clock" in asked[-1]
    assert "1.0 m ahead of the robot, 0.5 m to its right" in asked[-1]
    assert run_scout(robot, "send", "failed")[0] == 0
    assert robot.result_of(handle).outcome.status == Outcome.FAILED


def test_a_goal_that_preempts_the_arm_withdraws_the_request(robot):
    robot.arm()
    robot.run_until(lambda: robot.call(endpoints.GET_OUTCOME).outcome.status == Outcome.DONE)
    asked = [""]
    robot.link.subscribe(endpoints.PERSON_REQUEST, lambda it: asked.append(it.data))
    handle = ActionCall(robot.link, endpoints.INTERACT, TIMEOUT_S).send(
        Interact.Goal(verb="OpenObject")
    )
    robot.run_until(lambda: asked[-1])
    assert robot.result_of(robot.turn()).outcome.status == Outcome.DONE
    assert (robot.result_of(handle).outcome.status, asked[-1]) == (Outcome.PREEMPTED, "")


def run_scout(robot, *words):
    command = [sys.executable, "-m", "scout", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        robot.run_until(lambda: process.poll() is not None)
        return process.returncode, process.stdout.read()


def test_the_doctor_passes_this_robot_and_explains_one_that_is_missing(robot, robot_file):
    options = "doctor", "--json", "--use-sim-time", "--robot"
    status, output = run_scout(robot, *options, robot_file, "--wait", "60")
    assert status == 0, output
    status, output = run_scout(robot, *options, "stretch", "--wait", "0.1", "--weights", "none")
    faults = {it["name"]: it["detail"] for it in json.loads(output) if it["verdict"] == "fault"}
    assert status == 1
    assert "none" in faults["perception model"]
    assert "no image has come from /camera/color/image_raw" in faults["camera"]
    assert "no CameraInfo" in faults["calibration"]
    assert "nothing links odom to base_link" in faults["base pose"]


@pytest.mark.parametrize("name", ["short_term_planner", "ask_person"])
def test_another_nodes_death_stops_the_base_with_no_tick(robot, nodes, name):
    handle = robot.start_turning()
    nodes.children[name].kill()
    robot.stops_with_no_tick()
    outcome = robot.result_of(handle).outcome
    assert (outcome.status, name in outcome.message) == (Outcome.NODE_LOST, True)
    nodes.start(name)
    robot.arm()
    robot.run_until(lambda: robot.result_of(robot.turn(0)).outcome.status == Outcome.DONE)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_base_with_no_tick_and_the_bridge_restarts_disarmed(
    robot, nodes, number
):
    result = robot.start_turning().get_result_async()
    nodes.children["hardware_bridge"].send_signal(number)
    robot.stops_with_no_tick()
    robot.link.wait(result.done, "the result", TIMEOUT_S)
    assert result.result().result.outcome.status == Outcome.SHUT_DOWN
    assert nodes.children["hardware_bridge"].wait(TIMEOUT_S) == 0
    node = robot.link.node
    robot.link.wait(lambda: not node.count_publishers("/scout/armed"), "its end", TIMEOUT_S)
    nodes.start("hardware_bridge")
    wait_for_nodes(robot.link, ["hardware_bridge"])
    assert robot.result_of(robot.turn()).outcome.status == Outcome.DISARMED
