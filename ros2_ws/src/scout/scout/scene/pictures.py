"""Segments a picture of any size, with no pose and no map."""

import math
from pathlib import Path

import cv2
import numpy as np

from scout.core.arrays import Array, Bytes
from scout.core.categories import CATEGORY_INDEX, HELD
from scout.core.errors import InputError
from scout.core.files import reading
from scout.networks.config import PIXEL_STRIDE, RAY_CHANNELS
from scout.runtime.compute import AUTOMATIC, Compute
from scout.runtime.engine import load_engine
from scout.runtime.weights import Weights
from scout.scene.outlines import enlarged

MAX_PIXELS = 100_000_000
_MAX_ASPECT = 8  # a longer picture is squeezed
Tile = tuple[slice, slice]


def read_picture(path: Path) -> Bytes:
    """As upright RGB. Alpha is ignored."""
    with reading(path):
        encoded = np.fromfile(path, np.uint8)
    try:
        rgb = cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB)
    except cv2.error:
        rgb = None
    if rgb is None:
        raise InputError(f"{path}: not a whole picture in a known format, such as PNG or JPEG")
    if rgb.size > 3 * MAX_PIXELS:
        raise InputError(f"{path}: it has more than {MAX_PIXELS:,} pixels")
    return np.asarray(rgb, np.uint8)


def tiled(rgb: Bytes, side: int) -> tuple[Bytes, list[Tile]]:
    """The picture with its short side at `side`, and overlapping squares that cover it."""
    short, blocks = min(rgb.shape[:2]), side // PIXEL_STRIDE
    height, width = (round(blocks * min(it / short, _MAX_ASPECT)) for it in rgb.shape[:2])
    shrinking = cv2.INTER_AREA if short > 1.5 * side else cv2.INTER_LINEAR
    size = PIXEL_STRIDE * width, PIXEL_STRIDE * height
    spare, whole = max(height, width) - blocks, slice(0, side)
    starts = np.linspace(0, spare, math.ceil(1.5 * spare / blocks) + 1).round().astype(int)
    spans = [slice(it, it + side) for it in (PIXEL_STRIDE * starts).tolist()]
    tiles = [(it, whole) if height > width else (whole, it) for it in spans]
    return np.asarray(cv2.resize(rgb, size, interpolation=shrinking), np.uint8), tiles


class Segmenter:
    def __init__(self, weights: Weights, threads: int = 1, compute: Compute = AUTOMATIC) -> None:
        self.config = config = weights.config
        self._image = load_engine(weights, "image", threads, compute)
        self._outliner = (
            load_engine(weights, "outlines", threads, compute) if config.outlines else None
        )
        self._queries = weights.tensors["image.static_queries.weight"][..., 0, 0].astype(np.float32)
        self._bias = weights.tensors["image.static_queries.bias"]
        self._no_rays = np.zeros((RAY_CHANNELS, *[config.image_size // 8] * 2), np.float32)

    def segment(self, rgb: Bytes, ruled_out: tuple[int, ...] = ()) -> Array:
        """(height, width) indices into `config.categories`. A held object gets its own category."""
        scaled, tiles = tiled(rgb, self.config.image_size)
        ramp = np.hanning(self.config.label_size + 2)[1:-1].astype(np.float32)
        trust = np.outer(ramp, ramp)[..., None]  # a tile knows most about its middle
        shape = [it // PIXEL_STRIDE for it in scaled.shape[:2]]
        logits = np.zeros((*shape, len(self._bias)), np.float32)
        shares = np.zeros((*shape, PIXEL_STRIDE**2, 9), np.float32)
        for tile in tiles:
            blocks = tuple(slice(it.start // PIXEL_STRIDE, it.stop // PIXEL_STRIDE) for it in tile)
            pixels, mirrored = (self._features(scaled[tile][:, ::way]) for way in (1, -1))
            logits[blocks] += trust * (
                (pixels + mirrored[:, ::-1]) / 2 @ self._queries.T + self._bias
            )
            if self._outliner:
                inputs = {"rgb": np.ascontiguousarray(scaled[tile]), "pixels": pixels}
                shares[blocks] += trust[..., None] * self._outliner.run(inputs)["shares"]
        logits[..., [CATEGORY_INDEX[HELD], *ruled_out]] = -np.inf
        labels = logits.argmax(-1).astype(np.uint8)
        return enlarged(labels, shares if self._outliner else None, *rgb.shape[1::-1])

    def _features(self, square: Array) -> Array:
        inputs = {"rgb": np.ascontiguousarray(square), "rays": self._no_rays}
        return self._image.run(inputs)["pixels"]
