"""Remembers where objects were seen, and forgets those that are no longer there."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scout.core.categories import CATEGORY_INDEX, SMALL
from scout.core.geometry import Point, transform_points
from scout.core.scene import RememberedObject
from scout.scene.evidence import DenseView
from scout.scene.instances import Sighting

_DOUBT = 0.15  # the weight of the prior that nothing is there
_MAX_WEIGHT = 3.0  # so that a few close looks overturn any history
_FORGOTTEN_BELOW = 0.04
_UNUSED, _SPARE_ROWS = -1, 64


@dataclass
class _Entry:
    id: int
    category: str
    radius_m: float = 0.0
    precision: float = 0.0  # of the position
    support: float = 0.0
    weight: float = 0.0  # of all the looks at this place, with or without a sighting

    @property
    def score(self) -> float:
        return self.support / (self.weight + _DOUBT)

    def vote(self, probability: float, weight: float) -> None:
        fade = min(1.0, _MAX_WEIGHT / (self.weight + weight))
        self.support = fade * (self.support + probability * weight)
        self.weight = fade * (self.weight + weight)


class ObjectMemory:
    """Each entry has a row in the arrays, so that a frame costs little more in a large home."""

    def __init__(self) -> None:
        self._entries: dict[int, _Entry] = {}
        self._objects: dict[int, RememberedObject] = {}
        self._positions, self._kinds = np.empty((0, 3)), np.empty(0, int)
        self._ids = itertools.count()

    def update(self, sightings: Sequence[Sighting], view: DenseView) -> list[RememberedObject]:
        """Returns what should have shown and didn't, as it was believed before."""
        pose, matched = view.viewpoint.pose, set[int]()
        for sighting in sorted(sightings, key=lambda it: -it.probability * it.size):
            range_m = math.dist(sighting.position[:2], (pose.x, pose.y))
            if (row := self._row_for(sighting, range_m)) in matched:
                continue
            matched.add(row)
            entry = self._entries[row]
            precision = sighting.probability * sighting.size / (0.3 + range_m) ** 4
            entry.precision = 0.8 * entry.precision + precision
            share = precision / entry.precision
            self._positions[row] += share * (sighting.position - self._positions[row])
            entry.radius_m += share * (sighting.radius_m - entry.radius_m)
            self._vote(row, sighting.probability, sighting.size * _trust(entry.category, range_m))
        missed = {
            row: self._objects[row] for row in self._in_plain_view(view) if row not in matched
        }
        for row, it in missed.items():
            self._vote(row, 0.0, 0.6 * _trust(it.category, pose.distance_to(it.position)))
        return list(missed.values())

    def objects(self) -> tuple[RememberedObject, ...]:
        return tuple(self._objects.values())

    def _vote(self, row: int, probability: float, weight: float) -> None:
        it = self._entries[row]
        it.vote(probability, weight)
        position = Point(*self._positions[row].tolist())
        self._objects[row] = RememberedObject(it.id, it.category, position, it.radius_m, it.score)
        if not probability and it.score < _FORGOTTEN_BELOW:
            del self._entries[row], self._objects[row]
            self._kinds[row] = _UNUSED

    def _row_for(self, sighting: Sighting, range_m: float) -> int:
        kind = CATEGORY_INDEX[sighting.category]
        if len(alike := np.flatnonzero(self._kinds == kind)):
            gaps_m = np.linalg.norm(self._positions[alike] - sighting.position, axis=1)
            row = int(alike[gaps_m.argmin()])
            size_m = max(self._entries[row].radius_m, sighting.radius_m)
            spread_m = 0.0 if sighting.category in SMALL else min(size_m / 2, 0.3)
            if gaps_m.min() < 0.15 + 0.12 * range_m + spread_m:
                return row
        if len(self._entries) == len(self._kinds):
            self._positions = np.pad(self._positions, ((0, _SPARE_ROWS), (0, 0)))
            self._kinds = np.pad(self._kinds, (0, _SPARE_ROWS), constant_values=_UNUSED)
        row = int(self._kinds.argmin())
        self._positions[row], self._kinds[row] = sighting.position, kind
        self._entries[row] = _Entry(next(self._ids), sighting.category)
        return row

    def _in_plain_view(self, view: DenseView) -> list[int]:
        optical_from_world = np.linalg.inv(view.viewpoint.world_from_optical())
        optical = transform_points(optical_from_world, self._positions)
        pixels, inside = view.camera.project(optical)
        margin, size = 0.06 * view.camera.width, np.array(view.depth_m.shape[::-1])
        inside &= ((pixels > margin) & (pixels < size - margin)).all(1) & (self._kinds != _UNUSED)
        columns, rows = pixels[inside].astype(int).T
        plain = view.depth_m[rows, columns] > 0.9 * optical[inside, 2] - 0.1
        found: list[int] = np.flatnonzero(inside)[plain].tolist()
        return found


def _trust(category: str, range_m: float) -> float:
    """Small objects are best judged from close by, and furniture from where it shows whole."""
    if category in SMALL:
        return min(1.0, (1.2 / max(range_m, 0.1)) ** 2)
    return min(0.6, 0.4 * range_m)
