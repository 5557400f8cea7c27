"""Runs a user's own agent, which gets frames and language and nothing else."""

import random
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

import numpy as np

from scout.core.action import Action, Result, TaskReport, Verb
from scout.core.arrays import Bytes
from scout.core.errors import InputError
from scout.core.goal import Instruction
from scout.core.grid import MOTIONS
from scout.rollout.session import Rollout, Session
from scout.rollout.tasks import TaskSpec
from scout.worlds.thor.settings import ThorSettings


class Agent(Protocol):
    """Each process makes one, with no arguments, and uses it for episode after episode."""

    def reset(self, instruction: Instruction, seed: int) -> None:
        """An episode begins. `random`, numpy and PyTorch have just been seeded with `seed`."""

    def act(self, rgb: Bytes) -> Action | None:
        """Gets a (300, 300, 3) frame. None ends the episode."""


class AgentError(Exception):
    """The agent raised, or broke the interface. That costs it one episode."""


@dataclass(frozen=True)
class AgentName:
    text: str  # module:Class
    folder: Path  # searched first for the module

    def resolve(self) -> type[Agent]:
        module, _, name = self.text.partition(":")
        if not (module and name):
            raise InputError(f"--agent {self.text}: give it as module:Class")
        if str(self.folder) not in sys.path:
            sys.path.insert(0, str(self.folder))
        try:
            with redirect_stdout(sys.stderr):
                found: type[Agent] = resolve_name(self.text)
        except (Exception, SystemExit) as error:  # importing runs the user's code
            raise InputError(f"--agent {self.text}: {error!r}") from error
        if not all(callable(getattr(found, method, None)) for method in ("reset", "act")):
            raise InputError(
                f"--agent {self.text}: needs the methods reset(instruction, seed) and act(rgb)"
            )
        return found


class AgentRunner:
    def __init__(self, name: AgentName, thor: ThorSettings | None = None) -> None:
        agent_class = name.resolve()
        _seed_libraries(0)  # so that every process starts with the same agent
        try:
            self._agent = agent_class()
        except (Exception, SystemExit) as error:
            raise InputError(f"--agent {name.text}: making one raised {error!r}") from error
        self.session = Session(thor=thor, diagnose=True)

    def run(self, spec: TaskSpec, goal_only: bool = False) -> Rollout:
        """`spec.seed` is the agent's seed."""
        session, agent = self.session, self._agent
        instruction = session.load(spec).instruction
        _seed_libraries(spec.seed)
        _as_agent(
            agent.reset, replace(instruction, steps=()) if goal_only else instruction, spec.seed
        )
        while not session.over:
            action = _as_agent(agent.act, session.image.copy())
            if action is None:
                return session.rollout(TaskReport(Result.SUCCEEDED, "the agent stopped"))
            session.step(_checked(action, session.image.shape[:2]))
        return session.rollout(TaskReport(Result.EPISODE_OVER, "it reached one of ALFRED's limits"))


def _as_agent(method: Callable[..., object], *arguments: object) -> object:
    """Whatever the user's code raises, even one of SCOUT's own errors, is the agent's failure."""
    try:
        return method(*arguments)
    except (Exception, SystemExit) as error:
        raise AgentError(f"{method.__name__} raised {error!r}") from error


def _checked(action: object, shape: tuple[int, ...]) -> Action:
    if not isinstance(action, Action):
        raise AgentError(f"act must return an Action or None, not {type(action).__name__}")
    if not (isinstance(action.verb, str) and action.verb in list(Verb)):
        raise AgentError(f"{action.verb!r} is not one of {', '.join(Verb)}")
    verb, mask = Verb(action.verb), action.mask
    if verb in MOTIONS:
        return Action(verb)
    if not (isinstance(mask, np.ndarray) and mask.shape == shape and mask.dtype.kind in "biu"):
        raise AgentError(f"{verb} needs a mask: a numpy array of booleans, of shape {shape}")
    return Action(verb, mask.astype(bool))


def _seed_libraries(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
