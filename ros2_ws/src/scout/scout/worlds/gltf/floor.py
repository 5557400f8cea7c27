"""Finds a room's floor, and where on it the robot can stand."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from scout.alfred.conventions import BODY_RADIUS_M
from scout.core.arrays import Array
from scout.core.categories import FLOOR
from scout.core.grid import STEP_M
from scout.worlds.boxes import Boxes
from scout.worlds.gltf.meshes import face_normals
from scout.worlds.gltf.nodes import STRUCTURE
from scout.worlds.room import Placement
from scout.worlds.thing import Thing

_SILL_M = 0.05  # the robot drives over rugs and thresholds
_BODY_HEIGHT_M = 1.8
_PIXELS_A_STEP = 10
_PIXEL_M = STEP_M / _PIXELS_A_STEP
_NO_FLOOR = "no floor to stand on"


def floor_height(fixtures: Sequence[Placement]) -> float:
    """The lowest level that has much of the upward area. A roof may have as much."""
    faces, areas = _level_faces(fixtures)
    _, which = np.unique(faces[:, 0, 2].round(2), return_inverse=True)
    totals = np.bincount(which, areas)
    lowest = np.flatnonzero(totals >= totals.max() / 4)[0]
    return float(faces[which == lowest, :, 2].max())


def standing_areas(things: Sequence[Placement]) -> list[frozenset[tuple[int, int]]]:
    """Each connected set of cells at which the body is over the floor and touches nothing."""
    faces, _ = _level_faces(things)
    faces = faces[np.abs(faces[:, 0, 2]) <= _SILL_M, :, :2]
    if not len(faces):
        raise ValueError(f"{_NO_FLOOR} at the height of floorHeight")
    first = np.floor(faces.min((0, 1)) / STEP_M).astype(int) - 1
    size = (np.ceil(faces.max((0, 1)) / STEP_M).astype(int) + 2 - first) * _PIXELS_A_STEP
    plan = np.zeros(size[::-1], np.uint8)
    solids = Boxes.joined(Thing(it).shape.colliders for it in things).corners()
    in_the_way = (solids[..., 2].max(1) > _SILL_M) & (solids[..., 2].min(1) < _BODY_HEIGHT_M)
    for outlines, is_free in ((faces, 1), (solids[in_the_way, :, :2], 0)):
        for outline in np.rint((outlines - first * STEP_M) / _PIXEL_M).astype(np.int32):
            cv2.fillConvexPoly(plan, cv2.convexHull(outline), is_free)
    clearance_m = cv2.distanceTransform(plan, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) * _PIXEL_M
    free = clearance_m[::_PIXELS_A_STEP, ::_PIXELS_A_STEP].T > BODY_RADIUS_M + _PIXEL_M / 2
    labels, count = ndimage.label(free)
    if not count:
        raise ValueError(f"{_NO_FLOOR}: nowhere is {2 * BODY_RADIUS_M} m of it clear")
    areas = (np.argwhere(labels == label) + first for label in range(1, count + 1))
    return [frozenset((x, y) for x, y in cells.tolist()) for cells in areas]


def _level_faces(things: Sequence[Placement]) -> tuple[Array, Array]:
    """(n, 3, 3) level, upward triangles of the floor or the structure, and their areas."""
    for category in (FLOOR, STRUCTURE):
        meshes = [Thing(it).shape.triangles for it in things if it.model.category == category]
        faces = np.concatenate([np.empty((0, 3, 3)), *meshes])
        normals = face_normals(faces)
        level = normals[:, 2] > 0.99 * np.linalg.norm(normals, axis=1)
        if level.any():
            return faces[level], normals[level, 2] / 2
    raise ValueError(f"{_NO_FLOOR}: it needs level faces that point up, along glTF's +y")
