"""Trains the perception weights from collected frames, in two stages."""

from collections.abc import Sequence
from pathlib import Path

import torch

from scout.core.errors import InputError
from scout.networks.config import NetworkConfig
from scout.networks.perception import PerceptionNetworks
from scout.runtime.weights import Weights
from scout.training.calibration import calibrated
from scout.training.checkpoints import differences
from scout.training.config import PerceptionConfig
from scout.training.image_stage import train_image_network
from scout.training.loop import Run
from scout.training.map_stage import train_map_networks
from scout.training.ranks import Ranks
from scout.training.shards import Shard, load_shards, require_size
from scout.training.validation import held_out_figures

# These add or drop whole modules. Any other setting changes what a weight means.
_FREE_TO_CHANGE = frozenset(
    """added_categories context floor_prior object_queries outlines parallax recall
    scene_queries spatial_attention tallies temporal_attention""".split()
)
# Other layers come to rely on these.
_NEEDED_ONCE_TRAINED = ("context", "floor_prior", "object_queries", "parallax")


def train_perception(
    config: PerceptionConfig,
    frames: Sequence[Path],
    checkpoints: Path,
    out: Path,
    ranks: Ranks,
    start_from: Path | None = None,
) -> dict[str, float]:
    """Resumes from `checkpoints`, writes the weights, and returns the held-out frames' figures."""
    for folder in frames:
        if not any(folder.glob("train/[!.]*.safetensors")):
            raise InputError(f"{folder / 'train'} holds no frames: run `scout collect` first")
    if not (config.map.steps or start_from):
        raise InputError("this config leaves the map untrained, so it needs --start-from")
    start = Weights.load(start_from) if start_from else None
    shards, held_out = (load_shards([it / part for it in frames]) for part in ("train", "held_out"))
    network = _with_categories_of(shards + held_out, start, config.network)
    config = config.model_copy(update={"network": network})
    torch.manual_seed(config.seed)
    resumes = any(checkpoints.glob("[!.]*.safetensors"))
    networks = PerceptionNetworks(network, config.image.pretrained and not (start or resumes))
    if start:
        _take_over(networks, start, str(start_from))
    networks.to(ranks.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    settings = network.model_dump() | {"categories": network.categories}
    run = Run(checkpoints, config.seed, settings | {"start": start and start.digest()}, ranks)
    if config.image.steps:
        train_image_network(networks.image, config.image, shards, run)
    if config.map.steps:
        train_map_networks(networks, config, shards, run)
    if not ranks.leads:
        return {}
    calibrated(Weights(network, networks.arrays()), shards).save(out)
    return held_out_figures(networks.eval(), held_out, config, ranks)


def _with_categories_of(
    shards: Sequence[Shard], start: Weights | None, network: NetworkConfig
) -> NetworkConfig:
    require_size(shards, network.image_size)
    sources: list[NetworkConfig | Shard] = [*([start.config] if start else []), network, *shards]
    added = tuple(dict.fromkeys(name for it in sources for name in it.added_categories))
    for shard in shards:
        shard.renumber(added)
    return network.adding(added)


def _take_over(networks: PerceptionNetworks, start: Weights, name: str) -> None:
    """Modules, inputs and categories that `start` lacks stay as they were initialised."""
    dropped = {it for it in _NEEDED_ONCE_TRAINED if not getattr(networks.config, it)}
    wanted = networks.config.model_dump(exclude=set(_FREE_TO_CHANGE - dropped))
    if differing := differences(start.config.model_dump(mode="json"), wanted):
        raise InputError(f"{name}: {differing}")
    for key, tensor in networks.state_dict().items():
        if key in start.tensors:
            source = torch.from_numpy(start.tensors[key])
            tensor[tuple(map(slice, source.shape))] = source
