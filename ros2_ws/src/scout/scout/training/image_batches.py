"""Batches for the image network: mostly crops around objects, which teach the most per pixel."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.networks.config import PIXEL_STRIDE
from scout.scene.rays import ray_features
from scout.training.config import ImageLoopConfig
from scout.training.shards import Shard

_LABELS = ("category", "depth_m", "edge", "reach", "fits", "root_area")
_BALANCE = 0.35  # 0 draws every category equally often, and 1 as often as frames show it


class ImageBatches:
    def __init__(self, shards: Sequence[Shard], config: ImageLoopConfig) -> None:
        self._config = config
        self._frames = [(shard, index) for shard in shards for index in range(len(shard))]
        self._size = shards[0].columns["category"].shape[-1]
        shown = np.array(
            [
                np.bincount(shard.columns["category"][index].ravel(), minlength=len(CATEGORIES)) > 3
                for shard, index in self._frames
            ]
        )
        self._showing = [np.flatnonzero(column) for column in shown.T]
        weights = shown.sum(0) ** _BALANCE
        self._category_odds = weights / weights.sum()

    def draw(self, rng: Generator) -> dict[str, Tensor]:
        """`rgb`, `rays` and the labels. Every batch has about as many pixels."""
        crop = self._config.crop_size // PIXEL_STRIDE
        size = self._size if rng.random() < self._config.whole_frame_share else crop
        count = max(round(self._config.batch * (crop / size) ** 2), 1)
        samples = [self._sample(size, rng) for _ in range(count)]
        batch = {key: torch.from_numpy(np.stack([it[key] for it in samples])) for key in samples[0]}
        return batch | {name: batch[name].permute(0, 3, 1, 2).float() for name in ("rgb", "rays")}

    def _sample(self, size: int, rng: Generator) -> dict[str, Array]:
        category = rng.choice(len(CATEGORIES), p=self._category_odds)
        shard, index = self._frames[rng.choice(self._showing[category])]
        centre = rng.choice(np.argwhere(shard.columns["category"][index] == category))
        corner = centre - rng.integers(size // 6, size - size // 6, 2)
        top, left = np.clip(corner, 0, self._size - size) // 2 * 2
        direction = rng.choice((-1, 1))

        def cut(plane: Array) -> Array:
            rows, columns = (
                slice(start * len(plane) // self._size, (start + size) * len(plane) // self._size)
                for start in (top, left)
            )
            return plane[rows, columns][:, ::direction]

        camera = shard.camera(index).resized(self._size // 2, self._size // 2)
        rays = ray_features(camera, shard.viewpoint(index)).transpose(1, 2, 0)
        sample = {name: cut(shard.columns[name][index]) for name in _LABELS}
        return sample | {"rgb": _relit(cut(shard.rgb(index)), rng), "rays": cut(rays)}


def _relit(rgb: Array, rng: Generator) -> Array:
    levels = np.linspace(0, 1, 256)[:, None] ** rng.lognormal(0, 0.15)
    curve = levels * rng.lognormal(0, 0.12) * rng.lognormal(0, 0.04, 3)
    return cv2.LUT(np.ascontiguousarray(rgb), np.minimum(255 * curve, 255).astype(np.uint8)[None])
