"""The objects in one frame."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csc_array

from scout.core.arrays import Array
from scout.core.categories import CATEGORY_INDEX, FLOOR
from scout.scene.patches import numbered_patches

_MOST_PATCHES = 200


@dataclass(frozen=True, eq=False)
class FrameObjects:
    """All but `numbers` have a row for each object. Some rows may have no pixels."""

    numbers: Array  # (height, width): the pixel's object, from 1, or 0
    logits: Array  # (n, categories)
    object_features: Array  # (n, channels): the refined queries
    pooled_pixels: Array  # (n, channels) 2D object features
    score: Array  # the expected IoU of the mask
    boxes: Array  # (n, 2, 3): the whole object's low and high corner, in the base's frame
    depth_gain: Array  # corrects the dense depth of its pixels

    @classmethod
    def of_queries(cls, outputs: Mapping[str, Array], shape: tuple[int, ...]) -> Self:
        """From the object network's outputs."""
        fields = {name: outputs[name] for name in cls.__dataclass_fields__}
        return cls(**fields | {"numbers": outputs["numbers"].reshape(shape)})

    @classmethod
    def of_patches(cls, category: Array, edge: Array, logits: Array, points: Array) -> Self:
        """With no object network: each patch is an object, and its box holds just what shows."""
        numbers = numbered_patches(category, edge, _MOST_PATCHES)
        count, flat = int(numbers.max()), numbers.ravel()
        shares = 1 / np.bincount(flat).astype(np.float32)[flat]
        mean = csc_array((shares, flat, np.arange(flat.size + 1)))[1:]
        points = points.reshape(-1, 3)
        middle = mean @ points
        half = np.sqrt(3 * np.maximum(mean @ points**2 - middle**2, 1e-4))
        boxes, ones = np.stack([middle - half, middle + half], 1), np.ones(count, np.float32)
        pooled = mean @ logits.reshape(flat.size, -1)
        featureless = np.empty((count, 0), np.float32)
        return cls(numbers, pooled, featureless, featureless, ones, boxes, ones)

    def in_scene(self, query_offsets: Array, recalled: Array | float = 0) -> Self:
        """With each category's query moved by what the map holds of it: SCOUT eq. 5."""
        return replace(self, logits=self.logits + self.pooled_pixels @ query_offsets.T + recalled)

    @cached_property
    def areas(self) -> Array:
        return np.bincount(self.numbers.ravel(), minlength=len(self.logits) + 1)[1:]

    @cached_property
    def probabilities(self) -> Array:
        """Zero for a row with no pixels."""
        odds = np.exp(self.logits - self.logits.max(-1, keepdims=True))
        probabilities: Array = odds / odds.sum(-1, keepdims=True) * (self.areas > 0)[:, None]
        return probabilities

    def painted(self, values: Array, elsewhere: Array | float) -> Array:
        """A plane with each object's value on its pixels."""
        return np.where(self.numbers > 0, np.append(values, 0)[self.numbers - 1], elsewhere)

    def labels(self, dense: Array) -> Array:
        """Each pixel's category. Of the `dense` labels, only the floor is kept."""
        floor = CATEGORY_INDEX[FLOOR]
        return self.painted(self.logits.argmax(-1), floor * (dense == floor))

    def meanings(self, dense: Array) -> tuple[Array, Array]:
        """Each pixel's row in a table of probabilities, and that table."""
        bare = np.eye(2, self.logits.shape[1])  # `Other` and the floor
        rows = np.where(self.numbers > 0, self.numbers + 1, dense == CATEGORY_INDEX[FLOOR])
        return rows, np.vstack([bare, self.probabilities], dtype=np.float32)
