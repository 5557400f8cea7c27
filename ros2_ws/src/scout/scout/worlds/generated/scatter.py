"""Lays items out on a room's surfaces, each where the robot can see and reach it."""

from collections.abc import Container
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.core.grid import CAMERA_HEIGHT_M, STEP_M
from scout.worlds.boxes import Boxes
from scout.worlds.generated.models import colliders_of, volumes_of
from scout.worlds.generated.shapes import rotation, translation
from scout.worlds.room import Model, Placement, Room

SURFACES = frozenset(
    """ArmChair Bed Cart CoffeeTable CounterTop Desk DiningTable Dresser Ottoman Shelf SideTable
    Sofa TVStand Toilet""".split()
)
_SPACING_M = 0.03
_MOST_COVERED = 0.4  # of a surface's area, so that there is room left to put things down
_LOWEST_M = 0.4
_ATTEMPTS = 12


class Scatter:
    def __init__(self, room: Room, rng: Random) -> None:
        self.movables: list[Placement] = []
        self._rng = rng
        self._first_number = len(room.fixtures)
        self._solids = colliders_of(room.fixtures)
        self._eyes = np.array(
            [(x * STEP_M, y * STEP_M, CAMERA_HEIGHT_M) for x, y in sorted(room.free_cells)]
        )
        self._sight_lines: list[tuple[Array, Array]] = []
        surfaces = [each for each in room.fixtures if each.model.category in SURFACES]
        self._surfaces = [
            (each.model.category, centre - extent, centre + extent)
            for each, volumes in zip(surfaces, map(volumes_of, surfaces), strict=True)
            for centre, extent in zip(volumes.centres, volumes.extents(), strict=True)
            if centre[2] - extent[2] > _LOWEST_M
        ]
        self._spare = [_MOST_COVERED * np.prod((high - low)[:2]) for _, low, high in self._surfaces]

    def add(self, model: Model, avoid: Container[str] = ()) -> bool:
        """Puts a copy on a surface whose category is not to be avoided, if it finds a spot."""
        area = 4 * np.prod(model.bounds.halves[0, :2])
        weights = [
            spare if spare > area and category not in avoid else 0.0
            for spare, (category, _, _) in zip(self._spare, self._surfaces, strict=True)
        ]
        if not any(weights):
            return False
        for index in self._rng.choices(range(len(weights)), weights, k=_ATTEMPTS):
            pose = self._pose_on(model, *self._surfaces[index][1:])
            if pose is not None and self._claim(model.bounds.moved(pose)):
                number = self._first_number + len(self.movables)
                self.movables.append(Placement(f"{model.category}|{number}", model, pose))
                self._spare[index] -= area
                return True
        return False

    def _pose_on(self, model: Model, low: Array, high: Array) -> Array | None:
        turn = rotation("z", 90 * self._rng.randrange(4) + self._rng.uniform(-25, 25))
        extent = model.bounds.moved(turn).extents()[0]
        slack = (high - low - 2 * extent)[:2]
        if slack.min() < 0:
            return None
        offset = (*(self._rng.uniform(0, each) for each in slack), 0.001)
        pose: Array = translation(*(low + extent + offset)) @ turn
        return pose

    def _claim(self, bounds: Boxes) -> bool:
        """Reserves the box, if it is clear, in plain view, and hides no earlier item."""
        padded = Boxes(
            bounds.centres, bounds.halves + np.array((_SPACING_M, _SPACING_M, 0)), bounds.axes
        )
        if padded.overlaps(self._solids).any():
            return False
        lines: Array = np.array(self._sight_lines).reshape(-1, 2, 3)
        if _blocked(lines[:, 0], lines[:, 1], bounds).any():
            return False
        target = bounds.centres[0]
        aside, ahead = np.sort(np.abs(self._eyes - target)[:, :2]).T
        facing = np.flatnonzero((ahead > 0.5) & (ahead < 1.15) & (aside < 0.3 * ahead))
        eyes = self._eyes[facing[np.argsort(ahead[facing], kind="stable")]]
        clear = eyes[~_blocked(eyes, target, self._solids)]
        if len(clear) < 2:
            return False
        self._sight_lines.append((clear[0], target))
        self._solids = Boxes.joined([self._solids, bounds])
        return True


def _blocked(starts: Array, ends: Array, boxes: Boxes) -> Array:
    """Which segments cross the axis-aligned hull of any box."""
    steps = (ends - starts + 1e-9)[:, None]
    middle = (boxes.centres - starts[:, None]) / steps
    spread = boxes.extents() / np.abs(steps)
    entry, leaving = (middle - spread).max(-1), (middle + spread).min(-1)
    blocked: Array = (np.maximum(entry, 0) < np.minimum(leaving, 1)).any(1)
    return blocked
