import re
from pathlib import Path

import pytest

from scout.core.action import Result, Verb
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.core.grid import MOTIONS
from scout.policy.switch_policy import Mind, SwitchPolicy
from scout.policy.tactics import Explore, Policy, Tactics
from scout.rollout.runner import LocalRunner
from scout.rollout.stock import photograph
from scout.rollout.tasks import TaskSpec
from scout.scene.pictured import pictured

GUIDE = Path(__file__).parents[2] / "docs" / "skills.md"


@pytest.fixture(scope="module")
def oracle():
    return LocalRunner(oracles=["perception"])


@pytest.fixture
def runner(oracle):
    yield oracle
    oracle.mind = Mind()


def in_reach(runner, category):
    sim = runner.session.simulator
    return any(sim.visible(it) for it in sim.things if it.category == category)


@pytest.mark.parametrize("explore", Explore)
def test_each_explorer_finds_an_object_and_touches_nothing(runner, explore):
    runner.mind = Mind(Tactics(explore))
    rollout = runner.run(TaskSpec(2, "find the mug"))
    assert rollout.done
    assert in_reach(runner, "Mug")
    assert set(rollout.actions) <= set(MOTIONS)


@pytest.mark.parametrize("policy", [Policy.PAPER, Policy.NO_SWITCH])
def test_the_other_policies_do_a_task(runner, policy):
    runner.mind = Mind(Tactics(policy=policy))
    assert runner.run(TaskSpec(text="put an apple in the fridge")).score.success


def test_the_memory_lasts_to_the_next_task(runner):
    runner.session.load(TaskSpec(2, "find the mug"))
    runner.scene.reset()
    policy = SwitchPolicy(*runner.embodied(runner.scene), runner.parser)
    for text in ("find the mug", "go to the drawer", "find the mug"):
        assert policy.execute(Instruction(text)).result is Result.SUCCEEDED
    before = len(runner.session.actions)
    policy.execute(Instruction("find the mug"))
    assert len(runner.session.actions) - before <= 1
    assert in_reach(runner, "Mug")


def test_a_picture_is_a_goal(runner):
    runner.session.load(TaskSpec(2, "find the bread"))
    sim = runner.session.simulator
    start, bread = sim.viewpoint, next(it for it in sim.things if it.category == "Bread")
    quest = pictured(runner.scene.perception, photograph(sim, bread), sim.camera)
    sim.teleport(start)
    runner.scene.reset()
    report = SwitchPolicy(*runner.embodied(runner.scene), runner.parser).seek(quest)
    assert report.result is Result.SUCCEEDED
    assert in_reach(runner, "Bread")


def test_the_guides_file_adds_a_skill_and_a_task(runner, tmp_path):
    code = re.search(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    (path := tmp_path / "chores.py").write_text(code, "utf-8-sig", newline="\r\n")
    runner.mind = Mind(Tactics(tasks=path))
    rollout = runner.run(TaskSpec(text="Please air the fridge!", tasks=path))
    assert rollout.done
    assert [it.split()[0] for it in rollout.actions if " " in it] == [Verb.OPEN, Verb.CLOSE]


@pytest.mark.parametrize(("code", "cause"), [("def (", "SyntaxError"), ("x = 1", "neither")])
def test_a_bad_file_of_tasks_is_named_with_its_fault(tmp_path, code, cause):
    (path := tmp_path / "chores.py").write_text(code)
    with pytest.raises(InputError, match=f"chores.py.*{cause}"):
        Mind(Tactics(tasks=path))
