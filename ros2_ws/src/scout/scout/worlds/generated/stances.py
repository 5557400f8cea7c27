"""Where a robot that knows the room could stand to act on a thing, and how it gets there."""

import math
from collections import deque
from collections.abc import Iterator
from functools import cache

import numpy as np

from scout.core.action import Verb
from scout.core.arrays import Array
from scout.core.grid import LOOK_RAD, cell_of, heading_of, lattice_pose
from scout.worlds.sight import REACH_M
from scout.worlds.simulator import Simulator

Place = tuple[int, int, int]  # cell and heading
_AHEAD = ((1, 0), (0, 1), (-1, 0), (0, -1))
_LOOKS = range(-2, 5)  # ALFRED's experts tilt from -30 to 60 degrees
_ARMS_LENGTH_M = 0.85
_STEPS_A_METRE = 40  # how far it is worth walking for a stance that is a metre better


def stances(sim: Simulator, points: Array) -> Iterator[tuple[list[Verb], list[Verb]]]:
    """Walks and looks after which one of the points is ahead and in reach, likeliest first."""
    routes, tilt = _routes(sim), round(sim.viewpoint.tilt_rad / LOOK_RAD)
    frames = np.array([lattice_pose(*place).matrix(sim.viewpoint.height_m) for place in routes])
    ahead, aside, above = np.moveaxis((points - frames[:, None, :3, 3]) @ frames[:, :3, :3], -1, 0)
    in_view = (np.abs(aside) < ahead * sim.camera.cx / sim.camera.fx) & (ahead < REACH_M)
    awkward = np.where(in_view, np.abs(ahead - _ARMS_LENGTH_M) + np.abs(aside), np.inf)
    found = []
    for row, route in enumerate(routes.values()):
        if in_view[row].any():
            best = awkward[row].argmin()
            centred = math.atan2(-above[row, best], ahead[row, best]) / LOOK_RAD
            for looks in _LOOKS:
                if abs(looks - centred) < 1.7:
                    cost = _STEPS_A_METRE * (awkward[row, best] + 0.3 * abs(looks - centred))
                    found.append((cost + len(route), route, looks - tilt))
    for _, route, looks in sorted(found):
        yield route, [Verb.LOOK_DOWN if looks > 0 else Verb.LOOK_UP] * abs(looks)


def _routes(sim: Simulator) -> dict[Place, list[Verb]]:
    """The shortest way to every place, by breadth-first search."""
    free = cache(lambda x, y: sim.can_stand(lattice_pose(x, y, 0)))
    start = (*cell_of(sim.viewpoint.pose), heading_of(sim.viewpoint.pose))
    routes: dict[Place, list[Verb]] = {start: []}
    queue = deque([start])
    while queue:
        x, y, heading = here = queue.popleft()
        moves = {
            Verb.MOVE_AHEAD: (x + _AHEAD[heading][0], y + _AHEAD[heading][1], heading),
            Verb.ROTATE_LEFT: (x, y, (heading + 1) % 4),
            Verb.ROTATE_RIGHT: (x, y, (heading - 1) % 4),
        }
        for verb, place in moves.items():
            if place not in routes and (verb is not Verb.MOVE_AHEAD or free(*place[:2])):
                routes[place] = [*routes[here], verb]
                queue.append(place)
    return routes
