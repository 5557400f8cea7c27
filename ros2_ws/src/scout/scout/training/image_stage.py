"""First stage: the backbone and the dense heads, on single frames."""

from collections.abc import Sequence
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from scout.core.categories import FIRST_OBJECT
from scout.networks.image import DenseOutputs, ImageNetwork
from scout.training.config import PerceptionConfig
from scout.training.image_batches import ImageBatches
from scout.training.loop import Losses, fit
from scout.training.shards import Shard

_FROZEN = ("conv1", "bn1", "layer1")  # ImageNet's edge filters serve, and cost most to train


def train_image_network(
    config: PerceptionConfig, shards: Sequence[Shard], checkpoint: Path
) -> ImageNetwork:
    torch.manual_seed(config.seed)
    network = ImageNetwork(config.network, config.image.pretrained and not checkpoint.exists())
    network.to(memory_format=torch.channels_last)
    for name in _FROZEN:
        network.backbone.get_submodule(name).requires_grad_(False).eval()
    batches = ImageBatches(shards, config.image)

    def losses_of(rng: Generator) -> Losses:
        batch = batches.draw(rng)
        with torch.autocast("cpu", torch.bfloat16):
            _, outputs = network(batch["rgb"], batch["rays"])
        return dense_losses(outputs, batch)

    fit(network, losses_of, config.image, checkpoint, config.seed)
    return network.eval()


def pixel_weights(root_area: Tensor) -> Tensor:
    """An instance counts by its width, not its area, so that small objects aren't drowned out."""
    return 1 / root_area.float().clamp(min=4)


def weighted_mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1e-3)


def binary_loss(logit: Tensor, label: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logit.float(), label.float(), reduction="none"
    )


def dense_losses(outputs: DenseOutputs, batch: dict[str, Tensor]) -> Losses:
    category, weights = batch["category"].long(), pixel_weights(batch["root_area"])
    on_objects = weights * (category >= FIRST_OBJECT)
    logits = outputs.categories.permute(0, 2, 3, 1).flatten(0, 2).float()
    confusion = functional.cross_entropy(logits, category.flatten(), reduction="none")
    depth_error = (outputs.log_depth - batch["depth_m"].float().clamp(0.1, 8).log()).abs()
    floor_is_near = functional.interpolate(batch["rays"][:, 3:], scale_factor=2.0)[:, 0] < 0.5
    return {
        "category": weighted_mean(confusion, weights.flatten()),  # SCOUT eq. 6, as a softmax
        "depth": 3 * weighted_mean(depth_error, weights.sqrt()),
        "edge": 2
        * weighted_mean(
            binary_loss(outputs.edge, batch["edge"]) * (1 + 4 * batch["edge"]), on_objects
        ),
        "reach": 0.4 * weighted_mean(binary_loss(outputs.reach, batch["reach"]), on_objects),
        "fits": 1.5
        * weighted_mean(binary_loss(outputs.fits, batch["fits"] / 255), floor_is_near.float()),
    }
