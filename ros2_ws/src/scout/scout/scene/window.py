"""The fixed-size patch of map cells that one frame may update."""

from functools import cache, cached_property

import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.geometry import Camera, Pose2D, Viewpoint, transform_points
from scout.core.grid import heading_of, yaw_of
from scout.networks.config import NetworkConfig

_EDGE_MARGIN_M = 0.2  # a cell this close to the view's edge has part of its pillar in view
_SIGHT_M = 6.0


class Window:
    """Its slots are whole map cells, at any pose of the robot.

    Rows run from the robot along the map's axis that is nearest its heading, and columns to the
    left of that. The dense grid instead stays centred on the map's origin, with rows along x.
    """

    def __init__(self, config: NetworkConfig, camera: Camera, viewpoint: Viewpoint) -> None:
        self._config, self._camera, self._viewpoint = config, camera, viewpoint
        self.shape = rows, columns = (config.window_rows, config.window_columns)
        pose, cell_m = viewpoint.pose, config.cell_m
        self.own_cell = x, y = round(pose.x / cell_m), round(pose.y / cell_m)
        anchor = Pose2D(x * cell_m, y * cell_m, yaw_of(heading_of(pose)))
        if config.dense_grid:
            anchor = Pose2D(-(rows // 2) * cell_m, 0.0, 0.0)
        slots = _slots(rows, columns, cell_m)
        map_from_anchor = anchor.matrix()
        in_map = np.rint(transform_points(map_from_anchor, slots) / cell_m)[:, :2].astype(int)
        self.cells: Array = in_map.reshape(rows, columns, 2)  # x and y indices
        # Rounded, so that the last bits of a yaw can't change what the network is given.
        self._anchor_from_base = (np.linalg.inv(map_from_anchor) @ pose.matrix()).round(6) + 0.0
        centres = transform_points(np.linalg.inv(self._anchor_from_base), slots)[:, :2]
        self.centres: Array = (
            centres.reshape(rows, columns, 2).round(6) + 0.0
        )  # in the base's frame

    @cached_property
    def pillars(self) -> Array:
        """(rows, columns, heights, 3) reference points in the optical frame: SCOUT eq. 1."""
        heights_m = self._config.pillar_heights_m
        points = np.empty((3, *self.shape, len(heights_m)))
        points[:2], points[2] = self.centres.transpose(2, 0, 1)[..., None], heights_m
        matrix = np.linalg.inv(self._viewpoint.base_from_optical())
        # Stored a plane for each axis: numpy is slow along a last axis of two or three.
        planes: Array = matrix[:3, :3] @ points.reshape(3, -1) + matrix[:3, 3:]
        return planes.reshape(points.shape).transpose(1, 2, 3, 0)

    @cached_property
    def in_view(self) -> Mask:
        """(rows, columns)"""
        pulled_in = self.pillars.copy("K")
        pulled_in[..., 0] -= pulled_in[..., 0].clip(-_EDGE_MARGIN_M, _EDGE_MARGIN_M)
        in_view: Mask = self._camera.project(pulled_in)[1].any(-1) & (self.ranges_m < _SIGHT_M)
        return in_view

    @cached_property
    def ranges_m(self) -> Array:
        """(rows, columns): from the base, along the floor."""
        ranges_m: Array = np.sqrt(self.centres[..., 0] ** 2 + self.centres[..., 1] ** 2)
        return ranges_m

    @property
    def updated(self) -> Mask:
        """The cells whose features change."""
        return self.in_view | self._config.dense_grid

    def slots_of(self, points: Array) -> Array:
        """The flat index of the slot under each of (..., 3) base-frame points, or -1."""
        rows, columns = self.shape
        turn, shift = self._anchor_from_base[:2, :2], self._anchor_from_base[:2, 3:]
        planes = turn @ points.reshape(-1, 3).T[:2].astype(float, order="C") + shift
        ahead, left = np.rint(planes / self._config.cell_m).astype(int)
        left += columns // 2
        inside = (ahead >= 0) & (ahead < rows) & (left >= 0) & (left < columns)
        return np.where(inside, ahead * columns + left, -1).reshape(points.shape[:-1])

    def histogram(self, slots: Array, bins: Array, bin_count: int) -> Array:
        """(rows, columns, bin_count): how many points fall in each slot's bins."""
        flat = (slots * bin_count + bins)[slots >= 0]
        counts = np.bincount(flat, minlength=self.shape[0] * self.shape[1] * bin_count)
        return counts.reshape(*self.shape, -1)


@cache
def _slots(rows: int, columns: int, cell_m: float) -> Array:
    """(rows * columns, 3) points in the anchor's frame."""
    ahead, left = np.indices((rows, columns)).reshape(2, -1)
    slots: Array = np.stack([ahead, left - columns // 2, 0 * ahead], -1) * cell_m
    return slots
