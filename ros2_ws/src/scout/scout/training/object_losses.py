"""Each object query learns the instance that its patch mostly lies on."""

import torch
from torch import Tensor
from torch.nn import functional

from scout.core.categories import CATEGORY_INDEX, HELD
from scout.networks.image import DenseOutputs
from scout.networks.objects import ObjectOutputs
from scout.training.loop import Losses
from scout.training.losses import binary_loss, held_loss, weighted_mean

_BYTES = 256
_FULL_WEIGHT_PIXELS = 40  # a smaller patch counts for less, as it may be past recognising


def commonest(numbers: Tensor, labels: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """(frames, count) each: how many pixels of a number have its commonest byte label, and that."""
    keys = numbers.flatten(1).long() * _BYTES + labels.flatten(1)
    tally = keys.new_zeros(len(keys), (count + 1) * _BYTES).scatter_add(
        1, keys, torch.ones_like(keys)
    )
    pixels, label = tally.view(len(keys), -1, _BYTES)[:, 1:].max(-1)
    return pixels.float(), label


def object_losses(
    out: ObjectOutputs, patches: Tensor, dense: DenseOutputs, batch: dict[str, Tensor]
) -> Losses:
    instance, (frames, count) = batch["instance"].flatten(1).long(), out.used.shape
    pixels, target = commonest(patches, instance, count)

    def of_target(plane: Tensor) -> Tensor:
        table = instance.new_zeros(frames, _BYTES).scatter(1, instance, plane.flatten(1).long())
        return table.gather(1, target)

    # An object that fell into many patches counts once.
    siblings = (target[..., None] == target[:, None]).float() @ pixels[..., None]
    weights = pixels / siblings[..., 0].clamp(min=1)
    weights = weights.sqrt() * (pixels / _FULL_WEIGHT_PIXELS).clamp(max=1) ** 0.35
    category, logits = of_target(batch["category"]), out.categories.float().flatten(0, 1)
    confusion = functional.cross_entropy(logits, category.flatten(), reduction="none")
    real = (category >= CATEGORY_INDEX[HELD]) & (out.used > 0)
    frame = real.nonzero()[:, 0]
    truth = (instance[frame] == target[real][:, None]).float()
    losses = {
        "object_category": weighted_mean(confusion, weights.flatten()),
        "object_held": held_loss(
            logits, of_target(batch["held_category"]).flatten(), weights.flatten()
        ),
    }
    misjudged = (batch["depth_m"].float().clamp(0.1, 8).log() - dense.log_depth.detach()).flatten(1)
    gain = (misjudged[frame] * truth).sum(-1) / truth.sum(-1)
    posed = batch["posed"][frame] * weights[real]
    losses["object_depth"] = 4 * weighted_mean((out.log_depth_gain[real] - gain).abs(), posed)
    losses["box"] = _box_loss(out, real, batch["boxes"][frame, target[real]], posed)
    return losses | _mask_losses(out.masks[real].float(), out.score[real], truth, weights[real])


def _mask_losses(logits: Tensor, score: Tensor, truth: Tensor, weights: Tensor) -> Losses:
    said, area = logits.sigmoid(), truth.sum(-1)
    shared, total = (said * truth).sum(-1), said.sum(-1) + area
    misses = binary_loss(logits, truth).sum(-1) / (area + 20)
    iou = (shared / (total - shared)).detach()
    return {
        "object_mask": weighted_mean(1 - 2 * shared / total + 0.3 * misses.log1p(), weights),
        "score": 0.3 * weighted_mean(binary_loss(score, iou), weights),
    }


def _box_loss(out: ObjectOutputs, real: Tensor, boxes: Tensor, weights: Tensor) -> Tensor:
    """Not 1 - IoU, which has no slope where a small box misses altogether."""
    known = weights * boxes.isfinite().all(-1).all(-1)
    low, high = boxes.nan_to_num().unbind(1)
    size_m = (high - low).clamp(min=0.02)
    off = (out.centre_m[real] - (low + high) / 2).abs() / (0.3 + size_m)
    return 0.5 * weighted_mean(
        (2 * off + (out.log_size_m[real] - size_m.log()).abs()).mean(-1), known
    )
