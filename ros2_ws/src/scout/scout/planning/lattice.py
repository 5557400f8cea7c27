"""The map as a graph over (heading, row, column), with costs for turns and for collision risk."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from operator import attrgetter

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from scout.core.arrays import Array, Mask
from scout.core.geometry import Pose2D
from scout.core.grid import TURN_RAD, yaw_of
from scout.core.protocols import PlanRequest
from scout.core.scene import SemanticGrid

AHEAD = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])  # (x, y) of a step, for each heading
_MARGIN = 2  # unknown cells around the explored area
_UNKNOWN_FITS = 0.6
_IMPASSABLE_BELOW = 0.2
_HOPELESS_BELOW, _FEWEST_CELLS = 0.02, 12
_BUMP_COST = 30.0  # in steps: an episode can afford few failures
_WARINESS = 0.3  # how much dearer each bump makes the next
_POSE_FIELDS = tuple(map(attrgetter, ("x", "y", "yaw_rad")))


class Lattice:
    """Shortest paths from the request's start to every pose within `horizon` cells of it."""

    def __init__(self, grid: SemanticGrid, request: PlanRequest, horizon: int | None) -> None:
        self._grid = grid
        low, high = (-_MARGIN, -_MARGIN), (np.array(grid.fits.shape) + _MARGIN).tolist()
        first, end = low, high
        if horizon and (here := grid.index_of(request.start)):
            first = np.maximum(low, np.subtract(here, horizon)).tolist()
            end = np.minimum(high, np.add(here, horizon + 1)).tolist()
        self._first, self.shape = first, (4, end[0] - first[0], end[1] - first[1])
        self._corner = grid.first_column + first[1], grid.first_row + first[0]
        # The outermost cells that can be entered, on each side where the map goes on.
        self.exits = np.zeros(self.shape[1:], bool)
        for axis, lines in enumerate((self.exits, self.exits.T)):
            lines[1] |= first[axis] > low[axis]
            lines[-2] |= end[axis] < high[axis]
        self.fits = self._fits(request)
        start = np.flatnonzero(self.marks([request.start]))
        self.costs = np.full(self.shape, np.inf)
        if len(start) and request.shortest:
            self._search(int(start[0]), 0, 0.5)
        elif len(start):
            bump_cost = _BUMP_COST * (1 + _WARINESS * len(request.blocked))
            self._search(int(start[0]), bump_cost, _IMPASSABLE_BELOW)
            # No room is this small: the map must be wrong about a way out, so try the likeliest.
            if (self.costs[0] < 2 * bump_cost).sum() < _FEWEST_CELLS:
                self._search(int(start[0]), _BUMP_COST, _HOPELESS_BELOW)

    def layer(self, plane: Array, outside: int = 0) -> Array:
        """One of the grid's layers, at this lattice's size."""
        (row, column), (_, rows, columns) = self._first, self.shape
        known = plane[max(row, 0) : row + rows, max(column, 0) : column + columns]
        layer = np.full((rows, columns), outside, plane.dtype)
        layer[max(-row, 0) :, max(-column, 0) :][: known.shape[0], : known.shape[1]] = known
        return layer

    def centres(self) -> tuple[Array, Array]:
        """x of each column, and y of each row."""
        (_, rows, columns), (x, y), cell_m = self.shape, self._corner, self._grid.cell_m
        return np.arange(x, x + columns) * cell_m, np.arange(y, y + rows) * cell_m

    def marks(self, poses: Sequence[Pose2D]) -> Mask:
        marks = np.zeros(self.shape, bool)
        if poses:
            x, y, yaw_rad = (np.fromiter(map(it, poses), float, len(poses)) for it in _POSE_FIELDS)
            columns = np.rint(x / self._grid.cell_m).astype(int) - self._corner[0]
            rows = np.rint(y / self._grid.cell_m).astype(int) - self._corner[1]
            headings = np.rint(yaw_rad / TURN_RAD).astype(int) % 4
            inside = (
                (rows >= 0) & (rows < self.shape[1]) & (columns >= 0) & (columns < self.shape[2])
            )
            marks[headings[inside], rows[inside], columns[inside]] = True
        return marks

    def path_to_least(self, penalties: Array) -> tuple[Pose2D, ...]:
        """The path to the pose with the least penalty; empty if none is finite."""
        node = int(penalties.argmin())
        if not np.isfinite(penalties.flat[node]):
            return ()
        path, (_, rows, columns) = [], self.shape
        x, y = (it.tolist() for it in self.centres())
        while node >= 0:
            heading, cell = divmod(node, rows * columns)
            path.append(Pose2D(x[cell % columns], y[cell // columns], yaw_of(heading)))
            node = int(self._previous[node])
        return tuple(reversed(path))

    def _fits(self, request: PlanRequest) -> Array:
        observed = self.layer(self._grid.fits)
        fits = np.where(observed > 0, observed / 255, _UNKNOWN_FITS)
        bumps = self.marks(request.blocked)
        # What stopped the robot probably goes on to both sides.
        for axis in (0, 1) if request.blocked else ():
            across = bumps[axis::2].any(0)
            fits[np.roll(across, 1, axis) | np.roll(across, -1, axis)] *= 0.6
        fits[self.marks((request.start, *request.visited)).any(0)] = 1
        fits[bumps.any(0)] = 0
        fits[0] = fits[-1] = fits[:, 0] = fits[:, -1] = 0  # so that no edge wraps around
        return fits

    def _search(self, start: int, bump_cost: float, impassable_below: float) -> None:
        edges, entered = _edges(self.shape)
        entering = 1 - bump_cost * np.log(np.maximum(self.fits, 1e-3))
        entering[self.fits < impassable_below] = np.inf
        graph = copy(edges)  # shallow: building and checking one takes longer than a small search
        graph.data = np.ones(edges.nnz)
        graph.data[::3] = entering.take(entered)
        costs, self._previous = dijkstra(graph, indices=start, return_predecessors=True)
        self.costs = costs.reshape(self.shape)


@lru_cache(maxsize=4)
def _edges(shape: tuple[int, int, int]) -> tuple[csr_array, Array]:
    """From each node a step, a left turn and a right turn; and the cell that each step enters."""
    nodes = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    ahead = np.stack([np.roll(nodes[h], (-dy, -dx), (0, 1)) for h, (dx, dy) in enumerate(AHEAD)])
    targets = np.stack([ahead, np.roll(nodes, -1, 0), np.roll(nodes, 1, 0)], -1).ravel()
    starts = np.arange(0, targets.size + 1, 3, dtype=np.int32)
    entered = ahead.ravel().astype(int) % nodes[0].size
    return csr_array((np.ones(targets.size), targets, starts)), entered
