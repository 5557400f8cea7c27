"""Nodes that start late or die."""

from contextlib import ExitStack

import pytest

from scout.core.action import Result
from scout.rollout.tasks import TaskSpec
from scout.ros import table
from scout.ros.link import Link, PeerError
from scout.ros.processes import NodeProcesses
from scout.ros.task_client import TaskClient


def test_the_agent_can_start_after_the_first_frame_and_names_a_peer_that_dies(domain, params_file):
    parameters = params_file(max_steps=10, peer_timeout_s=5.0)
    agent = [name for name in table.NODES if name != "bridge"]
    with ExitStack() as stack:
        link = stack.enter_context(Link("test", "robot"))
        bridge = stack.enter_context(NodeProcesses(["bridge"], "robot", parameters))
        client = TaskClient(link)
        instruction = client.load_room(TaskSpec())
        stack.enter_context(NodeProcesses(agent, "robot", parameters))
        client.wait_for_graph()
        rollout = client.execute(instruction, best_guess=False)
        assert (rollout.report.result, rollout.score.steps) == (Result.EPISODE_OVER, 10)

        client.load(TaskSpec())
        kill = bridge.children["bridge"].kill
        with pytest.raises(PeerError, match=r"waited 5 s for|navigate has gone"):
            client.execute(instruction, best_guess=False, on_progress=lambda _: kill())


def test_a_bad_parameter_stops_its_node_and_the_wait_for_it(domain, params_file, capfd):
    with (
        NodeProcesses(["bridge"], params_file=params_file(max_steps=0)) as nodes,
        Link("test", nodes.namespace, watch=nodes.check) as link,
        pytest.raises(PeerError, match="bridge exited"),
    ):
        TaskClient(link).wait_for_graph()
    assert "bridge: parameter max_steps must be above zero" in capfd.readouterr().err
