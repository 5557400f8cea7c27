"""The backbone, a feature pyramid, and the dense heads that supervise them."""

from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from scout.networks.config import PIXEL_STRIDE, RAY_CHANNELS, NetworkConfig
from scout.networks.context import ConvolutionBlock, GlobalBlock, zeroed
from scout.networks.objects import ObjectNetwork
from scout.networks.outlines import OutlineNetwork


class ImageFeatures(NamedTuple):
    """Each is (batch, channels, height, width)."""

    pixels: Tensor  # stride 4: the 2D object features that mask queries are compared with
    fine: Tensor  # stride 8
    coarse: Tensor  # stride 16
    regions: Tensor  # stride 8: what object queries attend to. A placeholder without those


class DenseOutputs(NamedTuple):
    """At stride 4. All but `categories` are (batch, height, width)."""

    categories: Tensor  # (batch, categories, height, width) logits, from the static queries
    log_depth: Tensor
    edge: Tensor  # logit: the next pixel is another instance of the same category
    reach: Tensor  # logit: this object can be acted on from here
    fits: Tensor  # logit: the robot fits where this pixel's ray meets the floor


def normalised(rgb: Tensor) -> Tensor:
    return (rgb - 115.0) / 58.0


def dense_planes(outputs: DenseOutputs) -> tuple[Tensor, ...]:
    """Those of a `DenseView`."""
    category = outputs.categories.permute(0, 2, 3, 1).argmax(-1).to(torch.int32)
    logits = (outputs.edge, outputs.reach, outputs.fits)
    return category, outputs.log_depth.float().exp(), *(it.float().sigmoid() for it in logits)


def conv_block(inputs: int, outputs: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class ImageNetwork(nn.Module):
    def __init__(self, config: NetworkConfig, pretrained: bool = False) -> None:
        super().__init__()
        self.backbone = timm.create_model(
            config.backbone, pretrained=pretrained, features_only=True, out_indices=(1, 2, 3, 4)
        )
        inputs = self.backbone.feature_info.channels()  # type: ignore[operator, union-attr]
        outputs = config.pyramid_channels
        merged = (*outputs[1:], outputs[-1])
        self.laterals = nn.ModuleList(
            nn.Conv2d(i, m, 1) for i, m in zip(inputs, merged, strict=True)
        )
        self.blocks = nn.ModuleList(conv_block(m, o) for m, o in zip(merged, outputs, strict=True))
        self.ray_embeddings = nn.ModuleList(nn.Conv2d(RAY_CHANNELS, m, 1) for m in merged[1:])
        self.static_queries = nn.Conv2d(outputs[0], len(config.categories), 1)
        self.edge = nn.Conv2d(outputs[0], 1, 1)
        self.geometry = nn.Sequential(conv_block(outputs[1], 32), nn.Conv2d(32, 3, 1))
        self.depth_detail = nn.Conv2d(outputs[0], 1, 1)
        self.outlines = OutlineNetwork(outputs[0]) if config.outlines else None
        self.floor_prior = zeroed(nn.Conv2d(32, 1, 1)) if config.floor_prior else None
        self.context = _context(outputs) if config.context else None
        self.colours = None
        if config.context:  # the backbone's first pooling blurs things as thin as a fork
            self.colours = zeroed(nn.Conv2d(3, merged[0], PIXEL_STRIDE, PIXEL_STRIDE))
        self.objects = self.regions = None
        if config.object_queries:
            self.objects, width = ObjectNetwork(config), config.object_channels
            self.regions = nn.ModuleList(
                nn.Conv2d(inputs[level] + outputs[level], width, 1) for level in (1, 2)
            )

    def forward(self, rgb: Tensor, rays: Tensor) -> tuple[ImageFeatures, DenseOutputs]:
        """`rgb` is (batch, 3, height, width) from 0 to 255; `rays` describes it at stride 8.

        For a camera of unknown lens and pose, `rays` is zero, and only categories and edges hold.
        """
        image = normalised(rgb)
        levels = self.backbone(image)
        pyramid: list[Tensor] = []
        for level in reversed(range(len(levels))):
            merged = self.laterals[level](levels[level])
            if level:
                pooled = functional.avg_pool2d(rays, 2 ** (level - 1)) if level > 1 else rays
                merged = merged + self.ray_embeddings[level - 1](pooled)
            elif self.colours:
                merged = merged + self.colours(image)
            if pyramid:
                merged = merged + functional.interpolate(pyramid[0], scale_factor=2.0)
            plane = self.blocks[level](merged)
            pyramid.insert(0, self.context[level](plane) if self.context else plane)
        features = ImageFeatures(pyramid[0], pyramid[1], pyramid[2], self._regions(levels, pyramid))
        hidden = self.geometry[0](features.fine)
        geometry = self.geometry[1](hidden).float()
        if self.floor_prior:  # on any level surface, log depth is the floor's plus a constant
            prior = self.floor_prior(hidden).float() * rays[:, 3:] / 2
            geometry = geometry + functional.pad(prior, (0, 0, 0, 0, 0, 2))
        log_depth, reach, fits = functional.interpolate(
            geometry, scale_factor=2.0, mode="bilinear"
        ).unbind(1)
        log_depth = log_depth + 0.1 * self.depth_detail(features.pixels)[:, 0]
        edge = self.edge(features.pixels)[:, 0]
        return features, DenseOutputs(
            self.static_queries(features.pixels), log_depth, edge, reach, fits
        )

    def _regions(self, levels: list[Tensor], pyramid: list[Tensor]) -> Tensor:
        if not self.regions:
            return pyramid[1].new_zeros(len(pyramid[1]), 1, 1, 1)
        fine, coarse = (
            layer(torch.cat([levels[level], pyramid[level]], 1))
            for level, layer in enumerate(self.regions, 1)
        )
        return functional.relu(fine + functional.interpolate(coarse, scale_factor=2.0))


def _context(channels: tuple[int, ...]) -> nn.ModuleList:
    """For each level of the pyramid."""
    whole_frame = nn.Sequential(GlobalBlock(channels[3]), GlobalBlock(channels[3]))
    near = [ConvolutionBlock(channels[level], dilation=level) for level in (1, 2)]
    return nn.ModuleList([nn.Identity(), *near, whole_frame])


class ImageStep(nn.Module):
    """One frame, in the form that engines run: channels last, and no logits."""

    INPUTS = ("rgb", "rays")
    OUTPUTS = (*ImageFeatures._fields, "category", "depth_m", "edge", "reach", "fits")

    def __init__(self, network: ImageNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, rgb: Tensor, rays: Tensor) -> tuple[Tensor, ...]:
        features, dense = self.network(rgb[None].float().permute(0, 3, 1, 2), rays[None])
        planes = (it[0] for it in dense_planes(dense))
        pixels, regions = (it.permute(0, 2, 3, 1)[0] for it in (features.pixels, features.regions))
        return pixels, features.fine, features.coarse, regions, *planes
