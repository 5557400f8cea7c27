"""Trains the perception weights from collected frames, in two stages."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from scout.networks.perception import PerceptionNetworks
from scout.runtime.weights import Weights
from scout.scene.perception import NeuralPerception
from scout.training.config import PerceptionConfig
from scout.training.image_stage import train_image_network
from scout.training.map_stage import Walk, train_map_networks
from scout.training.shards import Shard, load_shards
from scout.training.validation import image_figures, map_figures
from scout.training.walks import prepare_walk


def train_perception(
    config: PerceptionConfig, frames: Path, checkpoints: Path, out: Path
) -> dict[str, float]:
    """Resumes from `checkpoints`, writes the weights, and returns the held-out rooms' figures."""
    shards, held_out = load_shards(frames / "train"), load_shards(frames / "held_out")
    image = train_image_network(config, shards, checkpoints / "image.safetensors")
    networks = PerceptionNetworks(config.network).eval()
    networks.image.load_state_dict(image.state_dict())
    # The second stage learns from the very engine that the robot runs.
    perception = NeuralPerception(_weights(config, networks), torch.get_num_threads())
    train_map_networks(
        networks, config, _walks(perception, shards, config), checkpoints / "map.safetensors"
    )
    _weights(config, networks).save(out)
    return image_figures(perception, held_out) | map_figures(
        networks, _walks(perception, held_out, config)
    )


def _weights(config: PerceptionConfig, networks: PerceptionNetworks) -> Weights:
    return Weights(config.network, {name: it.numpy() for name, it in networks.state_dict().items()})


def _walks(
    perception: NeuralPerception, shards: Sequence[Shard], config: PerceptionConfig
) -> list[Walk]:
    rng = np.random.default_rng(config.seed)
    walks = [(shard, frames) for shard in shards for frames in shard.walks()]
    chosen = [walks[index] for index in rng.permutation(len(walks))[: config.map.walks]]
    return [
        prepare_walk(perception, shard, frames, rng)
        for shard, frames in tqdm(chosen, "walks", mininterval=5)
    ]
