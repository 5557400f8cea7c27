"""SCOUT's scene modelling and mask query modules, over the window of cells that a frame can see."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from scout.core.categories import CATEGORIES
from scout.networks.attention import DeformableAttention
from scout.networks.config import HEIGHT_BANDS_M, PILLAR_CUES, NetworkConfig


class MapInputs(NamedTuple):
    """After the batch dimension, all but the image features start (rows, columns)."""

    fine: Tensor
    coarse: Tensor
    previous: Tensor  # (..., channels): the cells' features so far, zero where never seen
    in_view: Tensor  # 0 or 1
    centres: Tensor  # (..., 2) metres, in the base's frame
    references: Tensor  # (..., heights, 2): each pillar point in the image, from -1 to 1
    cues: Tensor  # (..., heights, cues): first whether it is in the image; see scene.evidence
    votes: Tensor  # (..., categories + height bands): pixels that predicted depth puts here


class MapOutputs(NamedTuple):
    features: Tensor  # (batch, rows, columns, channels)
    categories: Tensor  # (batch, rows, columns, categories) logits, several to a cell
    fits: Tensor  # (batch, rows, columns) logits
    pooled: Tensor  # (batch, categories, channels)
    query_offsets: Tensor  # (batch, categories, pixel channels), added to the static queries


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class MapNetwork(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        channels, heights = config.scene_channels, len(config.pillar_heights_m)
        self.channels = channels
        pixel_channels, *levels, _ = config.pyramid_channels
        evidence = 2 + heights * PILLAR_CUES + len(CATEGORIES) + len(HEIGHT_BANDS_M) + 1
        self.query = perceptron(evidence, 2 * channels, channels)
        self.spatial = DeformableAttention(channels, levels, config.heads, heights, 1)
        self.temporal = DeformableAttention(
            channels, (channels, channels), config.heads, 1, config.temporal_points
        )
        self.norms = nn.ModuleList(nn.LayerNorm(channels) for _ in range(2))
        self.neighbours = nn.Conv2d(2 * channels, channels, 3, padding=1)
        self.update = perceptron(3 * channels, 2 * channels, 2 * channels)
        self.head = perceptron(channels, 4 * channels, len(CATEGORIES) + 1)
        self.vote_gain = nn.Parameter(torch.full((len(CATEGORIES),), 1.3))
        self.mask_query = perceptron(channels, 2 * channels, pixel_channels)
        for name, parameter in self.mask_query.named_parameters():
            if name.startswith("2."):  # training starts from the static queries
                nn.init.zeros_(parameter)

    def forward(self, inputs: MapInputs) -> MapOutputs:
        queries = self._attend_to_image(inputs)
        features = self._attend_to_memory(queries, inputs)
        logits = self.head(features)
        votes = inputs.votes[..., : len(CATEGORIES)] * inputs.in_view[..., None]
        categories = logits[..., 1:] + 4 * self.vote_gain * votes - 5
        # SCOUT eq. 5: the mean feature of the cells that hold each category.
        members = (categories.detach().flatten(1, 2).sigmoid() - 0.2).relu().transpose(1, 2)
        pooled = members @ features.flatten(1, 2) / (members.sum(-1, keepdim=True) + 0.2)
        return MapOutputs(
            features, categories, logits[..., 0], pooled, 0.1 * self.mask_query(pooled)
        )

    def _attend_to_image(self, inputs: MapInputs) -> Tensor:
        """Spatial cross-attention, SCOUT eq. 2."""
        evidence = torch.cat([inputs.centres / 2, inputs.cues.flatten(3), inputs.votes], -1)
        queries = self.query(evidence)
        seen = self.spatial(
            queries.flatten(1, 2),
            inputs.references.flatten(1, 2),
            inputs.cues[..., 0].flatten(1, 2),
            (inputs.fine, inputs.coarse),
        )
        attended: Tensor = (
            self.norms[0](queries + seen.view_as(queries)) * inputs.in_view[..., None]
        )
        return attended

    def _attend_to_memory(self, queries: Tensor, inputs: MapInputs) -> Tensor:
        """Temporal cross-attention, SCOUT eq. 3, then a gate that is shut out of view."""
        batch, rows, columns, _ = queries.shape
        planes = [it.permute(0, 3, 1, 2) for it in (queries, inputs.previous)]
        local = self.neighbours(torch.cat(planes, 1)).permute(0, 2, 3, 1).relu()
        across = [(2 * torch.arange(n, device=queries.device) + 1) / n - 1 for n in (columns, rows)]
        own = (
            torch.stack(torch.meshgrid(across, indexing="xy"), -1)
            .view(1, -1, 1, 2)
            .expand(batch, -1, -1, -1)
        )
        recalled = self.temporal(
            (queries + local).flatten(1, 2), own, torch.ones_like(own[..., 0]), planes
        )
        fused = self.norms[1](local + recalled.view_as(queries))
        gate, candidate = self.update(torch.cat([queries, fused, inputs.previous], -1)).chunk(2, -1)
        share = gate.sigmoid() * inputs.in_view[..., None]
        features: Tensor = inputs.previous + share * (2 * candidate.tanh() - inputs.previous)
        return features


class MapStep(nn.Module):
    """One frame, in the form that engines run."""

    INPUTS = MapInputs._fields
    OUTPUTS = ("features", "categories", "fits", "pooled", "queries")

    def __init__(self, network: MapNetwork, static_queries: nn.Conv2d) -> None:
        super().__init__()
        self.network, self.static_queries = network, static_queries

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        out = self.network(MapInputs(*inputs))
        queries = self.static_queries.weight.flatten(1) + out.query_offsets[0]
        return (
            out.features[0],
            out.categories[0].sigmoid(),
            out.fits[0].sigmoid(),
            out.pooled[0],
            queries,
        )
