"""Lays items out on a room's surfaces and in its containers, where the robot can get at them."""

from collections.abc import Container
from dataclasses import dataclass
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import CONTAINERS
from scout.core.grid import CAMERA_HEIGHT_M, STEP_M
from scout.worlds.boxes import Boxes
from scout.worlds.generated.fit import SPOT_PITCH
from scout.worlds.generated.models import colliders_of, volumes_of
from scout.worlds.generated.shapes import rotation, translation
from scout.worlds.room import Model, Placement, Room
from scout.worlds.thing import Thing

SURFACES = frozenset(
    """ArmChair Bed Cart CoffeeTable CounterTop Desk DiningTable Dresser Ottoman Shelf SideTable
    Sofa TVStand Toilet""".split()
)
_SPACING_M = 0.03
_MOST_COVERED = 0.4  # of a surface's area, so that there is room left to put things down
_LOWEST_M = 0.4
_ATTEMPTS = 12


@dataclass(eq=False)
class _Site:
    """One of a fixture's volumes, and how much of its area may still be covered."""

    host: Placement
    low: Array
    high: Array
    spare_m2: float


class Scatter:
    def __init__(self, room: Room, rng: Random) -> None:
        self.movables: list[Placement] = []
        self._rng = rng
        self._first_number = len(room.fixtures)
        self._colliders = {each: colliders_of([each]) for each in room.fixtures}
        self._solids = Boxes.joined(self._colliders.values())
        self._claimed = self._kept_clear = Boxes()
        self._eyes = np.array(
            [(x * STEP_M, y * STEP_M, CAMERA_HEIGHT_M) for x, y in sorted(room.free_cells)]
        )
        self._sight_lines: list[tuple[Array, Array]] = []
        hosts = [each for each in room.fixtures if each.model.category in SURFACES | CONTAINERS]
        self._sites = [
            _Site(host, centre - extent, centre + extent, _MOST_COVERED * 4 * np.prod(extent[:2]))
            for host, volumes in zip(hosts, map(volumes_of, hosts), strict=True)
            for centre, extent in zip(volumes.centres, volumes.extents(), strict=True)
            if centre[2] - extent[2] > _LOWEST_M or host.model.category in CONTAINERS
        ]

    def add(self, model: Model, hosts: Container[str]) -> bool:
        """Puts a copy on or in a fixture of one of these categories, if it finds a spot."""
        area = 4 * np.prod(model.bounds.halves[0, :2])
        sites = [it for it in self._sites if it.spare_m2 > area and it.host.model.category in hosts]
        if not sites:
            return False
        for site in self._rng.choices(sites, [it.spare_m2 for it in sites], k=_ATTEMPTS):
            pose = self._pose_in(model, site)
            if pose is not None and self._claim(model.bounds.moved(pose), site.host):
                number = self._first_number + len(self.movables)
                self.movables.append(Placement(f"{model.category}|{number}", model, pose))
                site.spare_m2 -= area
                return True
        return False

    def keep_clear(self, host: Placement, width_m: float) -> None:
        """Leaves a strip bare, from the front to the back of each of its volumes."""
        volumes, across = volumes_of(host), np.abs(host.pose[:3, 0]) > 0.5
        halves = volumes.extents()
        halves = np.where(across, np.minimum(halves, width_m / 2 + SPOT_PITCH * halves), halves)
        self._kept_clear = Boxes.between(volumes.centres - halves, volumes.centres + halves)

    def _pose_in(self, model: Model, site: _Site) -> Array | None:
        turn = rotation("z", 90 * self._rng.randrange(4) + self._rng.uniform(-25, 25))
        extent = model.bounds.moved(turn).extents()[0]
        slack = site.high - site.low - 2 * extent
        if slack[: 3 if site.host.model.category in CONTAINERS else 2].min() < 0:
            return None
        offset = (*(self._rng.uniform(0, each) for each in slack[:2]), 0.001)
        pose: Array = translation(*(site.low + extent + offset)) @ turn
        return pose

    def _claim(self, bounds: Boxes, host: Placement) -> bool:
        """Reserves the box, if it is clear, in plain view, and hides no earlier item."""
        padded = Boxes(
            bounds.centres, bounds.halves + np.array((_SPACING_M, _SPACING_M, 0)), bounds.axes
        )
        if any(padded.overlaps(it).any() for it in (self._solids, self._claimed, self._kept_clear)):
            return False
        lines: Array = np.array(self._sight_lines).reshape(-1, 2, 3)
        if _blocked(lines[:, 0], lines[:, 1], bounds).any():
            return False
        target, solids = bounds.centres[0], self._solids
        if host.model.category in CONTAINERS:
            target, solids = self._once_open(host, target)
        aside, ahead = np.sort(np.abs(self._eyes - target)[:, :2]).T
        facing = np.flatnonzero((ahead > 0.5) & (ahead < 1.15) & (aside < 0.3 * ahead))
        eyes = self._eyes[facing[np.argsort(ahead[facing], kind="stable")]]
        clear = eyes[~_blocked(eyes, target, Boxes.joined([solids, self._claimed]))]
        if len(clear) < 2:
            return False
        self._sight_lines.append((clear[0], target))
        self._claimed = Boxes.joined([self._claimed, bounds])
        return True

    def _once_open(self, host: Placement, point: Array) -> tuple[Array, Boxes]:
        """Where a point in a container is then, and the room's colliders."""
        opened = Thing(host)
        opened.set_open(True)
        travel = opened.shape.receptacles.centres[0] - volumes_of(host).centres[0]
        others = (boxes for each, boxes in self._colliders.items() if each is not host)
        return point + travel, Boxes.joined([opened.shape.colliders, *others])


def _blocked(starts: Array, ends: Array, boxes: Boxes) -> Array:
    """Which segments cross the axis-aligned hull of any box."""
    steps = (ends - starts + 1e-9)[:, None]
    middle = (boxes.centres - starts[:, None]) / steps
    spread = boxes.extents() / np.abs(steps)
    entry, leaving = (middle - spread).max(-1), (middle + spread).min(-1)
    blocked: Array = (np.maximum(entry, 0) < np.minimum(leaving, 1)).any(1)
    return blocked
