"""Remembers where objects were seen, and forgets those that are no longer there."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import SMALL
from scout.core.geometry import Point, transform_points
from scout.core.scene import RememberedObject
from scout.scene.evidence import DenseView
from scout.scene.instances import Sighting

_DOUBT = 0.15  # the weight of the prior that nothing is there
_MAX_WEIGHT = 3.0  # so that a few close looks overturn any history
_FORGOTTEN_BELOW = 0.04


@dataclass
class _Entry:
    id: int
    category: str
    position: Array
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
    def __init__(self) -> None:
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        self._ids = itertools.count()

    def update(self, sightings: Sequence[Sighting], view: DenseView) -> None:
        pose, matched = view.viewpoint.pose, set[int]()
        for sighting in sorted(sightings, key=lambda it: -it.probability * it.size):
            range_m = math.dist(sighting.position[:2], (pose.x, pose.y))
            entry = self._entry_for(sighting, range_m)
            if entry.id in matched:
                continue
            matched.add(entry.id)
            precision = sighting.probability * sighting.size / (0.3 + range_m) ** 4
            entry.precision = 0.8 * entry.precision + precision
            share = precision / entry.precision
            entry.position = entry.position + share * (sighting.position - entry.position)
            entry.radius_m += share * (sighting.radius_m - entry.radius_m)
            entry.vote(sighting.probability, sighting.size * _trust(entry.category, range_m))
        self._doubt([it for it in self._all() if it.id not in matched], view)

    def objects(self) -> tuple[RememberedObject, ...]:
        return tuple(
            RememberedObject(
                it.id, it.category, Point(*it.position.tolist()), it.radius_m, it.score
            )
            for it in self._all()
        )

    def _all(self) -> list[_Entry]:
        return [entry for entries in self._entries.values() for entry in entries]

    def _entry_for(self, sighting: Sighting, range_m: float) -> _Entry:
        entries, position = self._entries[sighting.category], sighting.position.tolist()
        nearest = min(entries, key=lambda it: math.dist(it.position, position), default=None)
        if nearest:
            size_m = 0.0 if sighting.category in SMALL else max(nearest.radius_m, sighting.radius_m)
            if math.dist(nearest.position, position) < 0.15 + 0.12 * range_m + min(size_m / 2, 0.3):
                return nearest
        entries.append(_Entry(next(self._ids), sighting.category, sighting.position))
        return entries[-1]

    def _doubt(self, missed: list[_Entry], view: DenseView) -> None:
        """Counts against the entries whose place is in plain view."""
        positions = np.reshape([entry.position for entry in missed], (-1, 3))
        optical = transform_points(np.linalg.inv(view.viewpoint.world_from_optical()), positions)
        pixels, inside = view.camera.project(optical)
        margin = 0.06 * view.camera.width
        inside &= ((pixels > margin) & (pixels < np.array(view.depth_m.shape[::-1]) - margin)).all(
            1
        )
        pose = view.viewpoint.pose
        for index in np.flatnonzero(inside):
            entry, (column, row) = missed[index], pixels[index].astype(int)
            if view.depth_m[row, column] > 0.9 * optical[index, 2] - 0.1:
                entry.vote(
                    0.0,
                    0.6 * _trust(entry.category, math.dist(entry.position[:2], (pose.x, pose.y))),
                )
                if entry.score < _FORGOTTEN_BELOW:
                    self._entries[entry.category] = [
                        it for it in self._entries[entry.category] if it is not entry
                    ]


def _trust(category: str, range_m: float) -> float:
    """Small objects are best judged from close by, and furniture from where it shows whole."""
    if category in SMALL:
        return min(1.0, (1.2 / max(range_m, 0.1)) ** 2)
    return min(0.6, 0.4 * range_m)
