"""The contents of `summary.json`, from the records."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy.special import betaincinv

from scout.alfred.metrics import summarise
from scout.evaluation.causes import NOT_RECORDED, RAISED, Cause
from scout.evaluation.records import ERROR, Record
from scout.evaluation.settings import EvalSettings

Summary = dict[str, Any]

# Each score is a weighted mean over episodes; these are the weights.
_WEIGHTS: dict[str, Callable[[Record], int]] = {
    "sr": lambda record: 1,
    "gc": lambda record: record.conditions,
    "plwsr": lambda record: record.expert_length,
    "plwgc": lambda record: record.expert_length,
}
SCORES = tuple(_WEIGHTS)


def summary_of(records: Sequence[Record], settings: EvalSettings) -> Summary:
    errors = {"errors": sorted(it.id for it in records if it.result == ERROR)}
    if settings.for_leaderboard:
        counts = {name: {"episodes": len(group)} for name, group in grouped(records, "split")}
        return {"episodes": len(records), **dict.fromkeys(SCORES), "by_split": counts} | errors
    splits = {name: _section(group, settings) for name, group in grouped(records, "split")}
    return _section(records, settings) | {"by_split": splits} | errors


def grouped(records: Iterable[Record], field: str) -> list[tuple[Any, list[Record]]]:
    groups = defaultdict(list)
    for record in records:
        groups[getattr(record, field)].append(record)
    return sorted(groups.items())


def interval(percent: float, trajectory_weights: Sequence[float]) -> list[float]:
    """Jeffreys' 95% interval, on Kish's effective number of trajectories.

    Annotations and seeds of one trajectory tend to fail together, so they count as one draw.
    """
    weights = np.maximum(trajectory_weights, 1)
    draws, share = weights.sum() ** 2 / (weights**2).sum(), percent / 100
    low, high = 100 * betaincinv(share * draws + 0.5, (1 - share) * draws + 0.5, [0.025, 0.975])
    return [round(float(min(low, percent)), 2), round(float(max(high, percent)), 2)]


def _section(records: Sequence[Record], settings: EvalSettings) -> Summary:
    failed = [it for it in records if not it.success]
    causes = _counted(RAISED if it.result == ERROR else it.cause or NOT_RECORDED for it in failed)
    section = _scores(records) | {
        "by_task_type": {name: _scores(group) for name, group in grouped(records, "task_type")},
        "causes": causes if settings.expert else dict.fromkeys(map(str, Cause), 0) | causes,
    }
    if len(settings.seeds) > 1:
        section["over_seeds"] = _over_seeds(records)
    if compared := [it for it in records if it.own_masks_success is not None]:
        section["own_masks"] = _own_masks(compared + [it for it in failed if it.result == ERROR])
    return section


def _scores(records: Sequence[Record]) -> Summary:
    scores = summarise([record.score for record in records])
    trajectories = [group for _, group in grouped(records, "task_id")]
    intervals = {
        name: interval(scores[name], [sum(map(weight, group)) for group in trajectories])
        for name, weight in _WEIGHTS.items()
    }
    return {**scores, "intervals": intervals}


def _over_seeds(records: Sequence[Record]) -> Summary:
    runs = {seed: summarise([it.score for it in group]) for seed, group in grouped(records, "seed")}
    return {
        name: {
            "mean": round(statistics.mean(run[name] for run in runs.values()), 2),
            "std": round(statistics.stdev(run[name] for run in runs.values()), 2),
            "by_seed": {str(seed): run[name] for seed, run in runs.items()},
        }
        for name in SCORES
    }


def _own_masks(records: Sequence[Record]) -> Summary:
    """A mask counts once, however many annotations its trajectory has."""
    masks = [it for _, group in grouped(records, "task_id") for it in group[0].mask_ious or ()]
    verbs = sorted({verb for verb, _ in masks})
    failed = [it for it in records if not it.own_masks_success]
    return {
        "episodes": len(records),
        "sr": round(100 - 100 * len(failed) / len(records), 2),
        "causes": _counted(it.own_masks_cause or RAISED for it in failed),
        "iou": _overlaps([iou for _, iou in masks]),
        "iou_by_action": {
            verb: _overlaps([iou for it, iou in masks if it == verb]) for verb in verbs
        },
    }


def _overlaps(ious: Sequence[float]) -> Summary:
    return {
        "masks": len(ious),
        "median": round(statistics.median(ious or [0.0]), 3),
        "at_least_half": round(100 * sum(iou >= 0.5 for iou in ious) / max(len(ious), 1), 2),
    }


def _counted(causes: Iterable[str]) -> dict[str, int]:
    return dict(Counter(sorted(causes)).most_common())
