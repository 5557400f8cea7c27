"""Turns a user's labelled pictures into training frames."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from scout.core.errors import InputError
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.networks.config import NetworkConfig
from scout.runtime.weights import Weights
from scout.scene.pictures import Segmenter, read_picture, tiled
from scout.training.coco import LabelledPicture, read_coco
from scout.training.shards import PICTURE, ShardWriter
from scout.worlds.world import TrueView

_PICTURES_A_SHARD = 200
_HOLD_OUT_EVERY = 10
_MAX_MASKS = 5000  # of one picture


@dataclass(frozen=True, eq=False)
class _Region:
    category: str
    id: str = ""


def collect_pictures(coco: Path, images: Path, weights: Weights, out: Path) -> None:
    """Categories that the file never marks are labelled by `weights`, so as not to be forgotten."""
    pictures, segmenter = read_coco(coco, images), Segmenter(weights)
    if missing := [it.path for it in pictures if not it.path.is_file()]:
        raise InputError(f"{missing[0]} is missing. Name the pictures' folder with --images")
    marked = sorted({name for picture in pictures for name, _ in picture.shapes})
    known = weights.config.categories
    new = tuple(name for name in marked if name not in known)
    config = weights.config.adding(weights.config.added_categories + new)
    ruled_out = tuple(known.index(name) for name in marked if name in known)
    held_out = pictures[_HOLD_OUT_EVERY - 1 :: _HOLD_OUT_EVERY]
    del pictures[_HOLD_OUT_EVERY - 1 :: _HOLD_OUT_EVERY]
    name = f"pictures-{hashlib.sha256(coco.read_bytes()).hexdigest()[:8]}"
    for part, chosen in (("train", pictures), ("held_out", held_out)):
        for start in range(0, len(chosen), _PICTURES_A_SHARD):
            path, writer = out / part / f"{name}-{start}.safetensors", ShardWriter(config)
            if not path.exists():
                for picture in tqdm(chosen[start : start + _PICTURES_A_SHARD], path.stem, delay=2):
                    for view in _views(picture, config, segmenter, ruled_out):
                        writer.add(view, PICTURE)
                writer.save(path)


def _views(
    picture: LabelledPicture,
    config: NetworkConfig,
    segmenter: Segmenter,
    ruled_out: tuple[int, ...],
) -> list[TrueView]:
    """One for each square tile. Their depth, lens and pose are placeholders that go untrained."""
    rgb, side = read_picture(picture.path), config.image_size
    if rgb.shape[:2] != picture.size:
        raise InputError(f"{picture.path} is {rgb.shape[:2]}, but its masks are for {picture.size}")
    if len(picture.shapes) > _MAX_MASKS:
        raise InputError(f"{picture.path}: it has more than {_MAX_MASKS} masks")
    scaled, tiles = tiled(rgb, side)
    ids = segmenter.segment(scaled, ruled_out).astype(np.int16)
    regions = [_Region(name) for name in segmenter.config.categories]
    size, exact = ids.shape[::-1], cv2.INTER_NEAREST_EXACT
    masks = [
        (name, cv2.resize(picture.mask(shape).view(np.uint8), size, interpolation=exact) > 0)
        for name, shape in picture.shapes
    ]
    for name, mask in sorted(masks, key=lambda it: -it[1].sum()):  # small things lie on large ones
        ids[mask] = len(regions)
        regions.append(_Region(name))
    depth_m, floor = np.ones((side, side), np.float32), frozenset({(0, 0)})
    lens = Camera.from_fov(side, side, 1.0), Viewpoint(Pose2D(), 0.5, 1.5)
    return [
        TrueView(scaled[it], ids[it], depth_m, regions, (), lambda _: False, *lens, floor)
        for it in tiles
    ]
