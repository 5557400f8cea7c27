"""Turns recorded walks into the map network's inputs and labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.networks.config import NetworkConfig
from scout.networks.image import DenseOutputs, ImageFeatures, dense_planes
from scout.rollout.truth import robot_fits
from scout.scene.evidence import DenseView, cell_evidence, image_statistics
from scout.scene.window import Window
from scout.training.image_batches import frame_sample, stacked
from scout.training.image_stage import pixel_weights
from scout.training.map_labels import MapLabels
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


def prepare_walk(
    config: NetworkConfig,
    stretch: Stretch,
    features: ImageFeatures,
    outputs: DenseOutputs,
    rng: Generator,
) -> Walk:
    """From the image network's results on its frames, whose gradients it keeps.

    `slots` numbers the walk's map cells, so that one table can carry their state.
    """
    planes = [it.detach().cpu().numpy() for it in dense_planes(outputs)]
    labels = MapLabels()
    rows = [
        _prepare_frame(config, stretch.shard, index, [it[time] for it in planes], labels, rng)
        for time, index in enumerate(stretch.frames)
    ]
    arrays = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
    cells = arrays.pop("cells")
    slots = np.unique(cells[..., 0] * 2**16 + cells[..., 1], return_inverse=True)[1]
    arrays["slots"] = slots.reshape(cells.shape[:-1])
    walk = {name: torch.from_numpy(it).to(features.fine.device) for name, it in arrays.items()}
    pixels = features.pixels.permute(0, 2, 3, 1).flatten(1, 2)
    sampled = pixels.take_along_dim(walk.pop("sampled")[..., None], 1)
    return walk | {"fine": features.fine, "coarse": features.coarse, "pixels": sampled}


def _prepare_frame(
    config: NetworkConfig,
    shard: Shard,
    index: int,
    predicted: list[Array],
    labels: MapLabels,
    rng: Generator,
) -> dict[str, Array]:
    truth = shard.truth(index)
    view = DenseView(truth.camera, truth.viewpoint, *predicted)
    window = Window(config, shard.camera(index), truth.viewpoint)
    root_area = torch.from_numpy(shard.columns["root_area"][index])
    odds = pixel_weights(root_area).double().numpy().ravel()
    sampled = rng.choice(len(odds), _SAMPLED_PIXELS, p=odds / odds.sum())
    return cell_evidence(view, window) | {
        "statistics": image_statistics(view),
        "sampled": sampled,
        "cells": window.cells,
        "pixel_categories": truth.category.ravel()[sampled],
        "cell_categories": labels.add(truth, window),
        "cell_fits": robot_fits(shard.free_cells(index), window.cells * config.cell_m) > 0.5,
        "manipulable": manipulable(truth),
    }


def manipulable(truth: DenseView) -> Array:
    """The expert planner's answer, for each category: one of them can be acted on from here."""
    return np.bincount(truth.category[truth.reach], minlength=len(CATEGORIES)) > 0
