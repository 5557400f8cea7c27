"""The five nodes, over real DDS. These tests share one graph, as an evaluation's episodes do."""

import math
from contextlib import suppress

import pytest
from geometry_msgs.msg import PoseStamped
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import DescribeParameters
from scout_interfaces.action import ExecuteTask, Interact, Navigate
from scout_interfaces.srv import QueryMask, Reset, WhereIs

from scout.core.action import Result
from scout.core.errors import InputError
from scout.core.geometry import Pose2D
from scout.core.goal import Instruction
from scout.rollout.runner import LocalRunner
from scout.rollout.tasks import TaskSpec
from scout.ros import endpoints, table
from scout.ros.calls import ActionCall, ServiceCall
from scout.ros.convert import geometry
from scout.ros.endpoints import Endpoint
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


def test_a_found_object_is_located_and_outlasts_a_new_map_by_its_file(graph, local, tmp_path):
    def where(text):
        return call(graph, endpoints.WHERE_IS, WhereIs.Request(text=text))

    def with_file(service, path):
        return call(graph, service, service.type.Request(path=str(path)))

    spec = TaskSpec(text="Please go to the fridge.")
    rollout = graph.run(spec)
    assert rollout.done
    assert rollout == local.run(spec)
    answer = where("Where is the fridge?")
    assert (answer.code, answer.objects[0].category) == (answer.OK, "Fridge")
    assert where("the giraffe").code == answer.NOT_UNDERSTOOD
    assert with_file(endpoints.SAVE_MAP, tmp_path / "map").success

    graph.client.load(TaskSpec(text="go to the bed"))
    stamp_ns = graph.client.latest_stamp_ns()
    Latest(graph.link, [endpoints.OBJECTS], TIMEOUT_S).at(stamp_ns)
    assert where("fridge").code == answer.NOT_SEEN
    assert "absolute" in with_file(endpoints.LOAD_MAP, "map").message
    assert not with_file(endpoints.LOAD_MAP, tmp_path / "missing").success
    assert with_file(endpoints.LOAD_MAP, tmp_path / "map").success
    assert where("fridge").objects[0].id == answer.objects[0].id


def test_nonsense_is_refused_before_the_robot_moves(graph):
    graph.client.load(TaskSpec())
    rollout = graph.client.execute(Instruction("what is the capital of France"), best_guess=False)
    assert rollout.report.result is Result.NOT_UNDERSTOOD
    assert rollout.actions == ()


def test_the_simulator_refuses_a_task_that_it_cannot_load(graph, tmp_path):
    with pytest.raises(InputError, match=str(tmp_path)):
        graph.client.load(TaskSpec(alfred=tmp_path, rooms=tmp_path, split="valid_unseen"))


def test_a_running_task_gives_feedback_yields_to_a_second_goal_and_can_be_cancelled(graph):
    goal = ExecuteTask.Goal(text=graph.client.load(TaskSpec()).text)
    execute = ActionCall(graph.link, endpoints.EXECUTE_TASK, TIMEOUT_S)
    feedback = []
    first = execute.send(goal)
    second = execute.send(goal, feedback.append)
    assert execute.result(first, TIMEOUT_S).code == ExecuteTask.Result.PREEMPTED
    graph.link.wait(lambda: feedback, "feedback", TIMEOUT_S)
    second.cancel_goal_async()
    assert execute.result(second, TIMEOUT_S).code == ExecuteTask.Result.CANCELLED
    assert feedback[0].index == 0 < feedback[0].count


def test_rvizs_goal_pose_drives_the_robot(graph):
    graph.client.load(TaskSpec(seed=3))
    link, said, goal = graph.link, [], Pose2D(0.5, 0.0, math.pi / 2)
    with link.scope():
        link.subscribe(endpoints.SUBGOAL, lambda message: said.append(message.data))
        send = link.node.create_publisher(PoseStamped, endpoints.GOAL_POSE.name, 1)
        link.wait(send.get_subscription_count, "the policy", TIMEOUT_S)
        while not any("drive to" in it or it == "arrived" for it in said):
            send.publish(PoseStamped(header=geometry.header(0), pose=geometry.spatial_pose(goal)))
            with suppress(PeerError):  # the policy may not have found this publisher yet
                link.wait(lambda: "arrived" in said, "the arrival", 2)
        link.wait(lambda: "arrived" in said, "the arrival", TIMEOUT_S)
    assert geometry.pose_from_msg(call(graph, endpoints.GET_OUTCOME).outcome.pose) == goal


def test_a_destination_beyond_the_walls_has_no_path(graph):
    graph.client.load(TaskSpec())
    goal = ExecuteTask.Goal(destination=[geometry.pose_to_msg(Pose2D(40.0))])
    result = ActionCall(graph.link, endpoints.EXECUTE_TASK, TIMEOUT_S)(goal)
    assert result.code == result.NO_PATH


def test_parameters_have_descriptions_and_ranges(graph):
    service = Endpoint("bridge/describe_parameters", DescribeParameters)
    (it,) = call(graph, service, DescribeParameters.Request(names=["max_steps"])).descriptors
    assert (it.description, it.integer_range[0].from_value) == ("Attempts in an episode.", 1)


def test_every_node_reports_its_rates_and_latencies(graph):
    graph.client.load(TaskSpec())
    latest = {}
    with graph.link.scope():
        graph.link.subscribe(
            endpoints.DIAGNOSTICS, lambda it: latest.update({s.name: s for s in it.status})
        )
        names = {f"{graph.nodes.namespace}/{node}" for node in table.NODES}
        graph.link.wait(lambda: latest.keys() == names, "diagnostics", TIMEOUT_S)
    status = latest[f"{graph.nodes.namespace}/bridge"]
    assert status.level == status.OK
    assert {"frames rate (Hz)", "frames mean latency (ms)"} <= {it.key for it in status.values}


def test_a_deactivated_node_ends_its_goal_and_every_node_works_after_a_whole_cycle(graph, local):
    def change(node, *transitions):
        for transition in transitions:
            request = ChangeState.Request(transition=Transition(label=transition))
            assert call(graph, Endpoint(f"{node}/change_state", ChangeState), request).success

    execute = ActionCall(graph.link, endpoints.EXECUTE_TASK, TIMEOUT_S)
    goal = ExecuteTask.Goal(text=graph.client.load(TaskSpec()).text)
    change("short_term_planner", "deactivate")
    graph.client.load(TaskSpec())  # so the task waits for a node that isn't there
    result = execute.send(goal).get_result_async()
    change("switch_policy", "deactivate")
    graph.link.wait(result.done, "the result", TIMEOUT_S)
    assert result.result().result.code == ExecuteTask.Result.SHUT_DOWN

    for node in table.NODES:
        active = node not in ("switch_policy", "short_term_planner")
        change(node, *["deactivate"] * active, "cleanup", "configure", "activate")
    spec = TaskSpec(text="put a pencil on the bed")
    assert graph.run(spec) == local.run(spec)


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
