"""First stage: the backbone and the dense heads, on single frames."""

from collections.abc import Sequence

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from scout.core.categories import FIRST_OBJECT
from scout.core.errors import InputError
from scout.networks.image import DenseOutputs, ImageFeatures, ImageNetwork
from scout.training.config import ImageLoopConfig
from scout.training.image_batches import ImageBatches
from scout.training.loop import Losses, Run, fit
from scout.training.losses import binary_loss, held_loss, pixel_weights, weighted_mean
from scout.training.object_losses import object_losses
from scout.training.queried import refined_objects
from scout.training.shards import Shard

_PIXELS_A_SAMPLE = 5


def train_image_network(
    network: ImageNetwork, config: ImageLoopConfig, shards: Sequence[Shard], run: Run
) -> None:
    unfreeze(network, config.frozen)
    batches = ImageBatches(shards, config)

    def draw(rng: Generator, done: float) -> dict[str, Tensor]:
        return batches.draw(rng, whole=done > config.whole_frames_after)

    def losses_of(batch: dict[str, Tensor]) -> Losses:
        return image_losses(network, run.ranks.moved(batch))[2]

    fit(network, draw, losses_of, config, run, "image", run.ranks.workers)


def unfreeze(network: ImageNetwork, frozen: Sequence[str]) -> None:
    """Readies all but the named modules for training."""
    network.requires_grad_(True).train()
    modules = dict(network.named_modules())
    for name in frozen:
        if name not in modules:
            raise InputError(f"image.frozen: the image network has no module named {name!r}")
        modules[name].requires_grad_(False).eval()


def image_losses(
    network: ImageNetwork, batch: dict[str, Tensor]
) -> tuple[ImageFeatures, DenseOutputs, Losses]:
    with torch.autocast(batch["rgb"].device.type, torch.bfloat16):
        features, outputs = network(batch["rgb"], batch["rays"])
        outlines = None
        if network.outlines:
            planes = (it.permute(0, 2, 3, 1) for it in (batch["rgb"].float(), features.pixels))
            outlines = network.outlines(*planes, batch["mixed"])
    weights = pixel_weights(batch["root_area"])
    losses = _category_losses(network, features, batch, weights)
    losses |= _geometry_losses(outputs, batch, weights)
    if outlines is not None:
        same = batch["same_object"]
        right_share = (outlines.softmax(-1) * same).sum(-1)
        counted = same.any(-1) * weights[batch["mixed"].unbind(1)][:, None].sqrt()
        losses["outline"] = 2 * weighted_mean(-(right_share + 1e-5).log(), counted)
    if network.objects:
        losses |= object_losses(*refined_objects(network, features, outputs, batch), outputs, batch)
    return features, outputs, losses


def _category_losses(
    network: ImageNetwork, features: ImageFeatures, batch: dict[str, Tensor], weights: Tensor
) -> Losses:
    """On pixels drawn by their weights, as a softmax at every pixel is a tenth of a step."""
    totals = weights.flatten().double().cumsum(0)
    count = len(totals) // _PIXELS_A_SAMPLE
    marks = (torch.arange(count, dtype=totals.dtype, device=totals.device) + 0.5) / count
    drawn = torch.searchsorted(totals, marks * totals[-1])
    pixels = features.pixels.permute(0, 2, 3, 1).flatten(0, 2).index_select(0, drawn).float()
    queries = network.static_queries
    logits = functional.linear(pixels, queries.weight.flatten(1), queries.bias)
    category, held = (batch[it].flatten()[drawn].long() for it in ("category", "held_category"))
    return {
        "category": functional.cross_entropy(logits, category),  # SCOUT eq. 6, as a softmax
        "held": held_loss(logits, held, torch.ones_like(logits[:, 0])),
    }


def _geometry_losses(outputs: DenseOutputs, batch: dict[str, Tensor], weights: Tensor) -> Losses:
    posed = batch["posed"][:, None, None]
    depth_error = (outputs.log_depth - batch["depth_m"].float().clamp(0.1, 8).log()).abs()
    on_objects = posed * weights * (batch["category"] >= FIRST_OBJECT)
    floor_is_near = functional.interpolate(batch["rays"][:, 3:], scale_factor=2.0)[:, 0] < 0.5
    misfits = binary_loss(outputs.fits, batch["fits"] / 255)
    edges = binary_loss(outputs.edge, batch["edge"]) * (1 + 4 * batch["edge"])
    return {
        "edge": 2 * weighted_mean(edges, weights * (batch["category"] >= FIRST_OBJECT)),
        "depth": 6 * weighted_mean(depth_error, posed * weights.sqrt()),
        "reach": 0.4 * weighted_mean(binary_loss(outputs.reach, batch["reach"]), on_objects),
        "fits": 1.5 * weighted_mean(misfits, (posed & floor_is_near).float()),
    }
