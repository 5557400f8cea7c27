"""Training frames on disk: one safetensors file a room, with JPEG images and dense labels."""

from collections import defaultdict
from dataclasses import astuple
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import save

from scout.core.arrays import Array, Bytes
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.core.tensor_files import format_header, read_tensors
from scout.networks.config import NetworkConfig
from scout.rollout.truth import pixel_labels, robot_fits
from scout.scene.window import Window
from scout.worlds.simulator import Simulator
from scout.worlds.world import TrueView

_FORMAT, _VERSION = "scout-frames", 1
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 95]
_JPEG += [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
STILL = -1


class ShardWriter:
    def __init__(self, config: NetworkConfig) -> None:
        self._config = config
        self._columns: dict[str, list[Array]] = defaultdict(list)
        self._images: list[Array] = []

    def add(self, seen: Simulator | TrueView, walk_step: int = STILL) -> None:
        view = TrueView.of(seen) if isinstance(seen, Simulator) else seen
        config, viewpoint = self._config, view.viewpoint
        labels = pixel_labels(view, config.label_size)
        image = cv2.resize(view.rgb, (config.image_size, config.image_size))
        self._images.append(cv2.imencode(".jpg", image, _JPEG)[1])
        pose = viewpoint.pose
        row = {
            "walk_step": np.array(walk_step, np.int16),
            "viewpoint": np.array(
                [pose.x, pose.y, pose.yaw_rad, viewpoint.tilt_rad, viewpoint.height_m]
            ),
            "intrinsics": np.array(astuple(view.camera)),
            "category": labels.category,
            "depth_m": labels.depth_m.astype(np.float16),
            "edge": labels.edge,
            "reach": labels.reach,
            "fits": (255 * labels.fits).astype(np.uint8),
            "root_area": np.sqrt(labels.area).astype(np.uint8),
            "window_fits": robot_fits(view, Window(config, view.camera, viewpoint).cells) > 0.5,
        }
        for name, value in row.items():
            self._columns[name].append(value)

    def encoded(self) -> bytes:
        tensors = {name: np.stack(column) for name, column in self._columns.items()}
        tensors["jpeg"] = np.concatenate(self._images)
        tensors["jpeg_offsets"] = np.cumsum([0, *map(len, self._images)])
        return save(tensors, format_header(_FORMAT, _VERSION))

    def save(self, path: Path) -> None:
        write_shard(path, self.encoded())


def write_shard(path: Path, encoded: bytes) -> None:
    with reading(path), atomic_path(path) as scratch:
        scratch.write_bytes(encoded)


class Shard:
    def __init__(self, path: Path) -> None:
        self.columns = read_tensors(path, _FORMAT, _VERSION)[0]

    def __len__(self) -> int:
        return len(self.columns["walk_step"])

    def rgb(self, index: int) -> Bytes:
        start, end = self.columns["jpeg_offsets"][index : index + 2]
        return np.asarray(cv2.imdecode(self.columns["jpeg"][start:end], cv2.IMREAD_COLOR), np.uint8)

    def camera(self, index: int) -> Camera:
        width, height, *focus = self.columns["intrinsics"][index].tolist()
        return Camera(int(width), int(height), *focus)

    def viewpoint(self, index: int) -> Viewpoint:
        *pose, tilt_rad, height_m = self.columns["viewpoint"][index].tolist()
        return Viewpoint(Pose2D(*pose), tilt_rad, height_m)

    def walks(self) -> list[range]:
        steps = self.columns["walk_step"]
        return [range(start, start + steps.max() + 1) for start in np.flatnonzero(steps == 0)]


def load_shards(folder: Path) -> list[Shard]:
    paths = sorted(folder.glob("[!.]*.safetensors"))
    if not paths:
        raise InputError(f"{folder} holds no frames: run `scout collect` first")
    return [Shard(path) for path in paths]
