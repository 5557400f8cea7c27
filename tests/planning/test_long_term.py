import itertools
import math

import numpy as np
import pytest

from scout.core.categories import CATEGORY_INDEX
from scout.core.geometry import Point, Pose2D
from scout.core.grid import cell_of, heading_of, lattice_pose
from scout.core.protocols import PlanRequest
from scout.core.scene import SemanticGrid
from scout.planning.long_term import plan_path

START = Pose2D(0.25, 0.25)


def room(free):
    """Walled, and seen all over from afar."""
    free = np.pad(free, 1)
    category = np.where(free, CATEGORY_INDEX["Floor"], CATEGORY_INDEX["Desk"]).astype(np.uint8)
    full = np.full(free.shape, 255, np.uint8)
    return SemanticGrid(
        0.25, 0, 0, np.where(free, 255, 1).astype(np.uint8), category, full, full // 8
    )


def to(x, y, **fields):
    return PlanRequest(0, START, Point(x, y, 0.9), 0.5, 1.2, **fields)


@pytest.mark.parametrize("seed", range(25))
def test_a_path_is_single_steps_over_free_cells_and_ends_facing_the_target(seed):
    rng = np.random.default_rng(seed)
    free = rng.random((14, 14)) > 0.1
    free[:3, :3] = True
    grid, request = room(free), to(*rng.uniform(1, 3.5, 2))
    path = plan_path(grid, request)
    assert path[0] == START
    for a, b in itertools.pairwise(path):
        turned = cell_of(a) == cell_of(b) and (heading_of(a) - heading_of(b)) % 2 == 1
        assert turned or (cell_of(a.advanced(0.25)) == cell_of(b) and a.yaw_rad == b.yaw_rad)
        assert grid.fits[cell_of(b)[::-1]] == 255
    assert path[-1].advanced(0.85).distance_to(request.target) < 0.7


def test_it_never_reenters_a_bump_or_stops_where_told_not_to():
    grid = room(np.ones((12, 12), bool))
    first = plan_path(grid, to(2.75, 0.25))
    second = plan_path(grid, to(2.75, 0.25, blocked=(first[2],), avoided=(first[-1],)))
    assert cell_of(first[2]) not in map(cell_of, second)
    assert second[-1] != first[-1]


def test_it_takes_a_detour_around_a_doubtful_cell():
    grid = room(np.ones((12, 12), bool))
    grid.fits[1, 4] = 150
    assert (4, 1) not in map(cell_of, plan_path(grid, to(2.75, 0.25)))


def test_there_is_no_path_through_a_wall():
    free = np.ones((6, 20), bool)
    free[:, 3] = False
    assert plan_path(room(free), to(4.5, 0.75)) == ()


def test_exploring_shows_the_far_wall_and_then_ends():
    grid, looks = room(np.ones((16, 16), bool)), [lattice_pose(1, 1, 0)]
    while path := plan_path(
        grid, PlanRequest(0, looks[-1], visited=tuple(looks), avoided=tuple(looks))
    ):
        looks += path[1:]
        assert len(looks) < 200
    assert min(math.dist(cell_of(pose), (17, 17)) for pose in looks) < 8


def test_a_robot_that_seems_walled_in_tries_the_likeliest_way_out():
    grid = room(np.ones((12, 12), bool))
    grid.fits[1, 2], grid.fits[2, 1] = 15, 40
    assert (1, 2) in map(cell_of, plan_path(grid, to(2.75, 0.25)))


def test_a_detour_far_beyond_the_first_search_is_taken_rather_than_a_risky_gap():
    free = np.ones((60, 12), bool)
    free[:45, 4:8] = False
    grid = room(free)
    grid.fits[1, 5:9] = 60
    path = plan_path(grid, to(3.0, 0.25))
    assert max(it.y for it in path) > 11
    assert all(grid.fits[cell_of(it)[::-1]] == 255 for it in path)


def test_a_view_far_away_is_found_when_none_is_near():
    grid = room(np.ones((6, 90), bool))
    grid.category[:, :80] = CATEGORY_INDEX["Floor"]
    near = tuple(lattice_pose(*it) for it in itertools.product(range(1, 60), range(1, 7), range(4)))
    assert plan_path(grid, PlanRequest(0, START, avoided=near))[-1].x >= 15
