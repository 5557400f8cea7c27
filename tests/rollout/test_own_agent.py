import sys

import numpy as np
import pytest

from scout.core.action import Action, Result, Verb
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.rollout.own_agent import AgentError, AgentName, AgentRunner
from scout.rollout.tasks import TaskSpec

MODULE = """
class Scripted:
    script, heard = [], []

    def reset(self, *arguments):
        self.heard[:] = arguments

    def act(self, rgb):
        self.heard.append(rgb)
        return self.script.pop(0)()

class Needy(Scripted):
    def __init__(self, model): ...

class Idle: ...
"""


@pytest.fixture
def named(tmp_path, monkeypatch):
    (tmp_path / "own_agents.py").write_text(MODULE)
    (tmp_path / "unfinished.py").write_text("def (")
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield lambda text: AgentName(text, tmp_path)
    sys.modules.pop("own_agents", None)


def run(name, *script):
    name.resolve().script = list(script)
    return AgentRunner(name).run(TaskSpec(seed=1))


def test_an_agent_gets_the_instruction_a_seed_and_frames_and_nothing_else(named):
    name = named("own_agents:Scripted")
    rollout = run(name, lambda: Action("RotateLeft"), lambda: None)
    assert (rollout.actions, rollout.report.result) == (("RotateLeft",), Result.SUCCEEDED)
    instruction, seed, before, after = name.resolve().heard
    assert (type(instruction), seed, before.shape) == (Instruction, 1, (300, 300, 3))
    assert before.base is None
    assert (before != after).any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("own_agents", "module:Class"),
        ("nowhere:Agent", "No module named 'nowhere'"),
        ("own_agents:Nobody", "no attribute 'Nobody'"),
        ("unfinished:Agent", "SyntaxError"),
        ("own_agents:Idle", "needs the methods"),
        ("own_agents:Needy", "making one raised TypeError"),
    ],
)
def test_a_bad_name_is_explained(named, text, cause):
    with pytest.raises(InputError, match=f"--agent {text}: .*{cause}"):
        AgentRunner(named(text))


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda: "MoveAhead", "an Action or None, not str"),
        (lambda: Action("Jump"), "'Jump' is not one of MoveAhead"),
        (lambda: Action(Verb.OPEN), "OpenObject needs a mask"),
        (lambda: Action(Verb.OPEN, np.ones((224, 224), bool)), r"shape \(300, 300\)"),
        (lambda: Action(Verb.OPEN, np.full((300, 300), 0.1)), "booleans"),
        (sys.exit, "act raised SystemExit"),
    ],
)
def test_a_bad_action_is_explained(named, act, cause):
    with pytest.raises(AgentError, match=cause):
        run(named("own_agents:Scripted"), act)
