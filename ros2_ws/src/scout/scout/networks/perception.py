"""SCOUT's networks, which are stored together."""

from collections.abc import Mapping

import torch
from torch import nn

from scout.core.arrays import Array
from scout.networks.config import NetworkConfig
from scout.networks.image import ImageNetwork
from scout.networks.map import MapNetwork
from scout.networks.recall import ObjectRecall
from scout.networks.short_term import BackbonePlanner, PooledPlanner


class PerceptionNetworks(nn.Module):
    def __init__(self, config: NetworkConfig, pretrained: bool = False) -> None:
        """`pretrained` backbones have ImageNet weights, from Hugging Face."""
        super().__init__()
        self.config = config
        self.image = ImageNetwork(config, pretrained)
        self.map = MapNetwork(config)
        self.recall = ObjectRecall(config) if config.recall and config.scene_queries else None
        self.short_term = (
            BackbonePlanner(config.planner_backbone, pretrained)
            if config.planner_backbone
            else PooledPlanner(config)
        )

    @classmethod
    def of(cls, config: NetworkConfig, tensors: Mapping[str, Array]) -> "PerceptionNetworks":
        networks = cls(config).eval()
        networks.load_state_dict({name: torch.from_numpy(it) for name, it in tensors.items()})
        return networks

    def arrays(self) -> dict[str, Array]:
        return {name: it.cpu().numpy() for name, it in self.state_dict().items()}
