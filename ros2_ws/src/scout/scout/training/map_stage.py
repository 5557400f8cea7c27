"""Second stage: the map, the mask queries and the short-term planner, on walks."""

from collections.abc import Sequence
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scout.networks.map import MapInputs, MapOutputs
from scout.networks.perception import PerceptionNetworks
from scout.training.config import PerceptionConfig
from scout.training.image_stage import binary_loss, weighted_mean
from scout.training.loop import Losses, fit

Walk = dict[str, Tensor]

_NEAR_M = 0.8  # the robot is about to step on cells this near, so they count for more


def train_map_networks(
    networks: PerceptionNetworks, config: PerceptionConfig, walks: Sequence[Walk], checkpoint: Path
) -> None:
    networks.image.requires_grad_(False)

    def losses_of(rng: Generator) -> Losses:
        batch = batched([walks[index] for index in rng.integers(len(walks), size=config.map.batch)])
        return joint_losses(networks, batch)

    fit(
        nn.ModuleList([networks.map, networks.short_term]),
        losses_of,
        config.map,
        checkpoint,
        config.seed,
    )


def batched(walks: Sequence[Walk]) -> Walk:
    """(time, batch, ...)"""
    batch = {name: torch.stack([walk[name] for walk in walks], 1) for name in walks[0]}
    return {name: it.float() if it.is_floating_point() else it for name, it in batch.items()}


def unroll(networks: PerceptionNetworks, batch: Walk) -> tuple[MapOutputs, Tensor]:
    """The map's outputs and the manipulability logits at every step, from an empty map."""
    slots, channels = batch["slots"], networks.map.channels
    table = torch.zeros(slots.shape[1], int(slots.max()) + 1, channels)
    steps = []
    for time, window in enumerate(slots):
        index = window.flatten(1)[..., None].expand(-1, -1, channels)
        fields = {name: batch[name][time] for name in MapInputs._fields if name != "previous"}
        steps.append(
            networks.map(
                MapInputs(previous=table.gather(1, index).view(*window.shape, -1), **fields)
            )
        )
        table = table.scatter(1, index, steps[-1].features.flatten(1, 2))
    out = MapOutputs(*map(torch.stack, zip(*steps, strict=True)))
    return out, networks.short_term(torch.cat([batch["statistics"], out.pooled], -1))


def joint_losses(networks: PerceptionNetworks, batch: Walk) -> Losses:
    """SCOUT eq. 7, with the planner's loss beside it."""
    out, manipulability = unroll(networks, batch)
    static = networks.image.static_queries
    similarity = batch["pixels"] @ (
        static.weight.flatten(1) + out.query_offsets
    ).mT + static.get_parameter("bias")
    in_view, near = batch["in_view"], batch["centres"].norm(dim=-1) < _NEAR_M
    return {
        "map": 0.3
        * weighted_mean(
            binary_loss(out.categories, batch["cell_categories"]).sum(-1), in_view
        ),  # eq. 4
        "fits": 4
        * weighted_mean(binary_loss(out.fits, batch["cell_fits"]), in_view * (1 + 5 * near)),
        "mask": functional.cross_entropy(
            similarity.flatten(0, 2), batch["pixel_categories"].flatten().long()
        ),
        "manipulability": 0.1 * binary_loss(manipulability, batch["manipulable"]).sum(-1).mean(),
    }
