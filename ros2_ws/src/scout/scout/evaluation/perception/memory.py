"""Whether the map lasts over a long walk, lets moved objects go, and holds at any yaw."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from scout.core.arrays import Mask
from scout.core.categories import CATEGORY_INDEX, FIRST_OBJECT, SMALL
from scout.core.geometry import Pose2D, Viewpoint
from scout.core.grid import CAMERA_HEIGHT_M, cell_of
from scout.evaluation.perception.watched import WatchedScene
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec
from scout.training.tallies import Overlaps
from scout.training.views import facing, wander
from scout.worlds.simulator import Simulator
from scout.worlds.thing import Thing
from scout.worlds.world import TrueView

_EARLY_STEPS, _WALK_STEPS = 50, 500
_SUBJECTS = 10  # of each check, in each room
_OBLIQUE_RAD = math.radians(60)
_RANGE_M = 1.25


def memory_figures(specs: Sequence[TaskSpec], weights: Path | None) -> dict[str, float]:
    session, rng = Session(), np.random.default_rng(0)
    early, late, left, kept = Overlaps(), Overlaps(), list[bool](), list[bool]()
    for spec in tqdm(specs, unit="room"):
        session.load(spec)
        sim = session.simulator
        _long_walk(sim, WatchedScene(weights), rng, early, late)
        known = [it for it in sim.things if CATEGORY_INDEX.get(it.category, 0) >= FIRST_OBJECT]
        shuffled = [known[index] for index in rng.permutation(len(known))]
        for thing in [it for it in shuffled if it.category not in SMALL][:_SUBJECTS]:
            kept += _stays_when_seen_obliquely(sim, thing, weights, rng)
        for thing in [it for it in shuffled if it.pickupable][:_SUBJECTS]:
            left += _leaves_its_cell(sim, thing, WatchedScene(weights), rng)
    return {
        "early_cells_miou_after_50_steps": early.miou(),
        "early_cells_miou_after_500_steps": late.miou(),
        "moved_objects": len(left),
        "moved_objects_that_left_their_cell": sum(left) / max(len(left), 1),
        "landmarks": len(kept),
        "landmarks_in_their_cell_from_60_degrees": sum(kept) / max(len(kept), 1),
    }


def _long_walk(
    sim: Simulator, scene: WatchedScene, rng: Generator, early: Overlaps, late: Overlaps
) -> None:
    for step, _ in enumerate(wander(sim, sim.room.free_cells, _WALK_STEPS, rng), 1):
        scene.show(TrueView.of(sim))
        if step == _EARLY_STEPS:
            first_seen = scene.labels.observed.copy()
            early.add_sets(scene.said[first_seen], scene.labels.present[first_seen])
    late.add_sets(scene.said[first_seen], scene.labels.present[first_seen])


def _mapped_cells(sim: Simulator, thing: Thing, scene: WatchedScene, view: Viewpoint) -> Mask:
    """Shows a view. Returns the cells under the thing, or next to it, that hold its category."""
    sim.teleport(view)
    scene.show(TrueView.of(sim))
    cell_m, cells = scene.model.perception.config.cell_m, scene.window.cells
    low, high = thing.shape.corners[:, :2] / cell_m
    x, y = (
        it[((cells > low - 1) & (cells < high + 1)).all(-1)]
        for it in scene.labels.where(scene.window)
    )
    mapped = np.zeros_like(scene.labels.observed)
    mapped[x, y] = scene.said[x, y, CATEGORY_INDEX[thing.category]]
    return mapped


def _leaves_its_cell(
    sim: Simulator, thing: Thing, scene: WatchedScene, rng: Generator
) -> list[bool]:
    """Empty unless it is mapped after three looks. Then it is taken away, for one more look."""
    view, index = (
        facing(thing.shape.corners.mean(0), sim.room.free_cells, rng),
        CATEGORY_INDEX[thing.category],
    )
    for _ in range(3):
        cells = _mapped_cells(sim, thing, scene, view)
    sim.things.remove(thing)
    still_there = _mapped_cells(sim, thing, scene, view)
    alone = not scene.labels.present[cells, index].any()
    return [not (still_there & cells).any()] if cells.any() and alone else []


def _stays_when_seen_obliquely(
    sim: Simulator, thing: Thing, weights: Path | None, rng: Generator
) -> list[bool]:
    """Empty unless a view along the lattice maps it, and one at a yaw of 60° shows it.

    Then whether the second view, on an empty map, puts it in one of the same cells.
    """
    centre = thing.shape.corners.mean(0)
    square_on = _mapped_cells(
        sim, thing, WatchedScene(weights), facing(centre, sim.room.free_cells, rng)
    )
    for quarter in range(4) if square_on.any() else ():
        pose = Pose2D(centre[0], centre[1], _OBLIQUE_RAD + quarter * math.pi / 2).advanced(
            -_RANGE_M
        )
        if cell_of(pose) in sim.room.free_cells:
            tilt_rad, scene = (
                math.atan2(CAMERA_HEIGHT_M - centre[2], _RANGE_M),
                WatchedScene(weights),
            )
            oblique = _mapped_cells(sim, thing, scene, Viewpoint(pose, tilt_rad, CAMERA_HEIGHT_M))
            if scene.labels.present[square_on, CATEGORY_INDEX[thing.category]].any():
                return [bool((oblique & square_on).any())]
    return []
