"""The true semantic map of a walk: what has been seen in each cell, and not since seen gone."""

import cv2
import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.categories import CATEGORIES, CATEGORY_INDEX, FIRST_OBJECT, HELD
from scout.core.geometry import transform_points
from scout.scene.evidence import DenseView
from scout.scene.window import Window

_SIDE = 160  # cells. Indices wrap around, and no window is wider
_NEARBY = np.array([(du, dv) for du in range(-2, 3) for dv in range(-2, 3)])


class MapLabels:
    def __init__(self) -> None:
        self.present = np.zeros((_SIDE, _SIDE, len(CATEGORIES)), bool)
        self.observed = np.zeros((_SIDE, _SIDE), bool)
        self._witnesses: dict[tuple[int, int, int], Array] = {}  # a point of each object label

    @staticmethod
    def where(window: Window) -> tuple[Array, Array]:
        """The window's cells, as an index into `present` and `observed`."""
        return window.cells[..., 0] % _SIDE, window.cells[..., 1] % _SIDE

    def add(self, truth: DenseView, window: Window) -> Mask:
        """Takes in one frame, and returns the window's (rows, columns, categories) labels."""
        self._forget_what_has_gone(truth)
        slots, where = window.slots_of(truth.points).ravel(), self.where(window)
        category = truth.category.ravel()
        counted = (slots >= 0) & (category < len(CATEGORIES)) & (category != CATEGORY_INDEX[HELD])
        pixels = np.flatnonzero(counted & window.in_view.ravel()[slots])
        keys = slots[pixels] * len(CATEGORIES) + category[pixels]
        pixels = pixels[np.unique(keys, return_index=True)[1]]
        x, y, kinds = (
            where[0].ravel()[slots[pixels]],
            where[1].ravel()[slots[pixels]],
            category[pixels],
        )
        self.present[x, y, kinds] = self.observed[x, y] = True
        points = transform_points(
            truth.viewpoint.pose.matrix(), truth.points.reshape(-1, 3)[pixels]
        )
        found = zip(zip(x.tolist(), y.tolist(), kinds.tolist(), strict=True), points, strict=True)
        self._witnesses.update((key, point) for key, point in found if key[2] >= FIRST_OBJECT)
        labels: Mask = self.present[where]
        return labels

    def _forget_what_has_gone(self, truth: DenseView) -> None:
        """Drops a label if its point is in plain view, with no pixel of its category nearby."""
        if not self._witnesses:
            return
        keys, size = np.array(list(self._witnesses)), len(truth.category)
        optical_from_world = np.linalg.inv(truth.viewpoint.world_from_optical())
        optical = transform_points(optical_from_world, np.array(list(self._witnesses.values())))
        pixels, inside = truth.camera.project(optical)
        inside &= ((pixels >= 1) & (pixels < size - 1)).all(1)
        keys, depth_m, pixels = keys[inside], optical[inside, 2], pixels[inside].astype(int)
        nearest_m = cv2.erode(truth.depth_m.astype(np.float32), np.ones((3, 3)))
        plain = nearest_m[pixels[:, 1], pixels[:, 0]] > 0.95 * depth_m - 0.02
        columns, rows = np.clip(pixels[:, None] + _NEARBY, 0, size - 1).T
        for x, y, kind in keys[
            plain & (truth.category[rows, columns] != keys[:, 2]).all(0)
        ].tolist():
            self.present[x, y, kind] = False
            del self._witnesses[x, y, kind]
