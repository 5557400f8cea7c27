"""Segments a picture of any size, with no pose and no map."""

import math
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from scout.core.arrays import Array, Bytes
from scout.core.categories import CATEGORY_INDEX, HELD
from scout.core.errors import InputError
from scout.core.files import reading
from scout.networks.config import PIXEL_STRIDE, RAY_CHANNELS
from scout.runtime.compute import AUTOMATIC, Compute
from scout.runtime.weights import Weights
from scout.scene.image_engines import ImageEngines, Planes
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
        self._engines = ImageEngines(weights, threads, compute)
        self._no_rays = np.zeros((RAY_CHANNELS, *[config.image_size // 8] * 2), np.float32)
        self._no_points = np.zeros((config.label_size, config.label_size, 3), np.float32)

    def segment(self, rgb: Bytes, ruled_out: tuple[int, ...] = ()) -> Array:
        """(height, width) indices into `config.categories`. A held object gets its own category."""
        side, barred = self.config.image_size, [CATEGORY_INDEX[HELD], *ruled_out]
        scaled, tiles = tiled(rgb, side)
        ramp = np.hanning(self.config.label_size + 2)[1:-1].astype(np.float32)
        trust = np.outer(ramp, ramp)[..., None]  # a tile knows most about its middle
        shape = [it // PIXEL_STRIDE for it in scaled.shape[:2]]
        votes = np.zeros((*shape, len(self.config.categories)), np.float32)
        for tile, way in product(tiles, (-1, 1)):
            planes = self._planes(scaled[tile][:, ::way])
            votes[_blocks(tile)] += trust * self._probabilities(planes, barred)[:, ::way]
        labels, redrawn = votes.argmax(-1).astype(np.uint8), np.zeros(scaled.shape[:2], np.uint8)
        for tile in reversed(tiles):
            if tile is not tiles[-1]:  # an engine keeps only its latest picture's features
                planes = self._planes(scaled[tile])
            square = np.ascontiguousarray(labels[_blocks(tile)])
            redrawn[tile] = enlarged(square, self._engines.shares(planes), side, side)
        return enlarged(redrawn, None, *rgb.shape[1::-1])

    def _planes(self, square: Array) -> Planes:
        return self._engines.planes(np.ascontiguousarray(square), self._no_rays)

    def _probabilities(self, planes: Planes, barred: list[int]) -> Array:
        engines, nowhere = self._engines, self._no_points
        objects = engines.queried(planes, nowhere, 0) or engines.matched(planes, nowhere)
        objects.logits[:, barred] = -np.inf
        rows, meanings = objects.meanings(planes["category"])
        probabilities: Array = meanings[rows]
        return probabilities


def _blocks(tile: Tile) -> tuple[slice, ...]:
    return tuple(slice(it.start // PIXEL_STRIDE, it.stop // PIXEL_STRIDE) for it in tile)
