"""How the agent goes about a task."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Explore(StrEnum):
    RANDOM = "random"
    FRONTIER = "frontier"
    LEARNED = "learned"


class Policy(StrEnum):
    SCOUT = "scout"
    NO_SWITCH = "no-switch"  # the short-term planner never interrupts
    PAPER = "paper"


@dataclass(frozen=True)
class Tactics:
    explore: Explore = Explore.LEARNED
    policy: Policy = Policy.SCOUT
    reasoner: Path | None = None  # None is the shipped one
    tasks: Path | None = None  # a file of the user's own skills and tasks


DEFAULT_TACTICS = Tactics()
