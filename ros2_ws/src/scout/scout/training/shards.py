"""Training frames on disk: one safetensors file a room, with JPEG images and dense labels."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import save

from scout.core.arrays import Array, Bytes
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.core.tensor_files import format_header, read_tensors
from scout.networks.config import PIXEL_STRIDE, NetworkConfig
from scout.rollout.truth import pixel_labels
from scout.scene.evidence import DenseView
from scout.scene.window import Window
from scout.worlds.simulator import Simulator
from scout.worlds.world import TrueView

_FORMAT, _VERSION = "scout-frames", 3
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 95]
_JPEG += [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
# In place of a step's number: a frame on its own, and one with no pose or depth either.
STILL, PICTURE = -1, -2


class ShardWriter:
    def __init__(self, config: NetworkConfig) -> None:
        self._config = config
        self._index_of = {name: index for index, name in enumerate(config.categories)}
        self._columns: dict[str, list[Array]] = defaultdict(list)
        self._ragged: dict[str, list[Array]] = defaultdict(list)
        self._floors: dict[frozenset[tuple[int, int]], int] = {}

    def add(self, seen: Simulator | TrueView, walk_step: int = STILL) -> None:
        view = TrueView.of(seen) if isinstance(seen, Simulator) else seen
        config, viewpoint = self._config, view.viewpoint
        labels = pixel_labels(view, config.label_size, self._index_of)
        image = cv2.resize(view.rgb, (config.image_size, config.image_size))
        self._ragged["jpeg"].append(cv2.imencode(".jpg", image, _JPEG)[1])
        self._ragged["png"].append(cv2.imencode(".png", labels.full_instance)[1])
        self._ragged["boxes"].append(labels.boxes)
        row = {
            "walk_step": np.array(walk_step, np.int16),
            "viewpoint": np.array(
                [*astuple(viewpoint.pose), viewpoint.tilt_rad, viewpoint.height_m]
            ),
            "intrinsics": np.array(astuple(view.camera)),
            "floor": np.array(self._floors.setdefault(view.free_cells, len(self._floors))),
            "category": labels.category,
            "held_category": labels.held_category,
            "instance": labels.instance,
            "depth_m": labels.depth_m.astype(np.float16),
            "edge": labels.edge,
            "reach": labels.reach,
            "fits": (255 * labels.fits).astype(np.uint8),
            "root_area": np.sqrt(labels.area).clip(max=255).astype(np.uint8),
        }
        for name, value in row.items():
            self._columns[name].append(value)

    def encoded(self) -> bytes:
        tensors = {name: np.stack(column) for name, column in self._columns.items()}
        floors = [np.array(sorted(cells)) for cells in self._floors]
        for name, rows in (self._ragged | {"free_cells": floors}).items():
            tensors |= _packed(name, rows)
        added = {"added_categories": json.dumps(self._config.added_categories)}
        return save(tensors, format_header(_FORMAT, _VERSION) | added)

    def save(self, path: Path) -> None:
        write_shard(path, self.encoded())


def write_shard(path: Path, encoded: bytes) -> None:
    with reading(path), atomic_path(path) as scratch:
        scratch.write_bytes(encoded)


class Shard:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.columns, metadata = read_tensors(path, _FORMAT, _VERSION, oldest=1)
        with reading(path):
            self.added_categories = tuple(json.loads(metadata.get("added_categories", "[]")))
            self.image_size = PIXEL_STRIDE * self.columns["category"].shape[-1]
            if metadata["version"] == "1":
                self._upgrade()

    def __len__(self) -> int:
        return len(self.columns["walk_step"])

    def rgb(self, index: int) -> Bytes:
        return np.asarray(cv2.imdecode(self._row("jpeg", index), cv2.IMREAD_COLOR), np.uint8)

    def full_instance(self, index: int) -> Array:
        return np.asarray(cv2.imdecode(self._row("png", index), cv2.IMREAD_GRAYSCALE))

    def boxes(self, index: int) -> Array:
        """(256, 2, 3), by instance number. NaN where unknown, as all are before version 3."""
        boxes = np.full((256, 2, 3), np.nan, np.float32)
        if "boxes" in self.columns:
            known = self._row("boxes", index)[:256]
            boxes[: len(known)] = known
        return boxes

    def free_cells(self, index: int) -> Array:
        return self._row("free_cells", self.columns["floor"][index])

    def camera(self, index: int) -> Camera:
        width, height, *focus = self.columns["intrinsics"][index].tolist()
        return Camera(int(width), int(height), *focus)

    def viewpoint(self, index: int) -> Viewpoint:
        *pose, tilt_rad, height_m = self.columns["viewpoint"][index].tolist()
        return Viewpoint(Pose2D(*pose), tilt_rad, height_m)

    def truth(self, index: int) -> DenseView:
        planes = [
            self.columns[it][index] for it in ("category", "depth_m", "edge", "reach", "fits")
        ]
        camera = self.camera(index).resized(*planes[0].shape)
        return DenseView(camera, self.viewpoint(index), *planes)

    def walks(self) -> list[range]:
        steps = self.columns["walk_step"]
        breaks = np.append(np.flatnonzero(steps <= 0), len(steps))
        return [range(*ends) for ends in pairwise(breaks) if not steps[ends[0]]]

    def renumber(self, added_categories: Sequence[str]) -> None:
        """Makes the labels index another list of added categories, which includes its own."""
        added = [len(CATEGORIES) + added_categories.index(it) for it in self.added_categories]
        table = np.array([*range(len(CATEGORIES)), *added], np.uint8)
        if added:
            self.columns["category"] = table[self.columns["category"]]
        self.added_categories = tuple(added_categories)

    def _row(self, name: str, index: int) -> Array:
        start, end = self.columns[f"{name}_offsets"][index : index + 2]
        return self.columns[name][start:end]

    def _upgrade(self) -> None:
        """Version 1 has no instances, and free cells only in the default window of each frame."""
        columns, size = self.columns, (self.image_size, self.image_size)
        pngs, floors = [], []
        for index, fits in enumerate(columns.pop("window_fits")):
            blocky = cv2.resize(columns["category"][index], size, interpolation=cv2.INTER_NEAREST)
            pngs.append(cv2.imencode(".png", blocky)[1])
            window = Window(NetworkConfig(), self.camera(index), self.viewpoint(index))
            floors.append(np.vstack([window.cells[fits], window.own_cell]))
        columns |= _packed("png", pngs) | _packed("free_cells", floors)
        columns |= {"instance": columns["category"], "held_category": 0 * columns["category"]}
        columns["floor"] = np.arange(len(self))


def _packed(name: str, rows: list[Array]) -> dict[str, Array]:
    return {name: np.concatenate(rows), f"{name}_offsets": np.cumsum([0, *map(len, rows)])}


def load_shards(folders: Sequence[Path]) -> list[Shard]:
    return [Shard(path) for it in folders for path in sorted(it.glob("[!.]*.safetensors"))]


def require_size(shards: Sequence[Shard], image_size: int) -> None:
    for shard in shards:
        if shard.image_size != image_size:
            raise InputError(
                f"{shard.path}: its image_size is {shard.image_size}, not {image_size}"
            )
