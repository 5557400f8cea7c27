"""Labels from a world's truth, for training and for the oracle. The agent never sees them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from scout.core.arrays import Array, Bytes, Mask
from scout.core.boxes import moved_boxes
from scout.core.categories import CATEGORY_INDEX, FIRST_OBJECT, HELD, OTHER
from scout.core.geometry import Camera, Viewpoint, transform_points
from scout.core.grid import STEP_M
from scout.networks.config import PIXEL_STRIDE
from scout.scene.evidence import DenseView
from scout.scene.outlines import blocks_of, same_object
from scout.scene.rays import floor_depth_m, lift
from scout.worlds.world import TrueView

_SKY_DEPTH_M = 8.0


@dataclass(frozen=True, eq=False)
class PixelLabels:
    """Each is (size, size), but for the last two."""

    category: Bytes
    held_category: Bytes  # what the held object is, and 0 elsewhere
    depth_m: Array
    edge: Mask  # the next pixel is another instance of the same category
    reach: Mask  # the object is visible by ALFRED's rule: the expert planner's manipulability
    fits: Array  # from 0 to 1: the robot fits where the ray meets the floor
    area: Array  # of the pixel's instance, in label pixels
    instance: Bytes  # numbers that tell this frame's objects apart
    full_instance: Bytes  # the same, at the image's resolution
    boxes: Array  # (numbers, 2, 3): each whole object's corners in the base's frame, or NaN

    def seen_by(self, camera: Camera, viewpoint: Viewpoint) -> DenseView:
        planes = (self.category, self.depth_m, self.edge, self.reach, self.fits)
        return DenseView(camera.resized(*self.category.shape), viewpoint, *planes)

    def outlines(self, blocks: Array) -> Array:
        """The `Shares` of a faultless outline network."""
        return same_object(self.instance, self.full_instance, blocks).astype(np.float32)


def pixel_labels(
    view: TrueView, size: int, index_of: Mapping[str, int] = CATEGORY_INDEX
) -> PixelLabels:
    """Each label pixel takes the smallest instance in its block, so that a pen keeps its pixels."""
    side = size * PIXEL_STRIDE
    full: list[Array] = [
        cv2.resize(plane, (side, side), interpolation=cv2.INTER_NEAREST_EXACT)
        for plane in (view.pixels.astype(np.int16) + 1, view.depth_m)
    ]
    full_ids = full[0]
    blocks = [blocks_of(it).reshape(size, size, -1) for it in full]
    areas = np.bincount(full_ids.ravel(), minlength=len(view.instances) + 1)
    smallest = areas.astype(np.int32)[blocks[0]].argmin(-1)[..., None]
    ids, depth_m = (np.take_along_axis(it, smallest, -1)[..., 0] for it in blocks)
    kinds = true_categories(view, index_of)
    carried = np.array([False, *(it in view.carried for it in view.instances)])
    categories = np.where(carried, np.uint8(CATEGORY_INDEX[HELD]), kinds)
    reach = np.zeros(len(kinds), bool)
    for index in np.unique(ids[(depth_m < 2.1) & (categories[ids] >= FIRST_OBJECT)]):
        reach[index] = view.in_reach(index - 1)
    category = categories[ids]
    edge = np.zeros((size, size), bool)
    edge[:-1] = (ids[:-1] != ids[1:]) & (category[:-1] == category[1:])
    edge[:, :-1] |= (ids[:, :-1] != ids[:, 1:]) & (category[:, :-1] == category[:, 1:])
    shown = (areas > 0) & (categories > 0)
    numbers = (shown * np.cumsum(shown)).astype(np.uint8)
    return PixelLabels(
        category=category,
        held_category=(kinds * carried)[ids],
        depth_m=np.where(ids > 0, depth_m, _SKY_DEPTH_M),
        edge=edge & (category >= FIRST_OBJECT),
        reach=reach[ids],
        fits=_fits_along_rays(view, size),
        area=np.bincount(ids.ravel())[ids],
        instance=numbers[ids],
        full_instance=numbers[full_ids],
        boxes=_boxes(view, np.flatnonzero(shown[1:])),
    )


def _boxes(view: TrueView, indices: Array) -> Array:
    in_room = np.array([np.full((2, 3), np.nan), *map(view.corners, indices)])
    return moved_boxes(np.linalg.inv(view.viewpoint.pose.matrix()), in_room).astype(np.float32)


def true_view(view: TrueView, size: int) -> DenseView:
    """What a faultless image network would give."""
    return pixel_labels(view, size).seen_by(view.camera, view.viewpoint)


def true_categories(view: TrueView, index_of: Mapping[str, int] = CATEGORY_INDEX) -> Bytes:
    """A table to look `view.pixels + 1` up in."""
    names = (OTHER, *(it.category for it in view.instances))
    return np.array([index_of.get(name, 0) for name in names], np.uint8)


def robot_fits(free_cells: Collection[tuple[int, int]] | Array, places_m: Array) -> Array:
    """From 0 to 1, at (..., 2) positions in the room, between its lattice's points too."""
    free = np.array(list(free_cells))
    corner = free.min(0) - 1
    plane = np.zeros(free.max(0) - corner + 2, np.float32)
    plane[tuple((free - corner).T)] = 1
    where = np.moveaxis((places_m / STEP_M).round(4) - corner, -1, 0)
    fits: Array = ndimage.map_coordinates(plane, where, order=1)
    return fits


def _fits_along_rays(view: TrueView, size: int) -> Array:
    camera, viewpoint = view.camera.resized(size, size), view.viewpoint
    on_floor = lift(floor_depth_m(camera, viewpoint), camera, viewpoint)
    return robot_fits(view.free_cells, transform_points(viewpoint.pose.matrix(), on_floor)[..., :2])
