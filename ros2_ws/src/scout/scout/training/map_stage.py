"""Second stage: the map, the mask queries and the short-term planner, on walks."""

from collections.abc import Sequence
from functools import cache

import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from scout.core.errors import InputError
from scout.networks.layers import MapInputs
from scout.networks.map import MapOutputs
from scout.networks.perception import PerceptionNetworks
from scout.networks.recall import RecallInputs
from scout.networks.short_term import BackbonePlanner
from scout.training.config import MapLoopConfig, PerceptionConfig
from scout.training.frozen_walks import frozen_walks
from scout.training.image_stage import image_losses, unfreeze
from scout.training.loop import Losses, Run, fit
from scout.training.losses import binary_loss, overlap_loss, weighted_mean
from scout.training.shards import Shard
from scout.training.walks import Walk, sighted, stretches, walk_cells

_NEAR_M = 0.8  # the robot is about to step on cells this near, so they count for more


def train_map_networks(
    networks: PerceptionNetworks, config: PerceptionConfig, shards: Sequence[Shard], run: Run
) -> None:
    stage, ranks = config.map, run.ranks
    pieces = stretches(shards, stage.length, stage.walks, config.seed)
    if not pieces:
        raise InputError(
            f"no walk has {stage.length} frames: lower map.length, or set map.steps: 0"
        )
    pieces = pieces[ranks.rank % len(pieces) :: ranks.count]
    networks.train()
    unfreeze(networks.image, config.image.frozen if stage.joint else [""])

    @cache
    def stored() -> list[Walk]:
        return frozen_walks(networks, pieces, ranks, run.seed)

    def losses_of(rng: Generator) -> Losses:
        chosen = rng.integers(len(pieces), size=stage.batch).tolist()
        if not stage.joint:
            return joint_losses(networks, batched([stored()[it] for it in chosen]), stage)
        walks, dense = [], []
        for piece in (pieces[index] for index in chosen):
            images = ranks.moved(piece.images())
            features, outputs, losses = image_losses(networks.image, images)
            seen = sighted(networks.image, images, features, outputs, rng)
            cells = ranks.moved(walk_cells(networks.config, piece, seen))
            walks.append(seen.tensors | cells | {"rgb": images["rgb"].float()})
            dense.append(losses)
        means = {f"image_{it}": torch.stack([row[it] for row in dense]).mean() for it in dense[0]}
        return joint_losses(networks, batched(walks), stage) | means

    parts = {name: it for name, it in networks.named_children() if it is not networks.image}
    trained = networks if stage.joint else nn.ModuleDict(parts)
    fit(trained, lambda rng, _: rng, losses_of, stage, run, "map")


def batched(walks: Sequence[Walk]) -> Walk:
    """(time, batch, ...)"""
    batch = {name: torch.stack([it[name] for it in walks], 1) for name in walks[0]}
    return {name: it.float() if it.is_floating_point() else it for name, it in batch.items()}


def unroll(networks: PerceptionNetworks, batch: Walk) -> tuple[MapOutputs, Tensor, Tensor]:
    """The map's outputs, and the masks' and manipulability's logits, from an empty map on."""
    slots, channels = batch["slots"], networks.config.state_channels
    count = int(slots.max()) + 1
    slots = slots + count * torch.arange(slots.shape[1], device=slots.device)[:, None, None]
    table = batch["fine"].new_zeros(slots.shape[1] * count, channels)
    # The compact map is too small to gain from bf16.
    precision = torch.autocast(slots.device.type, torch.bfloat16, networks.config.dense_grid)
    frames = zip(*(batch[it].unbind() for it in MapInputs._fields if it != "previous"), strict=True)
    steps, earlier = [], []
    for window, (fine, coarse, *cells) in zip(slots, frames, strict=True):
        previous = table.index_select(0, window.flatten()).view(*window.shape, -1)
        with precision:
            step = networks.map(MapInputs(fine, coarse, previous, *cells))
        earlier.append(previous)
        steps.append([it.float() for it in step])
        table = table.index_copy(0, window.flatten(), steps[-1][0].flatten(0, 2))
    out = MapOutputs(*map(torch.stack, zip(*steps, strict=True)))
    masks = batch["pixel_logits"] + batch["pixels"] @ out.query_offsets.mT
    if networks.recall:
        seen = batch["object_features"], batch["footprints"], torch.stack(earlier), out.features
        recalled = networks.recall(RecallInputs(*(it.flatten(0, 1) for it in seen)))
        masks = masks + recalled.view_as(masks)
    planner = networks.short_term
    if not isinstance(planner, BackbonePlanner):
        return out, masks, planner(torch.cat([batch["statistics"], out.pooled], -1))
    inputs = batch["rgb"], out.categories.detach().sigmoid(), batch["centres"]
    with precision:
        encoded = planner.encode(*(it.flatten(0, 1) for it in inputs))
    return out, masks, planner(encoded.float()).unflatten(0, slots.shape[:2])


def joint_losses(networks: PerceptionNetworks, batch: Walk, config: MapLoopConfig) -> Losses:
    """SCOUT eq. 7, with the planner's loss beside it."""
    out, masks, manipulability = unroll(networks, batch)
    labels, near = batch["cell_categories"], batch["centres"].norm(dim=-1) < _NEAR_M
    counted = batch["in_view"]
    if networks.config.dense_grid:  # where the network itself has to keep what is out of view
        counted = counted.cummax(0).values
    logits, truth = out.categories[counted > 0], labels[counted > 0]
    observed = truth.any(-1)
    misfits = binary_loss(out.fits, batch["cell_fits"])
    return {
        "map": 0.3 * binary_loss(logits, truth).sum() / max(len(logits), 1),  # eq. 4
        "overlap": config.overlap_weight
        * overlap_loss(logits[observed].sigmoid(), truth[observed]),
        "fits": 4 * weighted_mean(misfits, counted * (1 + 5 * near)),
        "mask": config.mask_weight * _mask_loss(masks.flatten(0, 2), batch, config),
        "manipulability": 0.1 * binary_loss(manipulability, batch["manipulable"]).sum(-1).mean(),
    }


def _mask_loss(similarity: Tensor, batch: Walk, config: MapLoopConfig) -> Tensor:
    """SCOUT eq. 6, on the objects or on a sample of the pixels."""
    truth = batch["pixel_categories"].flatten().long()
    if config.mask_loss == "softmax":
        losses = functional.cross_entropy(similarity, truth, reduction="none")
    else:
        losses = binary_loss(similarity, functional.one_hot(truth, similarity.shape[1])).sum(-1)
    return weighted_mean(losses, batch["weights"].flatten())
