"""The short-term planner's network: which categories can be acted on from here."""

import torch
from torch import Tensor, nn

from scout.core.categories import CATEGORIES
from scout.networks.config import IMAGE_STATISTICS, NetworkConfig
from scout.networks.map import perceptron

_WIDTH = 32


class ShortTermNetwork(nn.Module):
    """Reads what the scene model has pooled for each category, so it needs no backbone."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.identity = nn.Parameter(torch.zeros(len(CATEGORIES), _WIDTH))
        self.scene = nn.Linear(config.scene_channels, _WIDTH)
        self.head = perceptron(_WIDTH + IMAGE_STATISTICS, 2 * _WIDTH, 1)

    def forward(self, features: Tensor) -> Tensor:
        """(..., categories, image statistics + scene channels) -> (..., categories) logits."""
        context = self.identity + self.scene(features[..., IMAGE_STATISTICS:])
        logits: Tensor = self.head(torch.cat([4 * features[..., :IMAGE_STATISTICS], context], -1))
        return logits[..., 0] - 3


class ShortTermStep(nn.Module):
    INPUTS = ("features",)
    OUTPUTS = ("manipulability",)

    def __init__(self, network: ShortTermNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, features: Tensor) -> Tensor:
        probabilities: Tensor = self.network(features).sigmoid()
        return probabilities
