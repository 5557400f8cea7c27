"""Where the base may go: cells seen to be free, and the circle that arming declared clear."""

from enum import Enum, auto

import numpy as np

from scout.core.geometry import Camera, Pose2D, Viewpoint, transform_points
from scout.core.grid import STEP_M, cell_of, snapped
from scout.core.scene import NEVER_SEEN_DM, SemanticGrid
from scout.robot.settings import RobotSettings

_FREE = 192  # the probability that the robot fits, out of 255
_STILL_FREE = 51  # where it has stood or is heading, it takes clear evidence to say otherwise
_AROUND = np.mgrid[-12:13, -12:13].reshape(2, -1).T
_CORNERS = 0.4 * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


class Floor(Enum):
    FREE = auto()
    BLOCKED = auto()
    UNSEEN = auto()


class Clearance:
    def __init__(self, robot: RobotSettings) -> None:
        self._leeway_m = robot.safety.clear_radius_m - robot.base.radius_m
        self._armed_at: Pose2D | None = None
        self._stood_in: set[tuple[int, int]] = set()
        self._faced: set[tuple[int, int]] = set()
        self.grid: SemanticGrid | None = None

    def declare_clear(self, centre: Pose2D) -> None:
        self._armed_at = centre

    def note_view(self, camera: Camera, viewpoint: Viewpoint) -> None:
        """Notes the cells whose floor is in the picture, or would be if nothing hid it."""
        cells = _AROUND + cell_of(viewpoint.pose)
        corners = np.insert(STEP_M * (cells[:, None] + _CORNERS), 2, 0, axis=-1)
        optical = transform_points(np.linalg.inv(viewpoint.world_from_optical()), corners)
        self._faced.update(map(tuple, cells[camera.project(optical)[1].any(1)].tolist()))

    def note_standing(self, pose: Pose2D) -> None:
        if pose.distance_to(snapped(pose)) < STEP_M / 4:
            self._stood_in.add(cell_of(pose))

    def is_declared_clear(self, place: Pose2D) -> bool:
        """Whether the whole body would be inside the circle."""
        return bool(self._armed_at and self._armed_at.distance_to(place) <= self._leeway_m + 1e-6)

    def floor_at(self, place: Pose2D, under_way: bool = False) -> Floor:
        stood_in, fits = cell_of(place) in self._stood_in, self._seen_to_fit(place)
        if fits is None:
            return Floor.FREE if stood_in else Floor.UNSEEN
        least = _STILL_FREE if stood_in or under_way else _FREE
        if fits < least:
            return Floor.BLOCKED
        # A pixel whose depth is misjudged can land in a cell that the camera never faced.
        return Floor.FREE if stood_in or cell_of(place) in self._faced else Floor.UNSEEN

    def _seen_to_fit(self, place: Pose2D) -> int | None:
        """None unless a pixel has shown the cell: the map also guesses at hidden ones."""
        if (grid := self.grid) is None:
            return None
        index = grid.index_of(place)
        if index is None or grid.seen_from_dm[index] == NEVER_SEEN_DM:
            return None
        return int(grid.fits[index])
