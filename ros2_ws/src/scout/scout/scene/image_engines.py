"""The engines that see one picture, with no map: image, objects and outlines."""

from functools import partial

import numpy as np

from scout.core.arrays import Array
from scout.networks.config import OUTLINE_BLOCKS
from scout.runtime.compute import Compute
from scout.runtime.engine import load_engine
from scout.runtime.weights import Weights
from scout.scene.objects import FrameObjects
from scout.scene.outlines import Shares
from scout.scene.patches import numbered_patches

Planes = dict[str, Array]  # the image engine's inputs and outputs. They last until its next run


class ImageEngines:
    def __init__(self, weights: Weights, threads: int, compute: Compute) -> None:
        self._config = config = weights.config
        load = partial(load_engine, weights, threads=threads, compute=compute)
        resident = ("fine", "coarse", "regions", *["pixels"] * bool(config.object_queries))
        self.image = load("image", resident=resident)
        self.objects = load("objects") if config.object_queries else None
        self._outlines = load("outlines") if config.outlines else None
        self._queries = weights.tensors["image.static_queries.weight"][..., 0, 0].astype(np.float32)
        self._bias = weights.tensors["image.static_queries.bias"]

    def planes(self, rgb: Array, rays: Array) -> Planes:
        inputs = {"rgb": rgb, "rays": rays}
        return inputs | self.image.run(inputs)

    def queried(self, planes: Planes, offsets_m: Array, height_m: float) -> FrameObjects | None:
        """None for weights with no object network."""
        if not self.objects:
            return None
        patches = numbered_patches(planes["category"], planes["edge"], self._config.object_queries)
        seeds = {"patches": patches, "offsets_m": offsets_m}
        seeds["camera_height_m"] = np.full(1, height_m, np.float32)
        return FrameObjects.of_queries(self.objects.run(planes | seeds), patches.shape)

    def matched(self, planes: Planes, points: Array, offsets: Array | float = 0) -> FrameObjects:
        """The paper's way: a mask is the pixels that match a category's query."""
        logits = planes["pixels"] @ (self._queries + offsets).T + self._bias
        return FrameObjects.of_patches(logits.argmax(-1), planes["edge"], logits, points)

    def shares(self, planes: Planes) -> Shares | None:
        if not (engine := self._outlines):
            return None

        def of(blocks: Array) -> Array:
            runs = np.zeros((len(blocks) // OUTLINE_BLOCKS + 1, OUTLINE_BLOCKS, 2), np.int32)
            runs.reshape(-1, 2)[: len(blocks)] = blocks
            shares = [engine.run(planes | {"blocks": it})["shares"] for it in runs]
            return np.concatenate(shares)[: len(blocks)]

        return of
