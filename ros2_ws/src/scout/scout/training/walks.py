"""Turns recorded walks into the map network's inputs and labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.networks.config import NetworkConfig
from scout.networks.image import DenseOutputs, ImageFeatures, ImageNetwork, dense_planes
from scout.networks.object_step import MergedObjects
from scout.rollout.truth import robot_fits
from scout.scene.evidence import DenseView, cell_evidence, image_statistics
from scout.scene.objects import FrameObjects
from scout.scene.parallax import Keyframes, triangulated
from scout.scene.window import Window
from scout.training.image_batches import frame_sample, stacked
from scout.training.losses import pixel_weights
from scout.training.map_labels import MapLabels
from scout.training.object_losses import commonest
from scout.training.queried import found_objects, objects_in
from scout.training.shards import Shard

Walk = dict[str, Tensor]  # each with time as its first dimension

_SAMPLED_PIXELS = 192


class Stretch(NamedTuple):
    shard: Shard
    frames: range

    def images(self) -> dict[str, Tensor]:
        return stacked([frame_sample(self.shard, index) for index in self.frames])


def stretches(shards: Sequence[Shard], length: int, most: int, seed: int) -> list[Stretch]:
    """Pieces of the recorded walks that don't overlap, in random order."""
    found = [
        Stretch(shard, walk[end - length : end])
        for shard in shards
        for walk in shard.walks()
        for end in range(len(walk), length - 1, -length)
    ]
    return [found[index] for index in np.random.default_rng(seed).permutation(len(found))[:most]]


class Sighted(NamedTuple):
    """The image network's results on a stretch."""

    tensors: Walk  # on the device, with their gradients
    planes: list[Array]  # those of a `DenseView`
    objects: list[FrameObjects]  # for each frame, if there is an object network


def sighted(
    network: ImageNetwork,
    images: dict[str, Tensor],
    features: ImageFeatures,
    outputs: DenseOutputs,
    rng: Generator,
) -> Sighted:
    planes = [it.detach().cpu().numpy() for it in dense_planes(outputs)]
    levels = {"fine": features.fine, "coarse": features.coarse}
    if not network.objects:
        return Sighted(levels | _pixel_samples(images, features, outputs, rng), planes, [])
    found = found_objects(network, features, outputs, images)
    objects = objects_in(found, planes[0].shape[1:])
    return Sighted(levels | _object_samples(images, found), planes, objects)


def walk_cells(config: NetworkConfig, stretch: Stretch, seen: Sighted) -> Walk:
    """The rest of a walk, which needs no GPU.

    `slots` numbers the walk's map cells, so that one table can carry their state.
    """
    shard, labels, keyframes, rows = stretch.shard, MapLabels(), Keyframes(), []
    for time, index in enumerate(stretch.frames):
        truth = shard.truth(index)
        view = DenseView(truth.camera, truth.viewpoint, *(it[time] for it in seen.planes))
        if seen.objects:
            view = view.refined(seen.objects[time])
        if config.parallax:
            frame = Observation(0, shard.rgb(index), shard.camera(index), truth.viewpoint)
            view = triangulated(view, keyframes.add(frame))
        rows.append(_prepare_frame(config, shard, index, view, labels))
    arrays = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
    cells = arrays.pop("cells")
    slots = np.unique(cells[..., 0] * 2**16 + cells[..., 1], return_inverse=True)[1]
    arrays["slots"] = slots.reshape(cells.shape[:-1])
    return {name: torch.from_numpy(it) for name, it in arrays.items()}


def _pixel_samples(
    images: dict[str, Tensor], features: ImageFeatures, outputs: DenseOutputs, rng: Generator
) -> Walk:
    """What the mask queries learn on: features, their static logits, labels and weights."""
    odds = pixel_weights(images["root_area"]).flatten(1).double().cpu().numpy()
    drawn = np.stack([rng.choice(len(it), _SAMPLED_PIXELS, p=it / it.sum()) for it in odds])
    index = torch.from_numpy(drawn).to(features.pixels.device)
    pixels, logits = (
        it.flatten(2).mT.take_along_dim(index[..., None], 1)
        for it in (features.pixels, outputs.categories)
    )
    truth = images["category"].flatten(1).gather(1, index)
    return _samples(pixels, logits, truth, torch.ones_like(index))


def _object_samples(images: dict[str, Tensor], found: MergedObjects) -> Walk:
    """The same, with an object in place of each pixel."""
    areas, truth = commonest(found.numbers, images["category"], found.logits.shape[1])
    weights = areas.clamp(max=40).sqrt() * (areas + 1) ** 0.15
    samples = _samples(found.pooled_pixels, found.logits, truth, weights)
    return samples | {"object_features": found.object_features}


def _samples(pixels: Tensor, logits: Tensor, truth: Tensor, weights: Tensor) -> Walk:
    return {"pixels": pixels, "pixel_logits": logits, "pixel_categories": truth, "weights": weights}


def _prepare_frame(
    config: NetworkConfig, shard: Shard, index: int, view: DenseView, labels: MapLabels
) -> dict[str, Array]:
    truth = shard.truth(index)
    window = Window(config, shard.camera(index), truth.viewpoint)
    return cell_evidence(view, window) | {
        "statistics": image_statistics(view),
        "cells": window.cells,
        "cell_categories": labels.add(truth, window),
        "cell_fits": robot_fits(shard.free_cells(index), window.cells * config.cell_m) > 0.5,
        "manipulable": manipulable(truth),
    }


def manipulable(truth: DenseView) -> Array:
    """The expert planner's answer, for each category: one of them can be acted on from here."""
    return np.bincount(truth.category[truth.reach], minlength=len(CATEGORIES)) > 0
