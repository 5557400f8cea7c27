"""Random weights, for timing and exporting a model that nobody has trained yet."""

import tempfile
from pathlib import Path

import torch

from scout.networks.config import NetworkConfig
from scout.networks.perception import PerceptionNetworks
from scout.runtime.weights import Weights


def untrained(config: NetworkConfig) -> Weights:
    """The same each time. No layer is left at zero, where an exporter could fold it away."""
    with torch.random.fork_rng([]), torch.no_grad():
        torch.manual_seed(0)
        networks = PerceptionNetworks(config)
        for parameter in networks.parameters():
            if not parameter.any():
                parameter.normal_(std=0.02)
    with tempfile.TemporaryDirectory() as folder:  # rounded as a file's are
        Weights(config, networks.arrays()).save(path := Path(folder) / "weights")
        return Weights.load(path)
