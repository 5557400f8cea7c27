"""SCOUT's scene modelling and mask query modules, over the cells that a frame may update."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.core.categories import CATEGORIES
from scout.networks.config import PILLAR_CUES, NetworkConfig
from scout.networks.context import zeroed
from scout.networks.layers import MapInputs, SceneLayer, perceptron
from scout.networks.tallies import Tallies


class MapOutputs(NamedTuple):
    features: Tensor  # (batch, rows, columns, state channels)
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
            evidence = 2 + len(config.pillar_heights_m) * PILLAR_CUES + config.vote_channels
            self.query = perceptron(evidence, 2 * channels, channels)
            self.vote_gain = nn.Parameter(torch.full((len(CATEGORIES),), 1.3))
        self.layers = nn.ModuleList(SceneLayer(config) for _ in range(config.layers))
        self.head = perceptron(channels, 4 * channels, len(CATEGORIES) + 1)
        self.mask_query = perceptron(channels, 2 * channels, config.pyramid_channels[0])
        zeroed(self.mask_query[-1])  # start from the static queries
        self.tallies = Tallies(2 * channels) if config.tallies else None

    def forward(self, inputs: MapInputs) -> MapOutputs:
        channels = self.config.scene_channels
        previous = inputs.previous if self.config.temporal_attention else 0 * inputs.previous
        inputs = inputs._replace(previous=previous[..., :channels])
        features = queries = self._queries(inputs)
        for layer in self.layers:
            features = layer(features, inputs)
        state, logits = features, self.head(features)
        categories = logits[..., 1:] - 5  # nearly every cell lacks nearly every category
        if not self.config.dense_grid:
            in_view = inputs.in_view[..., None]
            votes = inputs.votes[..., : len(CATEGORIES)] * in_view
            if self.tallies:
                both = torch.cat([queries, features], -1)
                votes, kept = self.tallies(both, votes, in_view, previous[..., channels:])
                state, votes = torch.cat([features, kept], -1), votes / 4
            categories = categories + 4 * self.vote_gain * votes
        # SCOUT eq. 5: the mean feature of the cells that hold each category.
        members = (categories.detach().flatten(1, 2).sigmoid() - 0.2).relu().transpose(1, 2)
        pooled = members @ features.flatten(1, 2) / (members.sum(-1, keepdim=True) + 0.2)
        offsets = 0.1 * self.config.scene_queries * self.mask_query(pooled)
        offsets = functional.pad(offsets, (0, 0, 0, len(self.config.added_categories)))
        return MapOutputs(state, categories, logits[..., 0], pooled, offsets)

    def _queries(self, inputs: MapInputs) -> Tensor:
        if self.config.dense_grid:
            return self.cell_queries.expand_as(inputs.previous)
        evidence = torch.cat([inputs.centres / 2, inputs.cues.flatten(3), inputs.votes], -1)
        queries: Tensor = self.query(evidence)
        return queries


class MapStep(nn.Module):
    """One frame, in the form that engines run."""

    INPUTS = MapInputs._fields
    OUTPUTS = MapOutputs._fields

    def __init__(self, network: MapNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        out = self.network(MapInputs(*inputs))
        out = out._replace(categories=out.categories.sigmoid(), fits=out.fits.sigmoid())
        return tuple(it[0] for it in out)
