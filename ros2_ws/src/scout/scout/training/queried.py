"""Runs the object network on a batch, from the dense outputs' own patches."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch
from torch import Tensor

from scout.core.arrays import Array
from scout.networks.image import DenseOutputs, ImageFeatures, ImageNetwork
from scout.networks.object_step import MergedObjects, merged
from scout.networks.objects import ObjectInputs, ObjectOutputs, described
from scout.scene.objects import FrameObjects
from scout.scene.patches import numbered_patches

_FRAMES_A_THREAD = 64


def refined_objects(
    network: ImageNetwork,
    features: ImageFeatures,
    dense: DenseOutputs,
    batch: dict[str, Tensor],
    least_queries: int = 1,
) -> tuple[ObjectOutputs, Tensor]:
    """Also returns the patches."""
    assert network.objects
    with torch.no_grad():
        category = dense.categories.permute(0, 2, 3, 1).float().argmax(-1).byte()
        numbers = _patches(category, dense.edge >= 0, network.objects.most_queries)
        patches = torch.from_numpy(numbers).to(category.device)
        offsets_m = batch["directions"] * dense.log_depth.float().exp()[..., None]
    pixels, regions = (it.permute(0, 2, 3, 1) for it in (features.pixels, features.regions))
    inputs = ObjectInputs(pixels, regions, patches, offsets_m, batch["height_m"])
    shapes = described(inputs, max(int(numbers.max()), least_queries))
    with torch.autocast(category.device.type, torch.bfloat16):
        objects = network.objects(inputs, shapes, network.static_queries)
    return objects, patches


def _patches(category: Tensor, edge: Tensor, most: int) -> Array:
    """On several threads for a large batch, as a GPU waits for them."""
    cuts = range(_FRAMES_A_THREAD, len(category), _FRAMES_A_THREAD)
    planes = (np.split(it.cpu().numpy(), cuts) for it in (category, edge))
    with ThreadPoolExecutor() as pool:
        return np.concatenate([*pool.map(partial(numbered_patches, most=most), *planes)])


@torch.no_grad()
def found_objects(
    network: ImageNetwork, features: ImageFeatures, dense: DenseOutputs, batch: dict[str, Tensor]
) -> MergedObjects:
    """As the engine gives them."""
    assert network.objects
    out = refined_objects(network, features, dense, batch, network.objects.most_queries)[0]
    return merged(ObjectOutputs(*(it.float() for it in out)))


def objects_in(found: MergedObjects, shape: tuple[int, ...]) -> list[FrameObjects]:
    """For each frame."""
    frames = zip(*(it.cpu().numpy() for it in found), strict=True)
    return [
        FrameObjects.of_queries(dict(zip(found._fields, it, strict=True)), shape) for it in frames
    ]
