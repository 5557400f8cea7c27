"""One line of a benchmark's `episodes.jsonl`, and the figures of many."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from scout.evaluation.records import Key


class Attempt(BaseModel):
    success: bool  # it said that it had arrived, with a target in view and in reach
    result: str
    path_m: float
    steps: int


class LegRecord(Attempt):
    kind: str
    goal: str
    shortest_m: float
    seen_before: bool  # in an earlier leg's frames
    forgetful: Attempt | None = None  # the same leg, from the same pose, with an empty map

    @property
    def spl(self) -> float:
        return self.success * (
            self.shortest_m / self.path_m if self.path_m > self.shortest_m else 1
        )


class SearchRecord(BaseModel):
    split: str
    episode: int
    seed: int
    room: str
    legs: list[LegRecord]

    @property
    def key(self) -> Key:
        return Key(self.split, self.episode, self.seed)


def figures_of(records: Sequence[SearchRecord]) -> dict[str, Any]:
    """SR and SPL are in percent, over goals. A room may have no goal to offer."""
    legs = [leg for it in records for leg in it.legs]
    whole = [all(leg.success for leg in it.legs) for it in records if it.legs]
    figures: dict[str, Any] = {"episodes": len(records), **_scores(legs)}
    figures["whole_episodes_sr"] = round(100 * fmean(whole or [0]), 1)
    kinds = sorted({it.kind for it in legs})
    figures["by_kind"] = {kind: _scores([it for it in legs if it.kind == kind]) for kind in kinds}
    if pairs := [(it, it.forgetful) for it in legs if it.forgetful]:
        figures["seen_before"] = _with_and_without_memory(pairs)
    return figures


def _with_and_without_memory(pairs: Sequence[tuple[LegRecord, Attempt]]) -> dict[str, Any]:
    """Lengths are over the goals that were reached both ways."""
    reached = [it for it in pairs if it[0].success and it[1].success]
    figures: dict[str, Any] = {"goals": len(pairs), "reached_both_ways": len(reached)}
    figures["shortest_m"] = round(fmean([it[0].shortest_m for it in reached] or [0]), 2)
    for side, name in enumerate(("kept", "forgotten")):
        figures[name] = {
            "sr": round(100 * fmean(it[side].success for it in pairs), 1),
            "path_m": round(fmean([it[side].path_m for it in reached] or [0]), 2),
            "steps": round(fmean([it[side].steps for it in reached] or [0]), 1),
        }
    return figures


def _scores(legs: Sequence[LegRecord]) -> dict[str, float]:
    return {
        "goals": len(legs),
        "sr": round(100 * fmean([it.success for it in legs] or [0]), 1),
        "spl": round(100 * fmean([it.spl for it in legs] or [0]), 1),
        "steps": round(fmean([it.steps for it in legs] or [0]), 1),
    }
