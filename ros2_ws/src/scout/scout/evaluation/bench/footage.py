"""Frames rendered beforehand. They wait on disk, so as not to count as memory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from scout.core.action import Observation
from scout.core.geometry import Camera, Viewpoint


@dataclass(frozen=True)
class Footage:
    path: Path  # of raw RGB frames
    camera: Camera
    viewpoints: tuple[Viewpoint, ...]
    room: str
    wanted: str  # a category that the room has

    def __len__(self) -> int:
        return len(self.viewpoints)

    def __getitem__(self, index: int) -> Observation:
        shape = (self.camera.height, self.camera.width, 3)
        size = int(np.prod(shape))
        rgb = np.fromfile(self.path, np.uint8, size, offset=index * size).reshape(shape)
        return Observation(index, rgb, self.camera, self.viewpoints[index])

    def __iter__(self) -> Iterator[Observation]:
        return map(self.__getitem__, range(len(self)))

    def first(self, count: int) -> "Footage":
        return replace(self, viewpoints=self.viewpoints[:count])
