"""The map as a graph over (heading, row, column), with costs for turns and for collision risk."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from scout.core.arrays import Array, Mask
from scout.core.geometry import Pose2D
from scout.core.grid import heading_of, yaw_of
from scout.core.protocols import PlanRequest
from scout.core.scene import SemanticGrid

AHEAD = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])  # (x, y) of a step, for each heading
_MARGIN = 2  # unknown cells around the explored area
_UNKNOWN_FITS = 0.6
_IMPASSABLE_BELOW = 0.2
_HOPELESS_BELOW, _FEWEST_CELLS = 0.02, 12
_BUMP_COST = 30.0  # in steps: an episode can afford few failures
_WARINESS = 0.3  # how much dearer each bump makes the next


class Lattice:
    """Shortest paths from the request's start to every pose."""

    def __init__(self, grid: SemanticGrid, request: PlanRequest) -> None:
        self._grid = grid
        self._corner = np.array([grid.first_column, grid.first_row]) - _MARGIN
        self.shape = (4, grid.fits.shape[0] + 2 * _MARGIN, grid.fits.shape[1] + 2 * _MARGIN)
        self.fits = self._fits(request)
        start = np.flatnonzero(self.marks([request.start]))
        self.costs = np.full(self.shape, np.inf)
        if len(start):
            bump_cost = _BUMP_COST * (1 + _WARINESS * len(request.blocked))
            self._search(int(start[0]), bump_cost, _IMPASSABLE_BELOW)
            # No room is this small: the map must be wrong about a way out, so try the likeliest.
            if (self.costs[0] < 2 * bump_cost).sum() < _FEWEST_CELLS:
                self._search(int(start[0]), _BUMP_COST, _HOPELESS_BELOW)

    def layer(self, plane: Array, outside: int = 0) -> Array:
        """One of the grid's layers, at this lattice's size."""
        return np.pad(plane, _MARGIN, constant_values=outside)

    def centres(self) -> tuple[Array, Array]:
        """x and y of each (row, column)."""
        rows, columns = np.indices(self.shape[1:])
        return (columns + self._corner[0]) * self._grid.cell_m, (
            rows + self._corner[1]
        ) * self._grid.cell_m

    def marks(self, poses: Iterable[Pose2D]) -> Mask:
        table = np.reshape([(it.x, it.y, heading_of(it)) for it in poses], (-1, 3))
        cells = np.rint(table[:, :2] / self._grid.cell_m).astype(int) - self._corner
        inside = ((cells >= 0) & (cells < self.shape[:0:-1])).all(1)
        marks = np.zeros(self.shape, bool)
        marks[table[inside, 2].astype(int), cells[inside, 1], cells[inside, 0]] = True
        return marks

    def path_to_least(self, penalties: Array) -> tuple[Pose2D, ...]:
        """The path to the pose with the least penalty; empty if none is finite."""
        node = int(penalties.argmin())
        if not np.isfinite(penalties.flat[node]):
            return ()
        path = []
        while node >= 0:
            heading, row, column = np.unravel_index(node, self.shape)
            x, y = ((self._corner + (column, row)) * self._grid.cell_m).tolist()
            path.append(Pose2D(x, y, yaw_of(int(heading))))
            node = self._previous[node]
        return tuple(reversed(path))

    def _fits(self, request: PlanRequest) -> Array:
        observed = self.layer(self._grid.fits)
        fits = np.where(observed > 0, observed / 255, _UNKNOWN_FITS)
        bumps = self.marks(request.blocked)
        # What stopped the robot probably goes on to both sides.
        for headings, axis in (((0, 2), 0), ((1, 3), 1)):
            across = bumps[list(headings)].any(0)
            fits[np.roll(across, 1, axis) | np.roll(across, -1, axis)] *= 0.6
        fits[self.marks((request.start, *request.visited)).any(0)] = 1
        fits[bumps.any(0)] = 0
        fits[[0, -1]] = fits[:, [0, -1]] = 0  # so that no edge wraps around
        return fits

    def _search(self, start: int, bump_cost: float, impassable_below: float) -> None:
        targets = _neighbours(self.shape)
        entering = 1 - bump_cost * np.log(np.maximum(self.fits, 1e-3))
        entering[self.fits < impassable_below] = np.inf
        weights = np.ones(targets.shape)
        weights[:, 0] = entering.ravel()[targets[:, 0] % entering.size]
        graph = csr_array((weights.ravel(), targets.ravel(), np.arange(0, targets.size + 1, 3)))
        costs, self._previous = dijkstra(graph, indices=start, return_predecessors=True)
        self.costs = costs.reshape(self.shape)


@lru_cache(maxsize=4)
def _neighbours(shape: tuple[int, int, int]) -> Array:
    """(nodes, 3): where a step, a left turn and a right turn lead."""
    nodes = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    ahead = np.stack([np.roll(nodes[h], (-dy, -dx), (0, 1)) for h, (dx, dy) in enumerate(AHEAD)])
    return np.stack([ahead, np.roll(nodes, -1, 0), np.roll(nodes, 1, 0)], -1).reshape(-1, 3)
