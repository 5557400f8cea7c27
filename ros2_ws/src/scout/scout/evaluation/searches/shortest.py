"""The shortest way to a goal, on the room's true free cells."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from scout.core.grid import STEP_M, cell_of
from scout.rollout.stock import gaps_from_cells
from scout.worlds.simulator import Simulator
from scout.worlds.thing import Thing

_ARRIVED_M = 1.0


def shortest_m(sim: Simulator, targets: Sequence[Thing]) -> float:
    """To within a metre of any target, or as near to it as the floor goes."""
    cells = sorted(sim.free_cells)
    tree = KDTree(cells)
    neighbours = tree.sparse_distance_matrix(tree, 1.0, output_type="coo_matrix")
    ways_m = STEP_M * dijkstra(neighbours.tocsr(), indices=cells.index(cell_of(sim.viewpoint.pose)))
    gaps_m = np.array([list(gaps_from_cells(sim, it).values()) for it in targets])
    arrived = gaps_m <= np.maximum(gaps_m.min(1, keepdims=True), _ARRIVED_M)
    return float(ways_m[arrived.any(0)].min())
