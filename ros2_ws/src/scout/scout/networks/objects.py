"""MTU3D's local query refinement: each patch of one category becomes a whole object."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.networks.config import NetworkConfig
from scout.networks.context import FeedForward, SelfAttention, attended, zeroed
from scout.networks.layers import perceptron

_SHAPE_CUES = 15
_PAIR_CUES = 8
_PAIR_WIDTH = 32
_BARRED = -30.0  # a logit that half precision can hold


class ObjectInputs(NamedTuple):
    pixels: Tensor  # (batch, height, width, channels), at stride 4
    regions: Tensor  # (batch, height / 2, width / 2, channels)
    patches: Tensor  # (batch, height, width): the number of the pixel's query, from 1, or 0
    offsets_m: Tensor  # (batch, height, width, 3): predicted, from the camera, on the base's axes
    camera_height_m: Tensor  # (batch,). This and the offsets are zero for an unknown camera


class ObjectOutputs(NamedTuple):
    """Each starts (batch, queries)."""

    used: Tensor  # 0 or 1: the query has a patch
    features: Tensor
    pooled_pixels: Tensor  # for comparing with the scene's mask queries
    categories: Tensor  # logits
    score: Tensor  # logit of the mask's IoU
    masks: Tensor  # (..., height * width) logits
    log_depth_gain: Tensor  # corrects the dense depth, as a known object's size tells its range
    centre_m: Tensor  # of the whole object's box, in the base's frame
    log_size_m: Tensor


class Patches(NamedTuple):
    members: Tensor  # (batch, queries, pixels), 0 or 1
    around: Tensor  # (batch, queries, regions): the share of each, blurred
    used: Tensor
    anchor_m: Tensor
    cues: Tensor
    pairs: Tensor  # (batch, queries, queries, cues)


def described(inputs: ObjectInputs, count: int) -> Patches:
    """Each patch's place and shape, and how it lies to each other one. It needs fp32."""
    numbers = torch.arange(1, count + 1, device=inputs.patches.device)
    planes = (inputs.patches[:, None] == numbers[:, None, None]).to(inputs.offsets_m.dtype)
    members, (height, width) = planes.flatten(2), planes.shape[2:]
    area = members.sum(-1, keepdim=True)
    steps = [torch.arange(it, device=planes.device).to(planes.dtype) / 32 for it in (height, width)]
    image_xy = torch.stack(torch.meshgrid(steps, indexing="ij"), -1).expand(len(planes), -1, -1, -1)
    places = torch.cat([inputs.offsets_m, image_xy], -1).flatten(1, 2)
    moments = members @ torch.cat([places, places * places], -1) / area.clamp(min=1)
    mean, square = moments.chunk(2, -1)
    spread = ((square - mean * mean).relu() + 2e-4).sqrt()
    anchor_m, camera_m = mean[..., :3], inputs.camera_height_m[:, None, None]
    range_m = _length(anchor_m)
    log_area = (area + 1).log() / 2 - 2
    cues = [anchor_m / 2, anchor_m[..., 2:] + camera_m, camera_m.expand_as(area), log_area]
    cues += [spread.log() / 2 + 1.5, (range_m + 0.1).log(), log_area + (range_m + 0.1).log()]
    cues += [(spread[..., 3:] * (range_m + 0.1)).log() / 2 + 1]
    halved = functional.avg_pool2d(planes, 2)
    around = functional.avg_pool2d(halved, 3, 1, 1).flatten(2)
    touching = around @ halved.flatten(2).mT / (area / 4).clamp(min=0.25)
    gap = mean[:, None] - mean[:, :, None]
    distance, ground, in_image = _length(gap[..., :3]), _length(gap[..., :2]), _length(gap[..., 3:])
    pairs = [(distance + 0.05).log() / 2, gap[..., 2:3] / distance, ground / distance]
    pairs += [gap[..., :1] / ground, gap[..., 1:2].abs() / ground, (in_image + 0.05).log() / 2]
    pairs += [(it[..., None] + 1e-3).sqrt() * 3 for it in (touching, touching.mT)]
    used = area[..., 0].clamp(max=1)
    return Patches(members, around, used, anchor_m, torch.cat(cues, -1), torch.cat(pairs, -1))


def _length(vectors: Tensor) -> Tensor:
    return ((vectors * vectors).sum(-1, keepdim=True) + 1e-4).sqrt()


