from dataclasses import replace

import pytest

from scout.core.action import Result
from scout.core.goal import Instruction
from scout.language.parser import GoalParser
from scout.policy.body import Body
from scout.policy.switch_policy import SwitchPolicy
from scout.robot.grid_robot import GridRobot
from scout.rollout.agent import LocalPlanners
from scout.rollout.oracle import true_manipulability
from scout.rollout.runner import LocalRunner
from scout.rollout.tasks import TaskSpec, load_task


@pytest.fixture(scope="module")
def runner():
    return LocalRunner(oracles=["perception"])


@pytest.fixture
def policy(runner):
    runner.session.start(load_task(TaskSpec(text="put a pencil on the bed")))
    runner.scene.reset()
    robot, planners = (
        GridRobot(runner.session, runner.scene.update),
        LocalPlanners(runner.scene, true_manipulability),
    )
    robot.reset()
    return SwitchPolicy(robot, runner.scene, planners, planners, GoalParser.load())


@pytest.mark.parametrize(
    "text",
    [
        "put an apple in the fridge",
        "put two pencils in the drawer",
        "look at the book under the desk lamp",
        "put a hot slice of bread on the counter",
        "put a chilled mug in the cabinet",
        "put a clean fork on the dining table",
        "put a bowl with a spoon in it on the dining table",
    ],
)
def test_each_task_type_is_done_given_true_perception(runner, text):
    rollout = runner.run(TaskSpec(text=text))
    assert rollout.score.success
    assert rollout.report.result is Result.SUCCEEDED


def test_unclear_text_is_refused_with_no_motion(runner, policy):
    assert policy.execute(Instruction("sing me a song")).result is Result.NOT_UNDERSTOOD
    assert runner.session.actions == []


def test_cancelling_stops_before_the_next_action(runner, policy):
    actions = runner.session.actions
    report = policy.execute(
        Instruction("put a pencil on the bed"), cancelled=lambda: len(actions) >= 2
    )
    assert (report.result, len(actions)) == (Result.CANCELLED, 2)


def test_an_absent_object_is_reported_and_nothing_else_is_taken(runner, policy):
    report = policy.execute(Instruction("put a tomato on the bed"))
    assert report.result is Result.OBJECT_NOT_FOUND
    assert "Tomato" in report.message
    assert not runner.session.simulator.carried


def test_a_look_alike_that_the_hand_gives_away_is_put_down_again(runner, monkeypatch):
    """Perception is true, except that it calls the bowl a spoon until it is in the hand."""
    query = runner.scene.query_mask

    def mistaken(stamp_ns, categories):
        return query(stamp_ns, ["Bowl"] if fooled(categories) else categories)

    def fooled(categories):
        return categories == ("Spoon",) and not runner.session.targets

    def remembered(body):
        names = {"Bowl": "Spoon", "Spoon": "Bowl"} if fooled(("Spoon",)) else {}
        return [replace(it, category=names.get(it.category, it.category)) for it in truth(body)]

    truth = Body.remembered
    monkeypatch.setattr(Body, "remembered", remembered)
    monkeypatch.setattr(runner.scene, "query_mask", mistaken)
    rollout = runner.run(TaskSpec(text="put a bowl with a spoon in it on the dining table"))
    assert rollout.trace.targets[0].startswith("Bowl")
    assert [it.split()[0] for it in rollout.actions if " " in it][:2] == [
        "PickupObject",
        "PutObject",
    ]
    assert rollout.score.success
