"""How well the object memory matches a room, after a tour of all of it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np

from scout.core.boxes import box_ious, gaps_to_boxes
from scout.core.categories import CATEGORY_INDEX
from scout.core.geometry import Pose2D
from scout.core.scene import RememberedObject
from scout.policy.body import Body, TaskEndedError
from scout.rollout.runner import LocalRunner
from scout.rollout.stock import Stock
from scout.rollout.tasks import TaskSpec
from scout.rollout.workers import Pool, answers_of

_BELIEVED, _SAME_M = 0.5, 0.5
_loaded = cache(LocalRunner)


def tour_figures(specs: Sequence[TaskSpec], weights: Path | None, pool: Pool) -> dict[str, float]:
    total: Counter[str] = Counter()
    for counts in answers_of(pool, partial(_tour, weights), specs):
        total.update(counts)
    entries, found = max(total["entries"], 1), max(total["found"], 1)
    return {
        "tours": len(specs),
        "steps": total["steps"],
        "entries": total["entries"],
        "duplicates": total["duplicates"] / entries,
        "misnamed_or_unreal": total["spurious"] / entries,
        "objects_found": total["found"] / total["in_the_open"],
        "position_error_m": total["gaps_m"] / found,
        "box_iou": total["ious"] / found,
    }


def compared(objects: Sequence[RememberedObject], stock: Stock) -> dict[str, float]:
    """An entry stands for the nearest true object of its category, and all but one are spare."""
    believed = sorted((it for it in objects if it.score >= _BELIEVED), key=lambda it: it.score)
    best: dict[int, tuple[float, float]] = {}
    spurious = 0
    for it in believed:
        gaps_m = gaps_to_boxes(np.array(it.position), stock.boxes)
        gaps_m[stock.categories != CATEGORY_INDEX[it.category]] = np.inf
        if gaps_m.min() > _SAME_M:
            spurious += 1
        else:
            row = int(gaps_m.argmin())
            best[row] = float(gaps_m[row]), float(box_ious(np.array(it.box), stock.boxes[row]))
    return {
        "entries": len(believed),
        "spurious": spurious,
        "duplicates": len(believed) - spurious - len(best),
        "found": len(best),
        "in_the_open": int((~stock.shut_in).sum()),
        "gaps_m": sum(it[0] for it in best.values()),
        "ious": sum(it[1] for it in best.values()),
    }


def _tour(weights: Path | None, spec: TaskSpec) -> dict[str, float]:
    """To the nearest frontier, until there is none."""
    runner = _loaded(weights=weights)
    _, parts = runner.begin(spec)
    stock = Stock.of(runner.session.simulator)
    body, tried = Body(parts, lambda: False), list[Pose2D]()
    with suppress(TaskEndedError):
        body.look(body.travel_tilt)
        while frontiers := body.frontiers([*tried, *(it.pose for it in body.stances)]):
            tried.append(min(frontiers, key=lambda it: it.cost).pose)
            list(body.travel(partial(body.route_to, tried[-1])))
    last = runner.scene.state(runner.scene.stamp_ns)
    return compared(last.objects, stock) | {"steps": body.steps}
