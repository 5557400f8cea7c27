"""Which remembered object each sighting is of."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from scout.core.arrays import Array, Mask
from scout.core.boxes import box_ious
from scout.scene.memory.sightings import Sightings

_LEAST_IOU = 0.15
_MOST_SIGMAS = 2.6
_LEAST_KINSHIP = 0.25
_FLATTEST_M = 0.1  # furniture's boxes are padded by this, so that two of a worktop can overlap


def kinship(ones: Array, others: Array) -> Array:
    """Bhattacharyya's coefficient between each pair of rows of category weights."""
    one, other = (np.sqrt(it / it.sum(1, keepdims=True).clip(1e-9)) for it in (ones, others))
    alike: Array = one @ other.T
    return alike


def matches(seen: Sightings, entries: Array) -> tuple[Array, Mask]:
    """Each sighting's entry or -1, and the entries that some sighting could have been of."""
    kin = kinship(seen.probabilities, entries["support"])
    ones, others = np.nonzero(kin > _LEAST_KINSHIP)
    padding = np.where(seen.small[ones], 0, _FLATTEST_M / 2)[:, None, None] * [[-1], [1]]
    ious = box_ious(seen.boxes[ones] + padding, entries["box"][others] + padding)  # MTU3D eq. 3
    # Two guesses at a pen's box seldom overlap, but they lie along one line of sight.
    gaps_m = entries["position"][others] - seen.positions[ones]
    along = (gaps_m * seen.rays[ones]).sum(1) ** 2
    across = (gaps_m**2).sum(1) - along
    doubt = (0.045 * entries["closest_m"][others]) ** 2
    across_m, along_m = (it[ones] for it in seen.errors_m)
    squared_sigmas = across / (across_m**2 + doubt) + along / (along_m**2 + doubt)
    possible = (ious > _LEAST_IOU) | (squared_sigmas < _MOST_SIGMAS**2)
    # Of two entries for one object the surer wins, so that the other fades.
    standing = 1 + 0.3 * entries["support"].sum(1)[others]
    merits = np.zeros(kin.shape)
    merits[ones, others] = (
        possible * kin[ones, others] * standing * (ious + np.exp(-squared_sigmas / 4))
    )
    rows, columns = linear_sum_assignment(merits, maximize=True)
    chosen = np.full(len(merits), -1)
    chosen[rows] = np.where(merits[rows, columns] > 0, columns, -1)
    return chosen, np.any(merits, axis=0)
