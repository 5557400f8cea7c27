"""What the memory holds of each object, and how a look changes it."""

from functools import cache
from typing import Any

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import CATEGORIES, CONTAINERS
from scout.core.geometry import Point
from scout.core.scene import RememberedObject
from scout.scene.memory.sightings import IS_SMALL, Sightings, trust

_DOUBT = 0.15  # the weight of the prior that nothing is there
_MOST_WEIGHT = 3.0  # so that a few close looks overturn any history
_KEPT_PRECISION = 0.8  # at each look: errors from one place repeat, and don't average out
_LEAST_BELIEF = 0.04
_MOST_PARTS, _PART_M = 8, 0.45
_HAS_PARTS = ~IS_SMALL & ~np.isin(CATEGORIES, sorted(CONTAINERS))


@cache
def entry_type(channels: int) -> np.dtype[Any]:
    return np.dtype(
        [
            ("id", "i8"),  # 0 for an unused row
            ("support", "f4", len(CATEGORIES)),  # for each category
            ("weight", "f4"),  # of all the looks at this place, with or without a sighting
            ("peak", "f4"),  # the highest belief so far
            ("has_twin", "?"),  # it has shown beside another of its kind
            ("position", "f8", 3),
            ("precision", "f8", (3, 3)),  # of the position
            ("closest_m", "f4"),
            ("radius_m", "f4"),
            ("box", "f4", (2, 3)),
            ("features", "f4", (channels,)),
            ("fused", "f4"),  # the weight of the box and the features
            ("parts", "f4", (_MOST_PARTS, 4)),  # of furniture: each one's place and precision
        ],
        align=True,
    )


def beliefs(entries: Array) -> Array:
    each: Array = entries["support"] / (entries["weight"][:, None] + _DOUBT)
    return each


def vote(entries: Array, probabilities: Array | float, weights: Array) -> None:
    fade = np.minimum(1, _MOST_WEIGHT / (entries["weight"] + weights))
    entries["support"] = fade[:, None] * (entries["support"] + probabilities * weights[:, None])
    entries["weight"] = fade * (entries["weight"] + weights)
    entries["peak"] = np.maximum(entries["peak"], beliefs(entries).max(1))


def fuse(entries: Array, seen: Sightings) -> None:
    """Each entry with the sighting in its row."""
    weights = seen.sizes * trust(seen.small, seen.ranges_m)
    vote(entries, seen.probabilities, weights)
    # MTU3D eq. 4, with a good look counting for more than a glimpse.
    entries["fused"] = np.minimum(entries["fused"] + weights, 2 * _MOST_WEIGHT)
    shares = weights / entries["fused"]
    entries["box"] += shares[:, None, None] * (seen.boxes - entries["box"])
    if seen.features.size:
        entries["features"] += shares[:, None] * (seen.features - entries["features"])
    entries["radius_m"] += shares * (seen.radii_m - entries["radius_m"])
    entries["closest_m"] = np.minimum(entries["closest_m"], seen.ranges_m)
    _triangulate(entries, seen)
    for row in np.flatnonzero(_HAS_PARTS[entries["support"].argmax(1)]).tolist():
        precision = seen.sizes[row] / (0.3 + seen.ranges_m[row]) ** 4
        _add_part(parts := entries["parts"][row], seen.positions[row], precision)
        shown = np.vstack([entries["box"][row], parts[parts[:, 3] > 0, :3]])
        entries["box"][row] = shown.min(0), shown.max(0)


def absorb(kept: Array, double: Array) -> None:
    """Both are single entries."""
    kept["support"] += double["support"]
    kept["weight"] += double["support"].sum()  # its misses were only for want of a sighting
    if _HAS_PARTS[kept["support"].argmax()]:
        for part in double["parts"][double["parts"][:, 3] > 0]:
            _add_part(kept["parts"], part[:3], part[3])
        corners = np.vstack([kept["box"], double["box"]])
        kept["box"] += 0.5 * (np.stack([corners.min(0), corners.max(0)]) - kept["box"])


def remembered(entries: Array) -> list[RememberedObject]:
    found, each = [], beliefs(entries).round(3)
    fields = (entries[it].tolist() for it in ("id", "position", "radius_m", "box", "parts"))
    for believed, features, id_, position, radius_m, box, parts in zip(
        each, entries["features"], *fields, strict=True
    ):
        best = int(believed.argmax())
        likely = np.flatnonzero(believed >= _LEAST_BELIEF).tolist()
        found.append(
            RememberedObject(
                id_,
                CATEGORIES[best],
                Point(*position),
                radius_m,
                float(believed[best]),
                (Point(*box[0]), Point(*box[1])),
                tuple((CATEGORIES[it], float(believed[it])) for it in likely if it != best),
                tuple(Point(*it[:3]) for it in parts if it[3]),
                features,
            )
        )
    return found


def _triangulate(entries: Array, seen: Sightings) -> None:
    """A bearing is surer than a depth, so looks from two sides fix a place better than either."""
    across, along = (seen.sizes / it**2 for it in seen.errors_m)
    outer = seen.rays[:, :, None] * seen.rays[:, None]
    precision = across[:, None, None] * np.eye(3) + (along - across)[:, None, None] * outer
    entries["precision"] = _KEPT_PRECISION * entries["precision"] + precision
    pull = precision @ (seen.positions - entries["position"])[..., None]
    moved = entries["position"] + np.linalg.solve(entries["precision"], pull)[..., 0]
    entries["position"] = moved.round(4)


def _add_part(parts: Array, position: Array, precision: float) -> None:
    """MTU3D's union of masks, kept as a few points on the surfaces that have shown."""
    gaps_m = np.where(parts[:, 3] > 0, np.linalg.norm(parts[:, :3] - position, axis=1), np.inf)
    if gaps_m.min() < _PART_M:
        part = parts[gaps_m.argmin()]
        part[3] = _KEPT_PRECISION * part[3] + precision
        part[:3] += precision / part[3] * (position - part[:3])
    else:
        parts[parts[:, 3].argmin()] = *position, precision
