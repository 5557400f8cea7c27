"""What a cell has been seen to hold: a running mean for each category, weighted by each look.

A gated feature vector alone drifts over hundreds of looks, and must learn every category apart.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.core.categories import CATEGORIES
from scout.networks.context import zeroed

_COUNT = len(CATEGORIES)


class _Spread(nn.Module):
    """Mixes each category's plane with its neighbours, as depth is uncertain."""

    def __init__(self, own: float) -> None:
        super().__init__()
        self.common = nn.Parameter(functional.pad(torch.full((1, 1, 1, 1), own), (1, 1, 1, 1)))
        self.each = nn.Parameter(torch.zeros(_COUNT, 1, 3, 3))

    def forward(self, planes: Tensor) -> Tensor:
        kernels = 4 * (self.common + self.each)
        spread = functional.conv2d(planes.permute(0, 3, 1, 2), kernels, padding=1, groups=_COUNT)
        return spread.permute(0, 2, 3, 1)


class Tallies(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.votes, self.means = _Spread(1.5), _Spread(1.5)
        self.look = zeroed(nn.Linear(channels, 2 * _COUNT))
        self.common = zeroed(nn.Linear(channels, 4))

    def forward(
        self, features: Tensor, votes: Tensor, in_view: Tensor, previous: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits, and the new state. All are (batch, rows, columns, channels)."""
        means, weights = previous.chunk(2, -1)
        bias, quality = self.look(features).chunk(2, -1)
        any_bias, any_quality, gain, if_seen = self.common(features).chunk(4, -1)
        seen = ((1 + gain) * self.votes(votes) + bias + any_bias - 3).sigmoid()
        weight = 3 * in_view * (quality + any_quality + if_seen * seen - 2).sigmoid()
        weights = weights * (-weight).exp() + weight  # so a good look overturns any history
        means = means + weight / (weights + 1e-3) * (seen - means)
        return self.means(means), torch.cat([means, weights], -1)
