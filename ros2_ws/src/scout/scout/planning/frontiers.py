"""How much of the room each pose would newly show from close by."""

from functools import cache

import cv2
import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.categories import CATEGORIES, FIRST_OBJECT
from scout.core.scene import NEVER_SEEN_DM, SemanticGrid
from scout.planning.lattice import AHEAD, Lattice

_CLOSE_M = 1.6  # beyond this, small objects are too few pixels to trust
_BARE_INTEREST = 0.15  # floor and walls, against 1 for furniture
_UNSEEN_INTEREST = 0.6


class Views:
    def __init__(self, lattice: Lattice, grid: SemanticGrid, looked_from: Mask) -> None:
        self._wedges, self._category = _wedges(grid.cell_m), lattice.layer(grid.category)
        self._seen = lattice.layer(grid.seen_from_dm, outside=NEVER_SEEN_DM) < NEVER_SEEN_DM
        open_floor = (lattice.layer(grid.fits) > 0) & (lattice.fits > 0.5)
        frontier = _spread(open_floor, np.ones((5, 5))) > 0.5
        known = np.where(self._category >= FIRST_OBJECT, 1.0, _BARE_INTEREST)
        covered = sum(
            _spread(poses, wedge[::-1, ::-1])
            for poses, wedge in zip(looked_from, self._wedges, strict=True)
        )
        self._interest = np.where(self._seen, known, _UNSEEN_INTEREST * frontier) * (covered < 0.5)

    def gains(self, but_for: Mask | bool = False) -> Array:
        """(headings, rows, columns): the interest of the cells that no earlier view covered."""
        interest = np.where(but_for, 0, self._interest)
        return np.stack([_spread(interest, wedge) for wedge in self._wedges]).round(3)

    def shown_from(self, heading: int, row: int, column: int) -> Mask:
        """Those cells, for one pose."""
        wedge, (rows, columns) = self._wedges[heading], self._interest.shape
        radius = len(wedge) // 2
        plane = np.zeros((rows + 2 * radius, columns + 2 * radius), bool)
        plane[row : row + len(wedge), column : column + len(wedge)] = wedge
        shown: Mask = plane[radius:-radius, radius:-radius] & (self._interest > 0)
        return shown

    def contents(self, cells: Mask) -> tuple[tuple[float, ...], float]:
        """How many are of each category, and how many are unseen."""
        counts = np.bincount(self._category[cells & self._seen], minlength=len(CATEGORIES))
        return tuple(counts.astype(float).tolist()), float((cells & ~self._seen).sum())


def frontier_cells(grid: SemanticGrid) -> Mask:
    """Unseen cells that border on floor seen to be free."""
    seen = grid.seen_from_dm < NEVER_SEEN_DM
    beside_floor: Mask = _spread(seen & (grid.fits > 127), np.ones((3, 3))) > 0.5
    return ~seen & beside_floor


def in_wedge(ahead_m: Array, aside_m: Array) -> Mask:
    """Whether a place that far ahead of a pose, and to either side, is in its picture."""
    return (ahead_m > 0.1) & (aside_m < 0.25 + 0.45 * ahead_m)


def _spread(plane: Array, kernel: Array) -> Array:
    return cv2.filter2D(plane.astype(np.float64), -1, kernel, borderType=cv2.BORDER_CONSTANT)


@cache
def _wedges(cell_m: float) -> list[Array]:
    radius = round(_CLOSE_M / cell_m)
    y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1] * cell_m
    ahead_and_aside = [(x * dx + y * dy, np.abs(y * dx - x * dy)) for dx, dy in AHEAD]
    return [
        (in_wedge(ahead, aside) & (np.hypot(x, y) <= _CLOSE_M)).astype(float)
        for ahead, aside in ahead_and_aside
    ]
