"""Object queries attend to the map cells under them, so earlier views help to name them.

From close by a desk looks like any table, and from far off a fork like a spoon.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.core.categories import CATEGORIES
from scout.networks.config import NetworkConfig
from scout.networks.context import FeedForward, attended, zeroed

_COUNT = len(CATEGORIES)


class RecallInputs(NamedTuple):
    """Each starts with the batch."""

    object_features: Tensor  # (queries, channels)
    footprints: Tensor  # (rows, columns, queries): the share of the object's pixels in each cell
    previous: Tensor  # (rows, columns, state channels), before this frame
    features: Tensor  # and after it


class ObjectRecall(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self._channels, self._added = config.scene_channels, len(config.added_categories)
        channels = config.scene_channels
        self.query = nn.Linear(config.object_channels, channels)
        self.output = nn.Linear(channels + _COUNT, channels)
        self.feed_forward = FeedForward(channels)
        self.trust = zeroed(nn.Linear(channels, 2))
        self.categories = zeroed(nn.Linear(channels, _COUNT))

    def forward(self, inputs: RecallInputs) -> Tensor:
        """(batch, queries, categories), to add to the objects' logits."""
        under = inputs.footprints.permute(0, 3, 1, 2)
        around = functional.avg_pool2d(under, 3, 1, 1).flatten(2)
        means, weights = inputs.previous[..., self._channels :].flatten(1, 2).chunk(2, -1)
        held = means * (4 * weights).clamp(max=1)
        there, nearby = under.flatten(2) @ held, (3 * around @ held + 1e-3).sqrt()
        cells = inputs.features[..., : self._channels].flatten(1, 2)
        queries = self.query(inputs.object_features)
        seen = attended(queries, cells, cells, (around[:, None] + 1e-4).log())  # MTU3D eq. 1
        queries = self.feed_forward(queries + self.output(torch.cat([seen, nearby], -1)))
        gains = (0.5 + self.trust(queries)).chunk(2, -1)
        logits = gains[0] * there + gains[1] * nearby + 0.3 * self.categories(queries)
        return functional.pad(logits, (0, self._added))


class RecallStep(nn.Module):
    """One frame, in the form that engines run."""

    INPUTS = RecallInputs._fields
    OUTPUTS = ("recalled",)

    def __init__(self, network: ObjectRecall) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor]:
        return (self.network(RecallInputs(*(it[None] for it in inputs)))[0],)
