"""Runs the object network on a batch, from the dense outputs' own patches."""

import numpy as np
import torch
from torch import Tensor

from scout.networks.image import DenseOutputs, ImageFeatures, ImageNetwork
from scout.networks.object_step import MergedObjects, merged
from scout.networks.objects import ObjectInputs, ObjectOutputs, described
from scout.scene.objects import FrameObjects
from scout.scene.patches import numbered_patches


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
        category = dense.categories.permute(0, 2, 3, 1).float().argmax(-1)
        planes = (it.cpu().numpy() for it in (category, dense.edge.float().sigmoid()))
        most = network.objects.most_queries
        numbers = np.stack([numbered_patches(a, b, most) for a, b in zip(*planes, strict=True)])
        patches = torch.from_numpy(numbers).to(category.device)
        offsets_m = batch["directions"] * dense.log_depth.float().exp()[..., None]
    pixels, regions = (it.permute(0, 2, 3, 1) for it in (features.pixels, features.regions))
    inputs = ObjectInputs(pixels, regions, patches, offsets_m, batch["height_m"])
    shapes = described(inputs, max(int(numbers.max()), least_queries))
    with torch.autocast(category.device.type, torch.bfloat16):
        objects = network.objects(inputs, shapes, network.static_queries)
    return objects, patches


@torch.no_grad()
def found_objects(
    network: ImageNetwork, features: ImageFeatures, dense: DenseOutputs, batch: dict[str, Tensor]
) -> MergedObjects:
    """As the engine gives them."""
    assert network.objects
    out = refined_objects(network, features, dense, batch, network.objects.most_queries)[0]
    return merged(ObjectOutputs(*(it.float() for it in out)))


def objects_in(found: MergedObjects, frame: int, shape: tuple[int, ...]) -> FrameObjects:
    arrays = {name: it[frame].cpu().numpy() for name, it in found._asdict().items()}
    return FrameObjects.of_queries(arrays, shape)
