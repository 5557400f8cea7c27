"""Small pieces that several losses share."""

import torch
from torch import Tensor
from torch.nn import functional

from scout.core.categories import CATEGORY_INDEX, FIRST_OBJECT, HELD


def pixel_weights(root_area: Tensor) -> Tensor:
    """An instance counts by its width, not its area, so that small objects aren't drowned out."""
    return 1 / root_area.float().clamp(min=4)


def weighted_mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1e-3)


def binary_loss(logit: Tensor, label: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logit.float(), label.float(), reduction="none"
    )


def overlap_loss(said: Tensor, true: Tensor) -> Tensor:
    """One less the soft IoU, over the object categories that occur. Both are (n, categories)."""
    said, true = said[:, FIRST_OBJECT:], true[:, FIRST_OBJECT:]
    shared = (said * true).sum(0)
    return weighted_mean(
        1 - shared / (said.sum(0) + true.sum(0) - shared + 1e-3), true.any(0) * 1.0
    )


def held_loss(logits: Tensor, held: Tensor, weights: Tensor) -> Tensor:
    """`Held` wins on the held object, and what it is comes second. `logits` is (n, categories)."""
    in_hand = held.nonzero()[:, 0]
    others = logits[in_hand]
    others[:, CATEGORY_INDEX[HELD]] = -torch.inf
    mistaken = functional.cross_entropy(others, held[in_hand], reduction="none")
    return (mistaken * weights[in_hand]).sum() / weights.sum().clamp(min=1e-3)
