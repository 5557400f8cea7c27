"""The whole stack on the mock robot, which is a process of its own."""

import json
import subprocess
import sys

import pytest
from nav_msgs.msg import Odometry

from scout.core.action import Result
from scout.rollout.tasks import TaskSpec
from scout.ros import endpoints, qos, table
from scout.ros.calls import ServiceCall
from scout.ros.endpoints import Topic
from scout.ros.link import Link, PeerError
from scout.ros.processes import NodeProcesses
from scout.ros.soak import Memory
from scout.ros.task_client import TaskClient

TIMEOUT_S = 120
SHORT_TASK = TaskSpec(1, "Put a potato in the sink.")


@pytest.fixture(scope="module")
def graph(module_domain):
    with (
        NodeProcesses(table.simulation({"world": table.MOCK_WORLD})) as nodes,
        Link("test", nodes.namespace) as link,
    ):
        client = TaskClient(link)
        client.wait_for_graph()
        yield nodes, link, client


def test_it_arms_itself_and_does_a_task(graph):
    _, _, client = graph
    rollout = client.execute(client.load(SHORT_TASK), best_guess=False)
    assert rollout.report.result is Result.SUCCEEDED
    assert any(it.startswith("Potato") for it in rollout.trace.targets)


@pytest.mark.parametrize("name", ["hardware_bridge", "mock_robot"])
def test_a_kill_in_mid_turn_fails_the_task_by_name_and_the_base_stops(graph, name):
    nodes, link, client = graph
    instruction, victim, speeds = client.load(SHORT_TASK), nodes.children[name], []

    def on_odometry(odometry):
        speeds.append(odometry.twist.twist.angular.z)
        if speeds[-1] and victim.poll() is None:
            victim.kill()
            victim.wait()
            nodes.start(name)

    with link.scope():
        link.subscribe(Topic("robot/odom", Odometry, qos.EVENTS), on_odometry)
        with pytest.raises(PeerError, match=r"navigate has|DISARMED|STALE"):
            client.execute(instruction, best_guess=False)
        if name == "hardware_bridge":
            link.wait(lambda: speeds[-1] == 0, "the base's own timeout", TIMEOUT_S)


def test_two_robots_share_a_domain(graph):
    _, link, client = graph
    client.load(SHORT_TASK)
    command = [sys.executable, "-m", "scout", "soak", "--tasks", "2", "--max-steps", "2", "--json"]
    command += ["--world", "mock-robot"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_S, check=True)
    report = json.loads(done.stdout)
    assert (report["tasks"], report["faults"], len(report["memory"])) == (2, 0, 6)
    pose = ServiceCall(link, endpoints.GET_OUTCOME, TIMEOUT_S)().outcome.pose
    assert (pose.x, pose.y, pose.yaw_rad) == pytest.approx((0, 0, 0), abs=1e-6)


def test_the_soak_tells_a_leak_from_a_warm_up():
    assert Memory.of([min(200 + n, 240) for n in range(200)]).flat
    assert not Memory.of([200 + n / 10 for n in range(200)]).flat
