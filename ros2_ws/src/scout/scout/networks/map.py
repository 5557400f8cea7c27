"""SCOUT's scene modelling and mask query modules, over the cells that a frame may update."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.core.categories import CATEGORIES
from scout.networks.config import PILLAR_CUES, VOTE_CHANNELS, NetworkConfig
from scout.networks.layers import MapInputs, SceneLayer, perceptron


class MapOutputs(NamedTuple):
    features: Tensor  # (batch, rows, columns, channels)
    categories: Tensor  # (batch, rows, columns, categories) logits, several to a cell
    fits: Tensor  # (batch, rows, columns) logits
    pooled: Tensor  # (batch, categories, channels)
    query_offsets: Tensor  # (batch, all categories, pixel channels), added to the static queries


class MapNetwork(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config, channels = config, config.scene_channels
        if config.dense_grid:
            shape = (1, config.window_rows, config.window_columns, channels)
            self.cell_queries = nn.Parameter(0.1 * torch.randn(shape))
        else:
            evidence = 2 + len(config.pillar_heights_m) * PILLAR_CUES + VOTE_CHANNELS
            self.query = perceptron(evidence, 2 * channels, channels)
            self.vote_gain = nn.Parameter(torch.full((len(CATEGORIES),), 1.3))
        self.layers = nn.ModuleList(SceneLayer(config) for _ in range(config.layers))
        self.head = perceptron(channels, 4 * channels, len(CATEGORIES) + 1)
        self.mask_query = perceptron(channels, 2 * channels, config.pyramid_channels[0])
        for parameter in self.mask_query[-1].parameters():  # start from the static queries
            nn.init.zeros_(parameter)

    def forward(self, inputs: MapInputs) -> MapOutputs:
        if not self.config.temporal_attention:
            inputs = inputs._replace(previous=0 * inputs.previous)
        features = self._queries(inputs)
        for layer in self.layers:
            features = layer(features, inputs)
        logits = self.head(features)
        categories = logits[..., 1:] - 5  # nearly every cell lacks nearly every category
        if not self.config.dense_grid:
            votes = inputs.votes[..., : len(CATEGORIES)] * inputs.in_view[..., None]
            categories = categories + 4 * self.vote_gain * votes
        # SCOUT eq. 5: the mean feature of the cells that hold each category.
        members = (categories.detach().flatten(1, 2).sigmoid() - 0.2).relu().transpose(1, 2)
        pooled = members @ features.flatten(1, 2) / (members.sum(-1, keepdim=True) + 0.2)
        offsets = 0.1 * self.config.scene_queries * self.mask_query(pooled)
        offsets = functional.pad(offsets, (0, 0, 0, len(self.config.added_categories)))
        return MapOutputs(features, categories, logits[..., 0], pooled, offsets)

    def _queries(self, inputs: MapInputs) -> Tensor:
        if self.config.dense_grid:
            return self.cell_queries.expand_as(inputs.previous)
        evidence = torch.cat([inputs.centres / 2, inputs.cues.flatten(3), inputs.votes], -1)
        queries: Tensor = self.query(evidence)
        return queries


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
