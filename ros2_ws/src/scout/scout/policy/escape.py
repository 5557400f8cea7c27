"""Gets out of a corner that the map takes for walled in, by trying the steps that it rules out."""

import math
from functools import partial

import numpy as np

from scout.core.geometry import Pose2D
from scout.core.grid import STEP_M, cell_of, lattice_pose, snapped
from scout.policy.body import Body

_FEWEST_CELLS = 8  # a search of a whole room stands on more than these


def break_out(body: Body, most_failures: int) -> bool:
    """Says whether it has reached the free floor that it has seen. It bumps into things."""
    floor = {cell_of(it) for it in body.free_poses()} - _stood_on(body)
    if not floor or len(_stood_on(body)) >= _FEWEST_CELLS:
        return False
    middle, tried = np.mean(sorted(floor), axis=0).tolist(), set[tuple[int, int]]()
    while body.failures < most_failures:
        stood_on = _stood_on(body)
        closed = stood_on | tried | {cell_of(it) for it in body.blocked}
        poses = (lattice_pose(*cell, heading) for cell in sorted(stood_on) for heading in range(4))
        if not (exits := [it for it in poses if cell_of(_ahead(it)) not in closed]):
            break
        pose = min(exits, key=lambda it: math.dist(cell_of(_ahead(it)), middle))
        tried.add(cell_of(_ahead(pose)))
        for _ in body.travel(partial(body.route_to, pose)):
            pass
        if body.stance.pose == pose:
            body.step_to(_ahead(pose))
        if cell_of(body.stance.pose) in floor:
            return True
    return False


def _stood_on(body: Body) -> set[tuple[int, int]]:
    return {cell_of(it.pose) for it in body.stances}


def _ahead(pose: Pose2D) -> Pose2D:
    return snapped(pose.advanced(STEP_M))
