"""The short-term planner's networks: which categories can be acted on from here."""

import timm
import torch
from torch import Tensor, nn

from scout.core.categories import CATEGORIES
from scout.networks.config import IMAGE_STATISTICS, NetworkConfig
from scout.networks.image import normalised
from scout.networks.layers import perceptron

_WIDTH = 32
_PRIOR = -3  # few categories are in reach at a time


class PooledPlanner(nn.Module):
    """Reads what the scene model has pooled for each category, so it needs no backbone."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.input_shape = (len(CATEGORIES), IMAGE_STATISTICS + config.scene_channels)
        self.identity = nn.Parameter(torch.zeros(len(CATEGORIES), _WIDTH))
        self.scene = nn.Linear(config.scene_channels, _WIDTH)
        self.head = perceptron(_WIDTH + IMAGE_STATISTICS, 2 * _WIDTH, 1)

    def forward(self, features: Tensor) -> Tensor:
        """(..., categories, image statistics + scene channels) -> (..., categories) logits."""
        context = self.identity + self.scene(features[..., IMAGE_STATISTICS:])
        logits: Tensor = self.head(torch.cat([4 * features[..., :IMAGE_STATISTICS], context], -1))
        return logits[..., 0] + _PRIOR


class BackbonePlanner(nn.Module):
    """The paper's: a backbone on the image, another on the map, and a linear classifier."""

    def __init__(self, backbone: str, pretrained: bool) -> None:
        super().__init__()
        self.image_backbone, self.map_backbone = (
            timm.create_model(backbone, pretrained=pretrained, num_classes=0, in_chans=channels)
            for channels in (3, len(CATEGORIES) + 2)
        )
        self.input_shape = (2, int(self.image_backbone.num_features))  # type: ignore[arg-type]
        self.head = nn.Linear(2 * self.input_shape[1], len(CATEGORIES))

    def encode(self, rgb: Tensor, categories: Tensor, centres: Tensor) -> Tensor:
        """(batch, 2, channels), from the image and the cells' probabilities and positions."""
        cells = torch.cat([categories, (centres / 2).tanh()], -1).permute(0, 3, 1, 2)
        return torch.stack([self.image_backbone(normalised(rgb)), self.map_backbone(cells)], 1)

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.head(features.flatten(-2))
        return logits + _PRIOR


class PlannerEncoderStep(nn.Module):
    INPUTS = ("rgb", "categories", "centres")
    OUTPUTS = ("features",)

    def __init__(self, network: BackbonePlanner) -> None:
        super().__init__()
        self.network = network

    def forward(self, rgb: Tensor, categories: Tensor, centres: Tensor) -> tuple[Tensor]:
        image = rgb.permute(2, 0, 1)[None].float()
        return (self.network.encode(image, categories[None], centres[None])[0],)


class ShortTermStep(nn.Module):
    INPUTS = ("features",)
    OUTPUTS = ("manipulability",)

    def __init__(self, network: PooledPlanner | BackbonePlanner) -> None:
        super().__init__()
        self.network = network

    def forward(self, features: Tensor) -> tuple[Tensor]:
        return (self.network(features).sigmoid(),)
