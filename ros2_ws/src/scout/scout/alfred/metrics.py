"""ALFRED's scores: success and goal-condition rates, plain and weighted by path length."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class EpisodeScore:
    success: bool
    conditions_met: int
    conditions: int
    steps: int
    failures: int
    expert_length: int

    @property
    def credit(self) -> float:
        """The expert's length, discounted by how much longer the agent took."""
        return self.expert_length * min(1.0, self.expert_length / max(self.steps, 1))


def summarise(scores: Sequence[EpisodeScore]) -> dict[str, float]:
    """The number of episodes, and each score in percent."""
    length = max(sum(score.expert_length for score in scores), 1)
    shares = {
        "sr": sum(s.success for s in scores) / len(scores),
        "gc": sum(s.conditions_met for s in scores) / sum(s.conditions for s in scores),
        "plwsr": sum(s.success * s.credit for s in scores) / length,
        "plwgc": sum(s.conditions_met / s.conditions * s.credit for s in scores) / length,
    }
    return {"episodes": len(scores)} | {name: round(100 * v, 2) for name, v in shares.items()}
