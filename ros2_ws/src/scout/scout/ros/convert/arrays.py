"""Arrays as message fields."""

import array
from typing import Any

import numpy as np

from scout.core.arrays import Array
from scout.core.errors import InputError


def to_field(values: Array, typecode: str) -> "array.array[Any]":
    """rclpy copies an `array.array` whole, and anything else one element at a time."""
    return array.array(typecode, np.asarray(values, typecode).tobytes())


def from_field(field: "array.array[Any]", *shape: int) -> Array:
    try:
        return np.frombuffer(field, field.typecode).reshape(shape)
    except ValueError as error:
        raise InputError(f"{len(field)} values don't fill an array of shape {shape}") from error
