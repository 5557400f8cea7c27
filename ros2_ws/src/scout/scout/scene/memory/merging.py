"""Finds entries that are of one object, as when it first showed in two pieces."""

import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.boxes import box_containments
from scout.core.categories import CATEGORIES
from scout.scene.memory.sightings import IS_SMALL

_IN_ROWS = np.isin(CATEGORIES, ("Cabinet", "Chair", "Drawer", "Shelf", "StoveBurner"))
# The share of the smaller box that lies in the other, from which they are one.
_SHARED = np.where(_IN_ROWS, 0.5, np.where(IS_SMALL, 0.3, 0.12))
_PADDING_M = np.where(IS_SMALL | _IN_ROWS, 0.02, 0.08)
_LONE_WITHIN_M = 0.4  # two small things this close would have shown side by side


def doubles(entries: Array, seen: Mask) -> list[tuple[int, int]]:
    """Pairs of rows, with the better known first. It marks the twins among those `seen` now."""
    kinds = entries["support"].argmax(1)
    ones, others = np.nonzero(kinds[seen, None] == kinds)
    ones = np.flatnonzero(seen)[ones]
    distinct = (ones < others) | ~seen[others]
    ones, others = ones[distinct], others[distinct]
    padding = _PADDING_M[kinds[ones], None, None] * [[-1], [1]]
    shared = box_containments(entries["box"][ones] + padding, entries["box"][others] + padding)
    overlap = shared > _SHARED[kinds[ones]]
    gaps_m = np.linalg.norm(entries["position"][ones] - entries["position"][others], axis=1)
    close = (gaps_m < _LONE_WITHIN_M) & IS_SMALL[kinds[ones]]
    twins = close & seen[others] & ~overlap
    entries["has_twin"][ones[twins]] = entries["has_twin"][others[twins]] = True
    paired = entries["has_twin"][ones] & entries["has_twin"][others]
    same = np.where(paired, shared > 2 * _SHARED[kinds[ones]], overlap | close)
    standing = entries["support"].sum(1)
    return [
        (one, other) if standing[one] >= standing[other] else (other, one)
        for one, other in zip(ones[same].tolist(), others[same].tolist(), strict=True)
    ]
