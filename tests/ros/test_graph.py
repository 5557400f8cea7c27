"""The five nodes, over real DDS. These tests share one graph, as an evaluation's episodes do."""

import math

import pytest
from scout_interfaces.action import ExecuteTask, Interact, Navigate
from scout_interfaces.srv import QueryMask, Reset

from scout.core.action import Result
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.rollout.runner import LocalRunner
from scout.rollout.tasks import TaskSpec
from scout.ros import endpoints
from scout.ros.calls import ActionCall, ServiceCall
from scout.ros.convert import geometry
from scout.ros.join import Latest
from scout.ros.link import PeerError
from scout.ros.runner import RosRunner

TIMEOUT_S = 60.0
MAX_STEPS = 200


@pytest.fixture(scope="module")
def graph(module_domain, params_file):
    with RosRunner(params_file(max_steps=MAX_STEPS)) as runner:
        yield runner


@pytest.fixture(scope="module")
def local():
    return LocalRunner(MAX_STEPS)


def call(graph, service, request=None):
    return ServiceCall(graph.link, service, TIMEOUT_S)(request)


def test_a_whole_episode_gives_the_actions_of_one_process(graph, local):
    spec = TaskSpec(text="put an apple in the fridge")
    rollout = graph.run(spec)
    assert rollout.score.success
    assert rollout == local.run(spec)


def test_so_does_an_alfred_episode_after_it(graph, local, alfred, rooms):
    spec = TaskSpec(alfred=alfred, rooms=rooms, split="valid_unseen", episode=0)
    assert graph.run(spec) == local.run(spec)


def test_nonsense_is_refused_before_the_robot_moves(graph):
    graph.client.load(TaskSpec())
    rollout = graph.client.execute(Instruction("what is the capital of France"), best_guess=False)
    assert rollout.report.result is Result.NOT_UNDERSTOOD
    assert rollout.actions == ()


def test_the_simulator_refuses_a_task_that_it_cannot_load(graph, tmp_path):
    with pytest.raises(InputError, match=str(tmp_path)):
        graph.client.load(TaskSpec(alfred=tmp_path, rooms=tmp_path, split="valid_unseen"))


def test_a_running_task_gives_feedback_rejects_a_second_goal_and_can_be_cancelled(graph):
    goal = ExecuteTask.Goal(text=graph.client.load(TaskSpec()).text)
    execute = ActionCall(graph.link, endpoints.EXECUTE_TASK, TIMEOUT_S)
    feedback = []
    handle = execute.send(goal, feedback.append)
    with pytest.raises(PeerError, match="rejected"):
        execute.send(goal)
    graph.link.wait(lambda: feedback, "feedback", TIMEOUT_S)
    handle.cancel_goal_async()
    assert execute.result(handle, TIMEOUT_S).code == ExecuteTask.Result.CANCELLED
    assert feedback[0].index == 0 < feedback[0].count


@pytest.mark.parametrize(
    ("action", "goal"),
    [
        (endpoints.NAVIGATE, Navigate.Goal(tilt_rad=math.nan)),
        (endpoints.INTERACT, Interact.Goal(verb="Juggle")),
    ],
)
def test_the_bridge_attempts_nothing_for_an_invalid_goal(graph, action, goal):
    graph.client.load(TaskSpec())
    outcome = ActionCall(graph.link, action, TIMEOUT_S)(goal).outcome
    assert outcome.status == outcome.INVALID_GOAL
    assert call(graph, endpoints.GET_SCORE).steps == 0


def test_a_late_reader_gets_the_map_and_masks_come_only_from_the_latest_frame(graph):
    graph.client.load(TaskSpec())
    stamp = call(graph, endpoints.GET_OUTCOME).outcome.stamp
    maps = Latest(graph.link, [endpoints.OCCUPANCY_MAP], TIMEOUT_S)
    (occupancy,) = maps.at(geometry.time_from_msg(stamp))
    assert len(occupancy.data) == occupancy.info.width * occupancy.info.height > 0

    def code(**request):
        return call(graph, endpoints.QUERY_MASK, QueryMask.Request(**request)).code

    assert code(stamp=stamp, categories=["Apple"]) == QueryMask.Response.OK
    assert code(stamp=stamp, categories=["Unicorn"]) == QueryMask.Response.UNKNOWN_CATEGORY
    assert code(categories=["Apple"]) == QueryMask.Response.WRONG_FRAME
    call(graph, endpoints.RESET, Reset.Request())
    assert code(stamp=stamp, categories=["Apple"]) == QueryMask.Response.OK
