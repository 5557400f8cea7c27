"""Measures perception on frames from the train rooms that were held out."""

from collections.abc import Sequence

import numpy as np
import torch

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.core.categories import CATEGORIES, FIRST_OBJECT
from scout.networks.perception import PerceptionNetworks
from scout.scene.perception import NeuralPerception
from scout.training.map_stage import Walk, batched, unroll
from scout.training.shards import Shard


def image_figures(perception: NeuralPerception, shards: Sequence[Shard]) -> dict[str, float]:
    count = len(CATEGORIES)
    confusion, depth_errors = np.zeros((count, count)), []
    for shard in shards:
        for index in range(len(shard)):
            view, _ = perception.look(
                Observation(0, shard.rgb(index), shard.camera(index), shard.viewpoint(index))
            )
            pairs = shard.columns["category"][index].astype(int) * count + view.category
            confusion += np.bincount(pairs.ravel(), minlength=count**2).reshape(count, count)
            depth_errors.append(np.abs(view.depth_m - shard.columns["depth_m"][index]).mean())
    return {
        "image_miou": _object_miou(confusion.diagonal(), confusion.sum(0), confusion.sum(1)),
        "depth_error_m": float(np.mean(depth_errors)),
    }


@torch.no_grad()
def map_figures(networks: PerceptionNetworks, walks: Sequence[Walk]) -> dict[str, float]:
    batch = batched(walks)
    out, manipulability = unroll(networks, batch)
    observed = batch["cell_categories"].any(-1) & (batch["in_view"] > 0)
    said, true = out.categories[observed] > 0, batch["cell_categories"][observed]
    ahead = (..., 1, out.fits.shape[-1] // 2)
    called_free = out.fits[ahead] > 0
    usable, truly_usable = manipulability > 0, batch["manipulable"]
    return {
        "map_miou": _object_miou(*(it.sum(0).numpy() for it in (said & true, said, true))),
        "free_ahead_precision": float(batch["cell_fits"][ahead][called_free].float().mean()),
        "free_ahead_recall": float(called_free[batch["cell_fits"][ahead]].float().mean()),
        "manipulability_f1": float(
            2 * (usable & truly_usable).sum() / (usable.sum() + truly_usable.sum())
        ),
    }


def _object_miou(shared: Array, predicted: Array, true: Array) -> float:
    """Over the object categories that occur in the labels."""
    occurring = np.flatnonzero(true[FIRST_OBJECT:]) + FIRST_OBJECT
    return float((shared / np.maximum(predicted + true - shared, 1))[occurring].mean())
