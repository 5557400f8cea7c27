"""Batches for the image network: mostly crops around objects, which teach the most per pixel."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from scout.core.arrays import Array
from scout.networks.config import MAX_CATEGORIES, PIXEL_STRIDE
from scout.scene.outlines import neighbourhoods, same_object
from scout.scene.rays import base_rays, ray_features
from scout.training.config import ImageLoopConfig
from scout.training.photometry import disguised
from scout.training.shards import PICTURE, Shard

Sample = dict[str, Array]

_LABELS = ("category", "held_category", "instance", "depth_m", "edge", "reach", "fits", "root_area")
_OUTLINE_EVERY = 7  # blocks. The outline network is small, and dear to train on all of them
_UNCUT = ("posed", "height_m", "boxes")
_MIRROR = np.array([1, -1, 1], np.float32)
_BALANCE = 0.35  # 0 draws every category equally often, and 1 as often as frames show it
_POSE_HIDDEN_SHARE = 0.12  # so that the same weights serve pictures from an unknown camera
_PICTURE_SHARE = 0.5  # of the samples, when there are both users' pictures and rendered frames
_REPEAT_WEIGHT = 0.4  # of a walk's frame against a still, as it is much like the one before


class ImageBatches:
    def __init__(self, shards: Sequence[Shard], config: ImageLoopConfig) -> None:
        self._config = config
        self._size = shards[0].image_size // PIXEL_STRIDE
        frames = [(shard, index) for shard in shards for index in range(len(shard))]
        pictures = [it for it in frames if _step(*it) == PICTURE]
        rendered = [it for it in frames if _step(*it) != PICTURE]
        self._pools = [_Pool(it) for it in (pictures, rendered) if it]

    def draw(self, rng: Generator, whole: bool = False) -> dict[str, Tensor]:
        """Every batch has about as many pixels."""
        crop = min(self._config.crop_size // PIXEL_STRIDE, self._size)
        size = self._size if whole or rng.random() < self._config.whole_frame_share else crop
        count = max(round(self._config.batch * (crop / size) ** 2), 1)
        return stacked([self._sample(size, rng) for _ in range(count)])

    def _sample(self, size: int, rng: Generator) -> Sample:
        pool = self._pools[0 if rng.random() < _PICTURE_SHARE else -1]
        shard, index, category = pool.draw(rng)
        centre = rng.choice(np.argwhere(shard.columns["category"][index] == category))
        corner = centre - rng.integers(size // 6, size - size // 6, 2)
        top, left = np.clip(corner, 0, self._size - size) // 2 * 2
        direction = rng.choice((-1, 1))

        def cut(plane: Array) -> Array:
            rows, columns = (
                slice(start * len(plane) // self._size, (start + size) * len(plane) // self._size)
                for start in (top, left)
            )
            part = plane[rows, columns]
            if direction > 0:
                return part
            return cv2.flip(part, 1) if part.dtype == np.uint8 else part[:, ::-1]  # cv2 is faster

        whole = frame_sample(shard, index, posed=rng.random() > _POSE_HIDDEN_SHARE)
        sample = {name: it if name in _UNCUT else cut(it) for name, it in whole.items()}
        if direction < 0:
            sample["directions"] = sample["directions"] * _MIRROR
            sample["boxes"] = np.sort(sample["boxes"] * _MIRROR, 1)
        return sample | {"rgb": disguised(sample["rgb"], sample["depth_m"], rng)}


class _Pool:
    """Draws a category, then a frame that shows it."""

    def __init__(self, frames: list[tuple[Shard, int]]) -> None:
        self._frames = frames
        planes = (shard.columns["category"][index].ravel() for shard, index in frames)
        shown = np.array([np.bincount(it, minlength=MAX_CATEGORIES) > 1 for it in planes])
        weights = np.array([_REPEAT_WEIGHT if _step(*it) >= 0 else 1.0 for it in frames])
        self._showing = [np.flatnonzero(column) for column in shown.T]
        self._totals = [np.cumsum(weights[it]) for it in self._showing]
        odds = (weights @ shown) ** _BALANCE
        self._category_odds = odds / odds.sum()

    def draw(self, rng: Generator) -> tuple[Shard, int, int]:
        category = rng.choice(MAX_CATEGORIES, p=self._category_odds)
        totals = self._totals[category]
        chosen = self._showing[category][np.searchsorted(totals, rng.uniform(0, totals[-1]))]
        shard, index = self._frames[chosen]
        return shard, index, category


def _step(shard: Shard, index: int) -> int:
    return int(shard.columns["walk_step"][index])


def frame_sample(shard: Shard, index: int, posed: bool = True) -> Sample:
    """One whole frame: the image network's inputs, and its labels."""
    posed = posed and _step(shard, index) != PICTURE
    viewpoint, side = shard.viewpoint(index), shard.image_size // PIXEL_STRIDE
    camera, coarse = (shard.camera(index).resized(it, it) for it in (side, side // 2))
    return {name: shard.columns[name][index] for name in _LABELS} | {
        "rgb": shard.rgb(index),
        "rays": posed * ray_features(coarse, viewpoint).transpose(1, 2, 0),
        "directions": posed * base_rays(camera, viewpoint.tilt_rad),
        "height_m": np.array(posed * viewpoint.height_m, np.float32),
        "boxes": shard.boxes(index),
        "full_instance": shard.full_instance(index),
        "posed": np.array(posed),
    }


def stacked(samples: Sequence[Sample]) -> dict[str, Tensor]:
    """Adds the outlines' labels, for some of the blocks with several objects around: `mixed`."""
    arrays = {key: np.stack([it[key] for it in samples]) for key in samples[0]}
    own = arrays["instance"]
    blocks = np.column_stack(np.unravel_index(np.arange(0, own.size, _OUTLINE_EVERY), own.shape))
    around = neighbourhoods(own, blocks)
    arrays["mixed"] = mixed = blocks[(around != around[:, :1]).any(-1)]
    arrays["same_object"] = same_object(own, arrays.pop("full_instance"), mixed)
    batch = {name: torch.from_numpy(it) for name, it in arrays.items()}
    return batch | {name: batch[name].permute(0, 3, 1, 2) for name in ("rgb", "rays")}
