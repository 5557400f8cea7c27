"""One layer of SCOUT's scene modelling module: look at the image, recall the map, and update."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from scout.networks.attention import DeformableAttention
from scout.networks.config import NetworkConfig


class MapInputs(NamedTuple):
    """After the batch dimension, all but the image features start (rows, columns)."""

    fine: Tensor
    coarse: Tensor
    previous: Tensor  # (..., channels): the cells' features so far, zero where never seen
    in_view: Tensor  # 0 or 1
    centres: Tensor  # (..., 2) metres, in the base's frame
    references: Tensor  # (..., heights, 2): each pillar point in the image, from -1 to 1
    cues: Tensor  # (..., heights, cues): first whether it is in the image; see scene.evidence
    votes: Tensor  # (..., vote channels): pixels that predicted depth puts here


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class SceneLayer(nn.Module):
    """On the dense grid it ends in a feed-forward block. On a window it ends in a gate."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self._config, channels, heads = config, config.scene_channels, config.heads
        if config.spatial_attention:
            levels, heights = config.pyramid_channels[1:3], len(config.pillar_heights_m)
            self.spatial = DeformableAttention(
                channels, levels, heads, heights, config.spatial_points
            )
        if config.temporal_attention:
            self.temporal = DeformableAttention(
                channels, (channels, channels), heads, 1, config.temporal_points
            )
        self.norms = nn.ModuleList(nn.LayerNorm(channels) for _ in range(2 + config.dense_grid))
        if config.dense_grid:
            self.feed_forward = perceptron(channels, 2 * channels, channels)
        else:
            self.neighbours = nn.Conv2d(2 * channels, channels, 3, padding=1)
            self.update = perceptron(3 * channels, 2 * channels, 2 * channels)

    def forward(self, queries: Tensor, inputs: MapInputs) -> Tensor:
        """(batch, rows, columns, channels), and so is the result."""
        in_view, previous = inputs.in_view[..., None], inputs.previous
        if self._config.spatial_attention:
            queries = queries + self._look(queries, inputs) * in_view
        queries = self.norms[0](queries)
        if self._config.dense_grid:
            fused = self.norms[1](queries + self._recall(queries, [queries, previous]))
            features: Tensor = self.norms[2](fused + self.feed_forward(fused))
            return features
        queries = queries * in_view
        both = torch.cat([queries, previous], -1)
        local = self.neighbours(both.permute(0, 3, 1, 2)).permute(0, 2, 3, 1).relu()
        fused = self.norms[1](local + self._recall(queries + local, [queries, previous]))
        gate, candidate = self.update(torch.cat([queries, fused, previous], -1)).chunk(2, -1)
        gated: Tensor = previous + gate.sigmoid() * in_view * (2 * candidate.tanh() - previous)
        return gated

    def _look(self, queries: Tensor, inputs: MapInputs) -> Tensor:
        """Spatial cross-attention, SCOUT eq. 2."""
        seen: Tensor = self.spatial(
            queries.flatten(1, 2),
            inputs.references.flatten(1, 2),
            inputs.cues[..., 0].flatten(1, 2),
            (inputs.fine, inputs.coarse),
        )
        return seen.view_as(queries)

    def _recall(self, queries: Tensor, values: list[Tensor]) -> Tensor:
        """Temporal cross-attention, SCOUT eq. 3."""
        if not self._config.temporal_attention:
            return torch.zeros_like(queries)
        batch, rows, columns, _ = queries.shape
        across = [(2 * torch.arange(n, device=queries.device) + 1) / n - 1 for n in (columns, rows)]
        own = torch.stack(torch.meshgrid(across, indexing="xy"), -1).view(1, -1, 1, 2)
        own = own.expand(batch, -1, -1, -1)
        planes = [it.permute(0, 3, 1, 2) for it in values]
        recalled: Tensor = self.temporal(
            queries.flatten(1, 2), own, torch.ones_like(own[..., 0]), planes
        )
        return recalled.view_as(queries)
