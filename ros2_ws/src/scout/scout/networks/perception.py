"""SCOUT's three networks, which are stored together."""

from torch import nn

from scout.networks.config import NetworkConfig
from scout.networks.image import ImageNetwork
from scout.networks.map import MapNetwork
from scout.networks.short_term import ShortTermNetwork


class PerceptionNetworks(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.image = ImageNetwork(config)
        self.map = MapNetwork(config)
        self.short_term = ShortTermNetwork(config)
