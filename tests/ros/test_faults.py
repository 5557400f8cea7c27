"""Nodes that start late, in any order, or die and come back."""

import pytest

from scout.core.action import Result
from scout.rollout.tasks import TaskSpec
from scout.ros import table
from scout.ros.link import Link, PeerError
from scout.ros.peers import wait_for_nodes
from scout.ros.processes import NodeProcesses
from scout.ros.task_client import TaskClient

STEPS = 6


@pytest.fixture(scope="module")
def graph(module_domain, params_file):
    """Each node starts only once those that it feeds are up, and the bridge has its first frame."""
    parameters = params_file(max_steps=STEPS, peer_timeout_s=10)
    with Link("test", "robot") as link, NodeProcesses([], "robot", parameters) as nodes:
        client = TaskClient(link)
        for name in ("switch_policy", "bridge", "short_term_planner", "long_term_planner"):
            nodes.start(name)
            wait_for_nodes(link, [name])
        instruction = client.load(TaskSpec())
        nodes.start("scene_model")
        client.wait_for_graph()
        yield nodes, client, instruction


def test_nodes_can_start_in_any_order_even_after_the_first_frame(graph):
    _, client, instruction = graph
    rollout = client.execute(instruction, best_guess=False)
    assert (rollout.report.result, rollout.score.steps) == (Result.EPISODE_OVER, STEPS)


@pytest.mark.parametrize("name", table.NODES)
def test_a_node_killed_in_a_task_and_restarted_costs_at_most_that_task(graph, name):
    nodes, client, _ = graph

    def restart(_):
        nodes.children[name].kill()
        nodes.children[name].wait()
        nodes.start(name)

    try:
        rollout = client.execute(client.load(TaskSpec()), best_guess=False, on_progress=restart)
    except PeerError as error:
        assert any(it in str(error) for it in ("waited 10 s for", "restarted", "gone", "no room"))
    else:
        assert rollout.report.result is Result.EPISODE_OVER
    client.wait_for_graph()
    rollout = client.execute(client.load(TaskSpec()), best_guess=False)
    assert (rollout.report.result, rollout.score.steps) == (Result.EPISODE_OVER, STEPS)


def test_a_node_that_stays_dead_is_named(graph):
    nodes, client, _ = graph
    kill = nodes.children["bridge"].terminate
    with pytest.raises(PeerError, match=r"get_outcome|navigate|stopped"):
        client.execute(client.load(TaskSpec()), best_guess=False, on_progress=lambda _: kill())
