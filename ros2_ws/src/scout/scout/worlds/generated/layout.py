"""Stands units along the walls of a rectangular room, and finds the floor that is left."""

from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.core.grid import STEP_M
from scout.worlds.boxes import Boxes
from scout.worlds.generated.models import Unit, colliders_of, moved
from scout.worlds.generated.shapes import rotation, translation

_BODY_CLEARANCE_M = 0.25
_APPROACH_M = 1.05  # kept clear in front of each unit, for open doors and the robot
_GAP_M = 0.02
_OFFSETS_PER_WALL = 5
_STANCES = 3


def walls_of(width: float, depth: float) -> list[tuple[Array, float]]:
    """Each wall's length, and a frame at its foot with x along it and y into the room."""
    corners = ((0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth))
    return [
        (translation(*corner) @ rotation("z", 90 * index), (width, depth)[index % 2])
        for index, corner in enumerate(corners)
    ]


class Floorplan:
    def __init__(self, width: float, depth: float) -> None:
        self.width, self.depth = width, depth
        self.fixtures: Unit = []
        self._footprints = Boxes()
        self._approaches = Boxes()
        self._units: list[Unit] = []

    def place(self, unit: Unit, rng: Random) -> bool:
        """Backs the unit on to a wall, if it fits anywhere."""
        corners = colliders_of(unit).corners().reshape(-1, 3)
        low = corners.min(0)
        width, depth, _ = corners.max(0) - low + 2 * _GAP_M
        areas = Boxes.between(
            np.array([(0, 0, 0), (0, depth, 0)]),
            np.array([(width, depth, 1), (width, depth + _APPROACH_M, 1)]),
        )
        for frame in self._spots(width, rng):
            both = areas.moved(frame)
            footprint, approach = both[:1], both[1:]
            if both.overlaps(self._footprints).any() or footprint.overlaps(self._approaches).any():
                continue
            self._footprints = Boxes.joined([self._footprints, footprint])
            self._approaches = Boxes.joined([self._approaches, approach])
            self.fixtures += moved(unit, frame @ translation(_GAP_M - low[0], _GAP_M - low[1]))
            self._units.append(unit)
            return True
        return False

    def free_cells(self) -> frozenset[tuple[int, int]]:
        """The largest connected set of cells that are clear of walls and furniture."""
        columns, rows = (int(side / STEP_M) for side in (self.width, self.depth))
        cells = np.mgrid[1:columns, 1:rows].reshape(2, -1).T
        points = np.column_stack([cells * STEP_M, np.full(len(cells), 0.5)])
        gaps = np.linalg.norm(self._footprints.offsets_from(points), axis=-1).min(0)
        unvisited = {(int(x), int(y)) for x, y in cells[gaps >= _BODY_CLEARANCE_M - _GAP_M]}
        regions = []
        while unvisited:
            region = [min(unvisited)]
            unvisited.remove(region[0])
            for x, y in region:
                neighbours = unvisited & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
                unvisited -= neighbours
                region += neighbours
            regions.append(frozenset(region))
        return max(regions, key=len)

    def within_reach(self, cells: frozenset[tuple[int, int]]) -> set[str]:
        """The categories in the units that have some of these cells in front of them."""
        points = np.array([(x * STEP_M, y * STEP_M, 0.5) for x, y in cells])
        counts = (np.linalg.norm(self._approaches.offsets_from(points), axis=-1) < 1e-6).sum(1)
        units = (unit for unit, count in zip(self._units, counts, strict=True) if count >= _STANCES)
        return {it.model.category for unit in units for it in unit}

    def _spots(self, width: float, rng: Random) -> list[Array]:
        spots = [
            frame @ translation(rng.uniform(0, length - width))
            for frame, length in walls_of(self.width, self.depth) * _OFFSETS_PER_WALL
        ]
        rng.shuffle(spots)
        return spots
