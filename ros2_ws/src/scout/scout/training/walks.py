"""Runs the trained image network over recorded walks, and labels their map cells."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.scene.evidence import DenseView, cell_evidence, image_statistics
from scout.scene.perception import NeuralPerception
from scout.scene.window import Window
from scout.training.image_stage import pixel_weights
from scout.training.shards import Shard

_SAMPLED_PIXELS = 192


def prepare_walk(
    perception: NeuralPerception, shard: Shard, frames: range, rng: Generator
) -> dict[str, Tensor]:
    """Inputs and labels, each with time as its first dimension, and floats in half precision.

    `slots` numbers the walk's map cells, so that one table can carry their state.
    """
    rows = [_prepare_frame(perception, shard, index, rng) for index in frames]
    walk = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
    cells = walk.pop("cells")
    walk["slots"] = np.unique(cells.reshape(-1, 2), axis=0, return_inverse=True)[1].reshape(
        cells.shape[:-1]
    )
    seen = np.zeros((walk["slots"].max() + 1, len(CATEGORIES)), bool)
    for slots, present in zip(walk["slots"], walk["cell_categories"], strict=True):
        seen[slots] |= present  # a cell's label is all that has been seen in it so far
        present[:] = seen[slots]
    tensors = {name: torch.from_numpy(array) for name, array in walk.items()}
    return {name: it.half() if it.is_floating_point() else it for name, it in tensors.items()}


def _prepare_frame(
    perception: NeuralPerception, shard: Shard, index: int, rng: Generator
) -> dict[str, Array]:
    camera, viewpoint = shard.camera(index), shard.viewpoint(index)
    view, image = perception.look(Observation(0, shard.rgb(index), camera, viewpoint))
    window = Window(perception.config, camera, viewpoint)
    planes = (
        shard.columns[name][index] for name in ("category", "depth_m", "edge", "reach", "fits")
    )
    truth = DenseView(view.camera, viewpoint, *planes)
    odds = (
        pixel_weights(torch.from_numpy(shard.columns["root_area"][index])).double().numpy().ravel()
    )
    sampled = rng.choice(len(odds), _SAMPLED_PIXELS, p=odds / odds.sum())
    return cell_evidence(view, window) | {
        "fine": image["fine"][0],
        "coarse": image["coarse"][0],
        "statistics": image_statistics(view),
        "pixels": image["pixels"].reshape(len(odds), -1)[sampled],
        "cells": window.cells,
        "pixel_categories": truth.category.ravel()[sampled],
        "cell_categories": truth.category_counts(window) > 0,
        "cell_fits": shard.columns["window_fits"][index],
        "manipulable": np.bincount(truth.category[truth.reach], minlength=len(CATEGORIES)) > 0,
    }
