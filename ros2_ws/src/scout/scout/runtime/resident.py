"""Arrays that stay where an engine put them: numpy's on the host, or torch's on a GPU."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scout.core.errors import InputError

Resident = Any  # both kinds are indexed alike


def fitting(inputs: Mapping[str, Resident], name: str, like: Resident) -> Resident:
    """That input, if it has the shape of `like`. A copy would broadcast one that doesn't."""
    given, wanted = tuple(inputs[name].shape), tuple(like.shape)
    if given != wanted:
        raise InputError(f"the network takes {name} of shape {wanted}, not {given}")
    return inputs[name]


def beside(array: Resident, other: Resident) -> Resident:
    """`array`, in the memory that holds `other`."""
    moves = isinstance(array, np.ndarray) and not isinstance(other, np.ndarray)
    return other.new_tensor(array) if moves else array


def on_host(array: Resident) -> Resident:
    return array if isinstance(array, np.ndarray) else array.cpu().numpy()


def padded(array: Resident, padding: Sequence[tuple[int, int]]) -> Resident:
    """As `np.pad`, with zeros."""
    if isinstance(array, np.ndarray):
        return np.pad(array, padding)
    from torch.nn import functional

    return functional.pad(array, [int(it) for ends in reversed(padding) for it in ends])
