"""Finds the ranges that the image network's activations take, so that it can run in INT8."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from scout.networks.perception import PerceptionNetworks
from scout.runtime.compute import Backend, Compute, Precision
from scout.runtime.engine import load_engine
from scout.runtime.weights import Weights
from scout.training.image_batches import frame_sample, stacked
from scout.training.shards import Shard, require_size
from scout.training.tallies import Overlaps

_FRAMES, _SCORED_FRAMES = 128, 400
_UNCLIPPED = 0.9  # the share of frames whose extreme fits a range
_TRUNK = ("backbone", "laterals")
_HEADS = ("geometry", "outlines")


def calibrated(weights: Weights, shards: Sequence[Shard]) -> Weights:
    """Heads, depth and attention get no ranges, and so keep their precision."""
    require_size(shards, weights.config.image_size)
    network = PerceptionNetworks.of(weights.config, weights.tensors).image
    extremes: dict[str, list[list[float]]] = defaultdict(list)

    def record(name: str, _: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        extremes[name].append([-inputs[0].min().item(), inputs[0].max().item()])

    for name, module in network.named_modules():
        if isinstance(module, nn.Conv2d) and _suits_int8(name, module):
            module.register_forward_pre_hook(partial(record, f"image.{name}"))
    with torch.inference_mode():
        for shard, index in _spread(shards, _FRAMES):
            batch = stacked([frame_sample(shard, index)])
            network(batch["rgb"], batch["rays"])
    reaches = {name: np.quantile(it, _UNCLIPPED, axis=0).tolist() for name, it in extremes.items()}
    return replace(weights, ranges={name: (-down, up) for name, (down, up) in reaches.items()})


def precision_figures(weights: Weights, shards: Sequence[Shard]) -> dict[str, dict[str, float]]:
    """The image network's accuracy on the CPU, in each precision, at the dense heads' stride."""
    require_size(shards, weights.config.image_size)
    samples = [frame_sample(*it) for it in _spread(shards, _SCORED_FRAMES)]
    figures = {}
    for precision in (Precision.FP32, Precision.HALF, Precision.INT8):
        engine = load_engine(weights, "image", compute=Compute(Backend.OPENVINO, precision))
        overlaps, errors_m = Overlaps(), []
        for sample in samples:
            said = engine.run({"rgb": sample["rgb"], "rays": sample["rays"].transpose(2, 0, 1)})
            overlaps.add_labels(said["category"], sample["category"])
            if sample["posed"]:
                errors_m.append(np.abs(said["depth_m"] - sample["depth_m"]).mean())
        depth = {"depth_error_m": float(np.mean(errors_m))} if errors_m else {}
        figures[str(precision)] = {"frames": len(samples), "image_miou": overlaps.miou()} | depth
    return figures


def _suits_int8(name: str, layer: nn.Conv2d) -> bool:
    costly = name.startswith(_TRUNK) or max(layer.kernel_size) > 1
    return costly and layer.groups == 1 and not name.startswith(_HEADS)


def _spread(shards: Sequence[Shard], most: int) -> list[tuple[Shard, int]]:
    frames = [(shard, index) for shard in shards for index in range(len(shard))]
    return [frames[it] for it in np.linspace(0, len(frames) - 1, min(most, len(frames)), dtype=int)]
