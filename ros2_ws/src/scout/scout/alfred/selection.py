"""ALFRED's rule for which object a mask means, in any world that has an instance image."""

from collections.abc import Callable

import numpy as np

from scout.core.arrays import Array, Mask

INTERACTIVE = frozenset({"pickupable", "receptacle", "openable", "toggleable", "sliceable"})


def selected_instance(instances: Array, mask: Mask, eligible: Callable[[int], bool]) -> int | None:
    """The eligible value of `instances` with the best IoU, however low, whatever the action.

    Ties go to the larger overlap, then to the one that the mask meets first in row order.
    Eligible is an object with a property in INTERACTIVE, unless it is the one in the hand.
    """
    covered = instances[mask]
    found = (it.tolist() for it in np.unique(covered, return_index=True, return_counts=True))
    ranks = {
        value: (
            shared / (np.count_nonzero(instances == value) + len(covered) - shared),
            shared,
            -at,
        )
        for value, at, shared in zip(*found, strict=True)
        if eligible(value)
    }
    return max(ranks, key=ranks.__getitem__, default=None)
