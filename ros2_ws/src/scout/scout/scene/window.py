"""The fixed-size patch of map cells in front of the camera: all that one frame may update."""

from functools import cached_property

import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.geometry import Camera, Viewpoint, transform_points
from scout.networks.config import NetworkConfig

_EDGE_MARGIN_M = 0.2  # a cell this close to the view's edge has part of its pillar in view


class Window:
    """Rows run ahead of the robot and columns to its left. Each slot is the nearest map cell."""

    def __init__(self, config: NetworkConfig, camera: Camera, viewpoint: Viewpoint) -> None:
        self._config, self._camera, self._viewpoint = config, camera, viewpoint
        self.shape = (config.window_rows, config.window_columns)
        ahead, left = np.indices(self.shape)
        slots = np.stack([ahead, left - self.shape[1] // 2, 0 * ahead], -1) * config.cell_m
        world_from_base = viewpoint.pose.matrix()
        nearest = np.rint(transform_points(world_from_base, slots) / config.cell_m)
        self.cells: Array = nearest[..., :2].astype(int)  # (rows, columns, 2): x and y indices
        centres = transform_points(np.linalg.inv(world_from_base), nearest * config.cell_m)
        # Rounded, so that the last bits of a yaw can't change what the network is given.
        self.centres: Array = centres[..., :2].round(6) + 0.0  # in the base's frame

    @cached_property
    def pillars(self) -> Array:
        """(rows, columns, heights, 3) reference points in the optical frame: SCOUT eq. 1."""
        heights_m = self._config.pillar_heights_m
        points = np.empty((*self.shape, len(heights_m), 3))
        points[..., :2], points[..., 2] = self.centres[:, :, None], heights_m
        return transform_points(np.linalg.inv(self._viewpoint.base_from_optical()), points)

    @cached_property
    def in_view(self) -> Mask:
        """(rows, columns)"""
        pulled_in = self.pillars.copy()
        pulled_in[..., 0] -= np.clip(pulled_in[..., 0], -_EDGE_MARGIN_M, _EDGE_MARGIN_M)
        in_view: Mask = np.any(self._camera.project(pulled_in)[1], axis=-1)
        return in_view

    def histogram(self, points: Array, bins: Array, bin_count: int) -> Array:
        """(rows, columns, bin_count): how many base-frame points fall in each slot's bins."""
        rows, columns = self.shape
        ahead = np.rint(points[..., 0] / self._config.cell_m).astype(int)
        left = np.rint(points[..., 1] / self._config.cell_m).astype(int) + columns // 2
        inside = (ahead >= 0) & (ahead < rows) & (left >= 0) & (left < columns)
        flat = ((ahead * columns + left) * bin_count + bins)[inside]
        return np.bincount(flat, minlength=rows * columns * bin_count).reshape(rows, columns, -1)
