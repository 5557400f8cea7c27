"""The long-term planner: waypoints to a stance that faces a target, or to a frontier."""

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import Point, Pose2D
from scout.core.grid import CAMERA_HEIGHT_M
from scout.core.protocols import PlanRequest
from scout.core.scene import SemanticGrid
from scout.planning.frontiers import view_gains
from scout.planning.lattice import AHEAD, Lattice

_LEAST_GAIN = 2.0  # cells of furniture
_PATIENCE_STEPS = 8.0  # higher favours rich views over near ones
_MOST_COST = 150.0  # for a view; a target is worth any risk
_IN_FRAME = 0.42  # the tangent of the widest bearing that keeps a target well inside the image
_OUT_OF_BAND_M = 0.3
# Costs in steps, for each metre that a stance is off.
_ASIDE_COST, _OFF_MIDDLE_COST, _OUT_OF_BAND_COST = 10.0, 6.0, 120.0


def plan_path(grid: SemanticGrid, request: PlanRequest) -> tuple[Pose2D, ...]:
    lattice = Lattice(grid, request)
    avoided = lattice.marks(request.avoided)
    if request.target is None:
        gains = view_gains(lattice, grid, avoided)
        worthwhile = (gains >= _LEAST_GAIN) & (lattice.costs < _MOST_COST)
        penalties = np.where(worthwhile, -gains / (lattice.costs + _PATIENCE_STEPS), np.inf)
    else:
        penalties = lattice.costs + _stance_costs(lattice, request.target, request)
    return lattice.path_to_least(np.where(avoided, np.inf, penalties))


def _stance_costs(lattice: Lattice, target: Point, request: PlanRequest) -> Array:
    x, y = lattice.centres()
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
