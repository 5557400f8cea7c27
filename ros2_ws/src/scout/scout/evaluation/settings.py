"""What an evaluation is asked to do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scout.alfred.episodes import TEST_SPLITS
from scout.core.errors import InputError
from scout.policy.switch_policy import Mind
from scout.policy.tactics import DEFAULT_TACTICS, Tactics
from scout.rollout.own_agent import AgentName
from scout.rollout.tasks import TaskSpec, check_world, rooms_folder
from scout.runtime.compute import AUTOMATIC, Compute
from scout.worlds.simulator import REVISION
from scout.worlds.thor.settings import ThorSettings

MAX_SEEDS = 100


@dataclass(frozen=True)
class EvalSettings:
    """Each seed chooses a sample of each split, and seeds a user's own agent."""

    alfred: Path
    rooms: Path | None
    splits: tuple[str, ...]
    sample: int | None = None
    seeds: tuple[int, ...] = (0,)
    goal_only: bool = False
    oracles: tuple[str, ...] = ()
    weights: Path | None = None
    expert: bool = False
    agent: AgentName | None = None
    thor: ThorSettings | None = None  # None is the built-in simulator
    compute: Compute = AUTOMATIC
    tactics: Tactics = DEFAULT_TACTICS

    def __post_init__(self) -> None:
        if not self.splits:
            raise InputError("--split names no split")
        if not 1 <= len(self.seeds) <= MAX_SEEDS:
            raise InputError(f"--seed takes from 1 to {MAX_SEEDS} seeds")
        if self.agent and (self.expert or self.oracles or self.weights):
            raise InputError("--agent replaces SCOUT's: drop --expert, --oracle and --weights")
        if not self.runs_scout and self.tactics != DEFAULT_TACTICS:
            raise InputError("--explore, --policy and --reasoner are for SCOUT's own agent")
        for split in self.splits:
            check_world(split, bool(self.thor))
        if not self.thor:
            rooms_folder(self.rooms)
        if self.for_leaderboard:
            if not set(self.splits) <= set(TEST_SPLITS):
                raise InputError("the test splits have no scores, so run them apart from the rest")
            if self.oracles or self.expert or len(self.seeds) > 1:
                raise InputError("the leaderboard takes one seed, and no --oracle or --expert")

    @property
    def for_leaderboard(self) -> bool:
        return any(split in TEST_SPLITS for split in self.splits)

    @property
    def runs_scout(self) -> bool:
        return not (self.expert or self.agent)

    def spec(self, split: str, episode: int, seed: int = 0) -> TaskSpec:
        return TaskSpec(seed, alfred=self.alfred, rooms=self.rooms, split=split, episode=episode)

    def header(self, via: str) -> dict[str, Any]:
        """What must be the same for a run to resume."""
        digest = None
        if self.runs_scout:
            from scout.runtime.weights import Weights

            digest = Weights.load(self.weights).digest()[:16]
        return {
            "world": "AI2-THOR 2.1.0" if self.thor else "built-in simulator",
            "simulator_revision": None if self.thor else REVISION,
            "split": ",".join(self.splits),
            "sample": self.sample,
            "seed": self.seeds[0],
            "seeds": list(self.seeds),
            "goal_only": self.goal_only,
            "expert": self.expert,
            "oracles": sorted(self.oracles),
            "agent": self.agent.text if self.agent else None,
            "via": via,
            "weights": digest,
            "backend": self.compute.backend,
            "precision": self.compute.precision,
            "benchmark": "alfred",
            "tactics": self._tactics() if self.runs_scout else None,
        }

    def _tactics(self) -> dict[str, str | None]:
        reasoner = Mind(self.tactics).reasoner
        return {
            "explore": self.tactics.explore,
            "policy": self.tactics.policy,
            "reasoner": reasoner.digest()[:16] if reasoner else None,
        }
