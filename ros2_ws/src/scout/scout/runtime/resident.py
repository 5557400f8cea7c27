"""Arrays that stay where an engine put them: numpy's on the host, or torch's on a GPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Resident = Any  # both kinds are indexed alike


def beside(array: Resident, other: Resident) -> Resident:
    """`array`, in the memory that holds `other`."""
    moves = isinstance(array, np.ndarray) and not isinstance(other, np.ndarray)
    return other.new_tensor(array) if moves else array


def padded(array: Resident, padding: Sequence[tuple[int, int]]) -> Resident:
    """As `np.pad`, with zeros."""
    if isinstance(array, np.ndarray):
        return np.pad(array, padding)
    from torch.nn import functional

    return functional.pad(array, [int(it) for ends in reversed(padding) for it in ends])
