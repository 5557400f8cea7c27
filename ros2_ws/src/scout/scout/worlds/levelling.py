"""Makes tables as tall as ALFRED's: AI2-THOR replaced some after the episodes were recorded."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from scout.core.geometry import Pose2D
from scout.worlds.room import Placement, Room
from scout.worlds.surfaces import Surfaces
from scout.worlds.thing import Thing

_REPLACED = frozenset(
    "ArmChair CoffeeTable Desk DiningTable Dresser SideTable Sofa TVStand".split()
)
_BUILT_IN = frozenset({"Cabinet", "Drawer", "Shelf"})
_HOVER_M = 0.008  # of an episode's objects over what they stand on
_LEAST_M, _MOST_M = 0.02, 0.2


def levelled(room: Room, movables: Iterable[Placement]) -> Room:
    """Stretches each table whose top is clearly off from the things that stand on it."""
    surfaces, gaps, tops = _surfaces(room), defaultdict(list), {}
    replaced = np.array([it.model.category in _REPLACED for it in room.fixtures])
    for movable in movables:
        box = movable.model.bounds.moved(movable.pose)
        foot = box.centres[0] - (0, 0, box.extents()[0, 2] + _HOVER_M)
        rises, owners = surfaces.rises(foot)
        # A table's top and the shelf or wall piece that stands for it may coincide.
        nearest = np.abs(rises) <= min(np.abs(rises).min(initial=np.inf) + 0.005, _MOST_M)
        for index in np.flatnonzero(nearest & replaced[owners])[:1]:
            gaps[int(owners[index])].append(-rises[index])
            tops[int(owners[index])] = foot[2] + rises[index]
    changes = tuple(
        (index, round(tops[index], 2), round(float(np.median(found)), 2))
        for index, found in sorted(gaps.items())
        if len(found) > 1 and _agree(found)
    )
    return _stretched(room, changes) if changes else room


def _agree(gaps_m: list[float]) -> bool:
    """Whether most gaps are wide, and on the same side."""
    lower, upper = np.percentile(gaps_m, [25, 75])
    return bool(lower > _LEAST_M or upper < -_LEAST_M)


@lru_cache(maxsize=2)
def _surfaces(room: Room) -> Surfaces:
    return Surfaces(map(Thing, room.fixtures))


@lru_cache(maxsize=8)
def _stretched(room: Room, changes: tuple[tuple[int, float, float], ...]) -> Room:
    fixtures = list(room.fixtures)
    corners = np.array([Thing(it).shape.corners for it in fixtures])
    middles = corners.mean(1)[:, :2]
    for table, top_m, rise_m in changes:
        low, high = corners[table, :, :2]
        for index in np.flatnonzero(((low < middles) & (middles < high)).all(1)):
            fixture = fixtures[index]
            built_in = fixture.model.category in _BUILT_IN
            if index == table or (built_in and corners[index, 1, 2] < corners[table, 1, 2] + 0.05):
                motion = np.diag([1, 1, 1 + rise_m / top_m, 1])
            elif abs(corners[index, 0, 2] - top_m) < 0.03:
                motion = Pose2D().matrix(z=rise_m)
            else:
                continue
            fixtures[index] = replace(fixture, pose=motion @ fixture.pose)
    return replace(room, fixtures=tuple(fixtures))
