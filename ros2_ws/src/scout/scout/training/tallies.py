"""Running counts behind perception's figures."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.categories import FIRST_OBJECT
from scout.networks.config import MAX_CATEGORIES


@dataclass
class Overlaps:
    """For each category: how much was predicted, how much was true, and how much was both."""

    counts: Array = field(default_factory=lambda: np.zeros((3, MAX_CATEGORIES), np.int64))

    def add_labels(self, said: Array, true: Array) -> None:
        """Each holds one category index a pixel."""
        for row, labels in zip(self.counts, (said, true, true[said == true]), strict=True):
            row += np.bincount(labels.ravel(), minlength=MAX_CATEGORIES)

    def add_sets(self, said: Mask, true: Mask) -> None:
        """Each is (n, categories)."""
        self.counts[:, : said.shape[1]] += [it.sum(0) for it in (said, true, said & true)]

    def __iadd__(self, other: "Overlaps") -> Self:
        self.counts += other.counts
        return self

    def ious(self) -> dict[int, float]:
        """Of the object categories that occur in the labels."""
        said, true, both = self.counts
        occurring = (np.flatnonzero(true[FIRST_OBJECT:]) + FIRST_OBJECT).tolist()
        return {it: float(both[it] / (said[it] + true[it] - both[it])) for it in occurring}

    def miou(self) -> float:
        ious = self.ious()
        return sum(ious.values()) / max(len(ious), 1)

    def f1(self) -> float:
        said, true, both = self.counts.sum(1)
        return float(2 * both / max(said + true, 1))


def precision_keeping(share: float, scores: Array, free: Mask) -> float:
    """The share of accepted cells that are free, when `share` of the free cells are accepted."""
    if not free.any():
        return 0.0
    return float(free[scores >= np.quantile(scores[free], 1 - share, method="lower")].mean())
