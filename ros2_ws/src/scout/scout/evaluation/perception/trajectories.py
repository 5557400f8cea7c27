"""Perception's accuracy on the frames along experts' trajectories."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from scout.alfred.selection import INTERACTIVE
from scout.core.categories import CATEGORIES, CATEGORY_INDEX, FIRST_OBJECT, HELD
from scout.core.grid import STEP_M
from scout.evaluation.perception.watched import STAMP_NS, WatchedScene
from scout.planning.short_term import ManipulabilityModel
from scout.rollout.expert import ExpertRunner
from scout.rollout.tasks import TaskSpec
from scout.rollout.truth import robot_fits, true_categories
from scout.rollout.workers import Pool, answers_of
from scout.scene.outlines import enlarged
from scout.training.tallies import Overlaps, precision_keeping
from scout.training.walks import manipulable
from scout.worlds.simulator import Simulator
from scout.worlds.world import TrueView

_FREE_CELLS_KEPT = 0.85
_runner, _planner = cache(ExpertRunner), cache(ManipulabilityModel.load)


@dataclass
class _Tally:
    image: Overlaps = field(default_factory=Overlaps)
    cells: Overlaps = field(default_factory=Overlaps)
    usable: Overlaps = field(default_factory=Overlaps)
    asked: Counter[str] = field(default_factory=Counter)
    selected: Counter[str] = field(default_factory=Counter)
    ahead: list[tuple[float, bool]] = field(default_factory=list)  # a belief, and if it is free


def trajectory_figures(
    specs: Sequence[TaskSpec], weights: Path | None, pool: Pool
) -> dict[str, Any]:
    total = _Tally()
    answers = answers_of(pool, partial(_measured, weights), specs)
    for tally in tqdm(answers, total=len(specs), unit="trajectory"):
        for name, value in vars(tally).items():
            vars(total)[name] += value
    beliefs, free = np.array(total.ahead).T
    image, cells = total.image.ious(), total.cells.ious()
    return {
        "trajectories": len(specs),
        "frames": len(total.ahead),
        "image_miou": total.image.miou(),
        "map_miou": total.cells.miou(),
        "mask_selects_right": total.selected.total() / max(total.asked.total(), 1),
        "free_ahead_precision": precision_keeping(_FREE_CELLS_KEPT, beliefs, free > 0),
        "manipulability_f1": total.usable.f1(),
        "categories": {
            name: {
                "image_iou": image[index],
                "map_iou": cells.get(index),
                "mask_selects_right": total.selected[name] / asked if asked else None,
                "frames_in_reach": asked,
            }
            for index, name in enumerate(CATEGORIES)
            if index in image
            for asked in [total.asked[name]]
        },
    }


def _measured(weights: Path | None, spec: TaskSpec) -> _Tally:
    tally, scene, runner = _Tally(), WatchedScene(weights), _runner()
    for view in runner.views(spec):
        scene.show(view)
        percept, observed = scene.model.percept, scene.labels.observed
        _count_pixels(tally, scene, view)
        _count_masks(tally, scene, runner.session.simulator)
        tally.cells.add_sets(scene.said[observed], scene.labels.present[observed])
        usable = _planner(weights).predict(percept.planner_features) > 0.5
        tally.usable.add_sets(usable[None], manipulable(scene.truth)[None])
        tally.ahead.append(_cell_ahead(scene, view))
    return tally


def _count_pixels(tally: _Tally, scene: WatchedScene, view: TrueView) -> None:
    """At the camera's resolution, from the scene's queries. The held object is no category."""
    percept, table = scene.model.percept, true_categories(view)
    table[[n + 1 for n, it in enumerate(view.instances) if it in view.carried]] = CATEGORY_INDEX[
        HELD
    ]
    labels = percept.objects.labels(percept.view.category).astype(np.uint8)
    said = enlarged(labels, percept.outlines, view.camera.width, view.camera.height)
    tally.image.add_labels(said, table[view.pixels + 1])


def _count_masks(tally: _Tally, scene: WatchedScene, sim: Simulator) -> None:
    """For each category in reach that an action can select at all."""
    selectable = {it.category for it in sim.things if it.properties & INTERACTIVE}
    for index in np.flatnonzero(manipulable(scene.truth)[FIRST_OBJECT:]) + FIRST_OBJECT:
        if (name := CATEGORIES[index]) in selectable:
            found = scene.model.query_mask(STAMP_NS, [name])
            target = sim.sight.selected_by(found[0].mask, sim.carried[:1]) if found else None
            tally.asked[name] += 1
            tally.selected[name] += target is not None and target.category == name


def _cell_ahead(scene: WatchedScene, view: TrueView) -> tuple[float, bool]:
    """A cell that was never in view counts as not predicted free."""
    grid, ahead = scene.model.state(STAMP_NS).grid, view.viewpoint.pose.advanced(STEP_M)
    index = grid.index_of(ahead)
    free = robot_fits(view.free_cells, np.array([[ahead.x, ahead.y]]))[0] > 0.5
    return 0.0 if index is None else float(grid.fits[index]), bool(free)
