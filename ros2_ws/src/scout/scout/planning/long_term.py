"""The long-term planner: waypoints to a stance that faces a target, or to a frontier."""

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import Point, Pose2D
from scout.core.grid import CAMERA_HEIGHT_M
from scout.core.protocols import PlanRequest
from scout.core.scene import Frontier, SemanticGrid
from scout.planning.frontiers import Views
from scout.planning.lattice import AHEAD, Lattice

_VIEW_HORIZON = 40  # cells: more than any of ALFRED's rooms is across
_DETOUR = 16  # cells
_LEAST_GAIN = 2.0  # cells of furniture
_PATIENCE_STEPS = 8.0  # higher favours rich views over near ones
_MOST_COST = 150.0  # for a view; a target is worth any risk
_MOST_FRONTIERS = 14
_IN_FRAME = 0.42  # the tangent of the widest bearing that keeps a target well inside the image
_OUT_OF_BAND_M = 0.3
# Costs in steps, for each metre that a stance is off.
_ASIDE_COST, _OFF_MIDDLE_COST, _OUT_OF_BAND_COST = 10.0, 6.0, 120.0


def plan_path(grid: SemanticGrid, request: PlanRequest) -> tuple[Pose2D, ...]:
    """Searches nearby first, so that a large map costs more only when the way is long."""
    horizon: int | None = _VIEW_HORIZON
    if request.target:
        span = 1.5 * request.start.distance_to(request.target) / grid.cell_m
        horizon = _DETOUR + int(span) if span < max(grid.fits.shape) else None
    lattice = Lattice(grid, request, horizon)
    penalties = _penalties(lattice, grid, request)
    if lattice.exits.any() and penalties.min() > _least_penalty_beyond(lattice, grid, request):
        lattice = Lattice(grid, request, None)
        penalties = _penalties(lattice, grid, request)
    return lattice.path_to_least(penalties)


def find_frontiers(grid: SemanticGrid, request: PlanRequest) -> tuple[Frontier, ...]:
    """Each is the best view of what those before it leave. Far ones count if no near one does."""
    for horizon in (_VIEW_HORIZON, None):
        lattice, found = Lattice(grid, request, horizon), list[Frontier]()
        views = Views(lattice, grid, avoided := lattice.marks(request.avoided))
        claimed = np.zeros(lattice.shape[1:], bool)
        while len(found) < _MOST_FRONTIERS:
            penalties = np.where(avoided, np.inf, _view_penalties(lattice, views.gains(claimed)))
            if not (path := lattice.path_to_least(penalties)):
                break
            best = np.unravel_index(penalties.argmin(), lattice.shape)
            claimed |= (shown := views.shown_from(*map(int, best)))
            found.append(Frontier(path[-1], float(lattice.costs[best]), *views.contents(shown)))
        if found or not lattice.exits.any():
            break
    return tuple(found)


def _view_penalties(lattice: Lattice, gains: Array) -> Array:
    worthwhile = (gains >= _LEAST_GAIN) & (lattice.costs < _MOST_COST)
    return np.where(worthwhile, -gains / (lattice.costs + _PATIENCE_STEPS), np.inf)


def _penalties(lattice: Lattice, grid: SemanticGrid, request: PlanRequest) -> Array:
    avoided = lattice.marks(request.avoided)
    if target := request.target:
        x, y = lattice.centres()
        reach_m = request.far_m + _OUT_OF_BAND_M + grid.cell_m
        columns = np.flatnonzero(np.abs(x - target.x) <= reach_m)
        rows = np.flatnonzero(np.abs(y - target.y) <= reach_m)[:, None]
        penalties = np.full(lattice.shape, np.inf)
        stances = _stance_costs(x[columns], y[rows], target, request)
        penalties[:, rows, columns] = lattice.costs[:, rows, columns] + stances
    else:
        penalties = _view_penalties(lattice, Views(lattice, grid, avoided).gains())
    penalties[avoided] = np.inf
    return penalties


def _least_penalty_beyond(lattice: Lattice, grid: SemanticGrid, request: PlanRequest) -> float:
    """Of any path that leaves the lattice. A view out there is taken only if there is none here."""
    costs = lattice.costs[:, lattice.exits].min(0)
    if not (target := request.target):
        return 0.0 if costs.min() < _MOST_COST else np.inf
    (x, y), (rows, columns) = lattice.centres(), lattice.exits.nonzero()
    back_m = np.hypot(x[columns] - target.x, y[rows] - target.y) - request.far_m - _OUT_OF_BAND_M
    return float((costs + np.maximum(back_m, 0) / grid.cell_m).min())


def _stance_costs(x: Array, y: Array, target: Point, request: PlanRequest) -> Array:
    along_x, along_y = AHEAD.T[..., None, None]
    ahead = (target.x - x) * along_x + (target.y - y) * along_y
    aside = np.abs((target.y - y) * along_x - (target.x - x) * along_y)
    range_m = np.hypot(ahead, aside)
    out_of_band = np.maximum(np.maximum(request.near_m - ahead, range_m - request.far_m), 0)
    in_frame = (ahead > 0.2) & (aside < _IN_FRAME * np.hypot(ahead, CAMERA_HEIGHT_M - target.z))
    costs = (
        _ASIDE_COST * aside
        + _OFF_MIDDLE_COST * np.abs(range_m - (request.near_m + request.far_m) / 2)
        + _OUT_OF_BAND_COST * out_of_band
    )
    return np.where(in_frame & (out_of_band < _OUT_OF_BAND_M), costs, np.inf)
