"""A video of a task: the camera, the mask acted on, and the map, side by side."""

import math
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import cv2
import imageio.v2 as imageio
import numpy as np

from scout.core.arrays import Array, Bytes, Mask
from scout.core.categories import CATEGORIES, FIRST_OBJECT
from scout.core.errors import InputError
from scout.core.files import atomic_path, reading
from scout.core.geometry import Viewpoint
from scout.core.scene import NEVER_SEEN_DM, SemanticGrid

_PANEL = 320
_CAPTION_HEIGHT = 32
_FRAMES_A_SECOND = 5
_HUES = np.array([[(index * 67 % 180, 150, 225) for index in range(len(CATEGORIES))]], np.uint8)
CATEGORY_COLORS = cv2.cvtColor(_HUES, cv2.COLOR_HSV2RGB)[0]
_UNKNOWN, _OBSTACLE, _FREE, _ROBOT = (40, 40, 46), (120, 120, 126), (238, 238, 238), (225, 30, 30)


class TaskVideo:
    """The file appears when the block ends, even on Ctrl-C, with the frames added until then."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".mp4":
            raise InputError(f"{path}: the video's name must end in .mp4")
        self._path, self._cleanup, self._empty = path, ExitStack(), True

    def __enter__(self) -> Self:
        with reading(self._path):
            self._path.parent.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def add(
        self, rgb: Bytes, grid: SemanticGrid, viewpoint: Viewpoint, mask: Mask | None, caption: str
    ) -> None:
        if self._empty:
            scratch = self._cleanup.enter_context(atomic_path(self._path))
            self._writer = self._cleanup.enter_context(
                imageio.get_writer(scratch, fps=_FRAMES_A_SECOND)
            )
            self._empty = False
        panels = [cv2.resize(it, (_PANEL, _PANEL)) for it in (rgb, highlighted(rgb, mask))]
        strip = caption_strip(caption, 3 * _PANEL, _CAPTION_HEIGHT)
        self._writer.append_data(
            np.vstack([np.hstack([*panels, draw_map(grid, viewpoint)]), strip])
        )


def highlighted(rgb: Bytes, mask: Mask | None) -> Bytes:
    dimmed = rgb // 3
    if mask is not None:
        dimmed[mask] = rgb[mask] // 2 + np.array((0, 127, 40), np.uint8)
    return dimmed


def caption_strip(text: str, width: int, height: int) -> Bytes:
    strip, corner = np.zeros((height, width, 3), np.uint8), (8, round(0.7 * height))
    cv2.putText(strip, text, corner, cv2.FONT_HERSHEY_SIMPLEX, height / 58, _FREE, 1, cv2.LINE_AA)
    return strip


def draw_map(grid: SemanticGrid, viewpoint: Viewpoint) -> Array:
    """x to the right and y up."""
    cells = np.where((grid.fits > 127)[..., None], _FREE, _OBSTACLE).astype(np.uint8)
    objects = (grid.category >= FIRST_OBJECT) & (grid.confidence > 127)
    cells[objects] = CATEGORY_COLORS[grid.category[objects]]
    cells[(grid.seen_from_dm == NEVER_SEEN_DM) & (grid.fits <= 127)] = _UNKNOWN
    side = max(*grid.fits.shape, 24)
    square = np.full((side, side, 3), _UNKNOWN, np.uint8)
    square[: cells.shape[0], : cells.shape[1]] = cells
    picture = cv2.resize(square, (_PANEL, _PANEL), interpolation=cv2.INTER_NEAREST_EXACT)
    pose = viewpoint.pose
    tips = [pose.turned(turn * math.pi).advanced(0.2) for turn in (0, 0.8, -0.8)]
    corners = np.array([(it.x, it.y) for it in tips]) / grid.cell_m + 0.5
    corners = (corners - (grid.first_column, grid.first_row)) * _PANEL / side
    cv2.fillConvexPoly(picture, corners.astype(np.int32), _ROBOT, cv2.LINE_AA)
    return picture[::-1]
