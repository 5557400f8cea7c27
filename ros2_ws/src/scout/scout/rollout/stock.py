"""What a room of the built-in simulator truly holds, for labels and scores of searches."""

import math
from dataclasses import dataclass

import numpy as np

from scout.core.arrays import Array, Bytes
from scout.core.boxes import gaps_to_boxes, moved_boxes
from scout.core.categories import CATEGORY_INDEX, CONTAINERS, FIRST_OBJECT
from scout.core.geometry import Viewpoint
from scout.core.grid import LOOK_RAD, STEP_M, TURN_RAD, lattice_pose
from scout.worlds.simulator import Simulator
from scout.worlds.thing import Thing

_VANTAGE_M, _VANTAGES_TRIED = 1.0, 8
_FEWEST_PIXELS = 40


@dataclass(frozen=True, eq=False)
class Stock:
    """A row for each thing of a known category."""

    things: tuple[Thing, ...]
    categories: Array
    boxes: Array  # in the frame of the robot's pose when the stock was taken
    hosts: Array  # the row of the furniture that it is on or in, or -1
    shut_in: Array  # whether that has a closed door

    @classmethod
    def of(cls, sim: Simulator) -> "Stock":
        known = (it for it in sim.things if CATEGORY_INDEX.get(it.category, 0) >= FIRST_OBJECT)
        things = tuple(known)
        hosts, shut_in = np.full(len(things), -1), np.zeros(len(things), bool)
        furniture = [it for it in things if it.shape.receptacles and not it.pickupable]
        for host in sorted(furniture, key=lambda it: it.category in CONTAINERS):
            for row in (things.index(it) for it in sim.occupants(host) if it in things):
                hosts[row] = things.index(host)
                shut_in[row] = host.category in CONTAINERS and not host.is_open
        corners = np.array([it.shape.corners for it in things])
        boxes = moved_boxes(np.linalg.inv(sim.viewpoint.pose.matrix()), corners)
        categories = np.array([CATEGORY_INDEX[it.category] for it in things])
        return cls(things, categories, boxes, hosts, shut_in)


def gaps_from_cells(sim: Simulator, thing: Thing) -> dict[tuple[int, int], float]:
    """Along the floor, from each free cell to the thing's box."""
    cells = sorted(sim.free_cells)
    gaps_m = gaps_to_boxes(STEP_M * np.array(cells), thing.shape.corners[:, :2])
    return dict(zip(cells, gaps_m.tolist(), strict=True))


def photograph(sim: Simulator, thing: Thing) -> Bytes | None:
    """Leaves the robot at a pose that has the thing in reach and near the middle, if one does."""
    x, y, z = thing.shape.corners.mean(0)
    gaps_m, height_m = gaps_from_cells(sim, thing), sim.viewpoint.height_m
    cells = sorted(gaps_m, key=lambda it: abs(gaps_m[it] - _VANTAGE_M))
    for cell in cells[: 3 * _VANTAGES_TRIED : 3]:
        ahead_m, aside_m = x - cell[0] * STEP_M, y - cell[1] * STEP_M
        pose = lattice_pose(*cell, 0).turned(math.atan2(aside_m, ahead_m))
        tilt_rad = math.atan2(height_m - z, math.hypot(ahead_m, aside_m))
        sim.teleport(Viewpoint(pose, min(max(tilt_rad, -LOOK_RAD), 0.7 * TURN_RAD), height_m))
        pixels = np.count_nonzero(sim.frame.things == sim.things.index(thing))
        if pixels >= _FEWEST_PIXELS and sim.sight.visible(thing):
            return sim.frame.rgb
    return None