class RefinementLayer(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.LayerNorm(channels), nn.Linear(channels, channels))
        self.output = zeroed(nn.Linear(channels, channels))
        self.feed_forward = FeedForward(channels)
        self.pair_bias = perceptron(_PAIR_CUES, _PAIR_WIDTH, SelfAttention.HEADS)
        self.spatial = SelfAttention(channels)

    def forward(self, queries: Tensor, regions: Tensor, near: Tensor, patches: Patches) -> Tensor:
        seen = attended(self.query(queries), regions, regions, near)
        queries = self.feed_forward(queries + self.output(seen))  # MTU3D eq. 1
        bias = self.pair_bias(patches.pairs).permute(0, 3, 1, 2)
        refined: Tensor = self.spatial(queries, bias + _BARRED * (1 - patches.used[:, None, None]))
        return refined  # MTU3D eq. 2


class ObjectNetwork(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        pixels, channels = config.pyramid_channels[0], config.object_channels
        self.most_queries = config.object_queries
        self.initial = perceptron(pixels + channels + _SHAPE_CUES, 2 * channels, channels)
        self.layers = nn.ModuleList(RefinementLayer(channels) for _ in range(config.object_layers))
        self.norm = nn.LayerNorm(channels)
        self.pair_ends = nn.Linear(channels, 2 * _PAIR_WIDTH)
        self.pair_cues = nn.Linear(_PAIR_CUES, _PAIR_WIDTH)
        self.same_object = nn.Linear(_PAIR_WIDTH, 1)
        self.categories = zeroed(nn.Linear(channels, len(config.categories)))
        self.mask = zeroed(nn.Linear(channels, pixels + 3))
        self.geometry = zeroed(nn.Linear(channels, 8))

    def forward(
        self, inputs: ObjectInputs, patches: Patches, static_queries: nn.Conv2d
    ) -> ObjectOutputs:
        pixels, regions = inputs.pixels.flatten(1, 2), inputs.regions.flatten(1, 2)
        pooled = _means(patches.members, pixels)
        first = [pooled, _means(patches.around, regions), patches.cues]
        queries = self.initial(torch.cat(first, -1))
        near = _BARRED * (patches.around[:, None] == 0).to(regions.dtype)
        for layer in self.layers:
            queries = layer(queries, regions, near, patches)
        queries = self.norm(queries)
        prior = functional.linear(pooled, static_queries.weight.flatten(1), static_queries.bias)
        score, gain, shift, log_size = (
            self.geometry(queries).to(patches.cues.dtype).split((1, 1, 3, 3), -1)
        )
        gain, log_size = 0.1 * gain, log_size + patches.cues[..., 12:13] - 1
        lift = functional.pad(inputs.camera_height_m[:, None, None], (2, 0))
        centre_m = patches.anchor_m * gain.exp() + lift + 0.3 * shift * log_size.detach().exp()
        return ObjectOutputs(
            patches.used,
            queries,
            pooled,
            prior + 2 * self.categories(queries),
            score[..., 0],
            self._masks(queries, inputs, patches),
            gain[..., 0],
            centre_m,
            log_size,
        )

    def _masks(self, queries: Tensor, inputs: ObjectInputs, patches: Patches) -> Tensor:
        """The patches that belong together, redrawn by how well each pixel matches the query."""
        one, other = self.pair_ends(queries).chunk(2, -1)
        hidden = one[:, :, None] * other[:, None] + self.pair_cues(patches.pairs)
        own = torch.eye(queries.shape[1], device=queries.device).to(hidden.dtype)
        together = (self.same_object(hidden.relu())[..., 0] - 3 + 8 * own).sigmoid()
        inside, nearby, level, match = self.mask(queries).split(
            (1, 1, 1, inputs.pixels.shape[3]), -1
        )
        close = together @ (12 * patches.around).clamp(max=1)
        halo = functional.interpolate(
            ((5 + nearby) * close + level - 7).unflatten(-1, inputs.regions.shape[1:3]),
            scale_factor=2.0,
        )
        united = (4 + inside) * together @ patches.members
        masks: Tensor = united + halo.flatten(2) + 0.3 * match @ inputs.pixels.flatten(1, 2).mT
        return masks


def _means(weights: Tensor, values: Tensor) -> Tensor:
    return weights @ values / (weights.sum(-1, keepdim=True) + 1e-3)
