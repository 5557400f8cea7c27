"""Merges a frame's object queries into distinct objects, and shares its pixels among them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.networks.objects import ObjectInputs, ObjectNetwork, ObjectOutputs, described

_SAME_OBJECT_IOU = 0.5
_SMALL_FIRST = 0.5  # a fork lies on a table, so where both masks claim a pixel it is the fork's


class MergedObjects(NamedTuple):
    """After the batch dimension, all but the first have a row for each query."""

    numbers: Tensor  # (batch, pixels): the query that has the pixel, from 1, or 0
    logits: Tensor
    object_features: Tensor
    pooled_pixels: Tensor
    score: Tensor
    boxes: Tensor  # (..., 2, 3) corners in the base's frame
    depth_gain: Tensor


def merged(out: ObjectOutputs) -> MergedObjects:
    """Of queries with much the same mask, the first keeps it, and all vote on the category."""
    inside = (out.masks > 0).to(out.masks.dtype) * out.used[..., None]
    shared = inside @ inside.mT
    areas = inside.sum(-1)
    same = shared > _SAME_OBJECT_IOU * (areas[..., None] + areas[:, None] - shared)
    order = torch.arange(out.used.shape[1], device=inside.device)
    repeats = (same & (order < order[:, None])).to(inside.dtype).amax(-1)
    score = out.score.sigmoid()
    votes = same * score[:, None] / (order + 4)  # patches come largest first
    logits = votes / (votes.sum(-1, keepdim=True) + 1e-4) @ out.categories
    claims = out.masks.clamp(max=3) + (20 - _SMALL_FIRST * (areas + 1).log())[..., None]
    claims = functional.pad(claims * inside * (1 - repeats[..., None]), (0, 0, 1, 0), value=1.0)
    half_m = out.log_size_m.exp() / 2
    boxes = torch.stack([out.centre_m - half_m, out.centre_m + half_m], -2)
    numbers = claims.argmax(1).to(torch.int32)
    return MergedObjects(
        numbers, logits, out.features, out.pooled_pixels, score, boxes, out.log_depth_gain.exp()
    )


class ObjectStep(nn.Module):
    """One frame, in the form that engines run."""

    INPUTS = ObjectInputs._fields
    OUTPUTS = MergedObjects._fields

    def __init__(self, network: ObjectNetwork, static_queries: nn.Conv2d) -> None:
        super().__init__()
        self.network, self.static_queries = network, static_queries

    def forward(
        self, pixels: Tensor, regions: Tensor, patches: Tensor, offsets_m: Tensor, height_m: Tensor
    ) -> tuple[Tensor, ...]:
        inputs = ObjectInputs(pixels[None], regions[None], patches[None], offsets_m[None], height_m)
        out = self.network(
            inputs, described(inputs, self.network.most_queries), self.static_queries
        )
        return tuple(it[0] for it in merged(out))
