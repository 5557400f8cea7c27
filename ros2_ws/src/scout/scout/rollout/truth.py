"""Labels from a world's truth, for training and for the oracle. The agent never sees them."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from scout.core.arrays import Array, Bytes, Mask
from scout.core.categories import CATEGORY_INDEX, FIRST_OBJECT, HELD, OTHER
from scout.core.geometry import transform_points
from scout.core.grid import STEP_M
from scout.networks.config import PIXEL_STRIDE
from scout.scene.rays import floor_depth_m, lift
from scout.worlds.world import TrueView

_SKY_DEPTH_M = 8.0


@dataclass(frozen=True, eq=False)
class PixelLabels:
    """Each is (size, size)."""

    category: Bytes
    depth_m: Array
    edge: Mask  # the next pixel is another instance of the same category
    reach: Mask  # the object is visible by ALFRED's rule: the expert planner's manipulability
    fits: Array  # from 0 to 1: the robot fits where the ray meets the floor
    area: Array  # of the pixel's instance, in label pixels


def pixel_labels(view: TrueView, size: int) -> PixelLabels:
    """Each label pixel takes the smallest instance in its block, so that a pen keeps its pixels."""
    full = size * PIXEL_STRIDE, size * PIXEL_STRIDE
    ids, depth_m = (
        _blocks(cv2.resize(plane, full, interpolation=cv2.INTER_NEAREST_EXACT))
        for plane in (view.pixels.astype(np.int16) + 1, view.depth_m)
    )
    areas = np.bincount(ids.ravel(), minlength=len(view.instances) + 1)
    smallest = areas.astype(np.int32)[ids].argmin(-1)[..., None]
    ids, depth_m = (np.take_along_axis(it, smallest, -1)[..., 0] for it in (ids, depth_m))
    names = [OTHER, *(HELD if it in view.carried else it.category for it in view.instances)]
    categories = np.array([CATEGORY_INDEX.get(name, 0) for name in names], np.uint8)
    reach = np.zeros(len(names), bool)
    for index in np.unique(ids[(depth_m < 2.1) & (categories[ids] >= FIRST_OBJECT)]):
        reach[index] = view.in_reach(index - 1)
    category = categories[ids]
    edge = np.zeros((size, size), bool)
    edge[:-1] = (ids[:-1] != ids[1:]) & (category[:-1] == category[1:])
    edge[:, :-1] |= (ids[:, :-1] != ids[:, 1:]) & (category[:, :-1] == category[:, 1:])
    return PixelLabels(
        category=category,
        depth_m=np.where(ids > 0, depth_m, _SKY_DEPTH_M),
        edge=edge & (category >= FIRST_OBJECT),
        reach=reach[ids],
        fits=_fits_along_rays(view, size),
        area=np.bincount(ids.ravel())[ids],
    )


def robot_fits(view: TrueView, cells: Array) -> Array:
    """From 0 to 1, at (..., 2) positions in cells of the room's lattice, whole or not."""
    free = np.array(list(view.free_cells))
    corner = free.min(0) - 1
    plane = np.zeros(free.max(0) - corner + 2, np.float32)
    plane[tuple((free - corner).T)] = 1
    fits: Array = ndimage.map_coordinates(plane, np.moveaxis(cells - corner, -1, 0), order=1)
    return fits


def _fits_along_rays(view: TrueView, size: int) -> Array:
    camera, viewpoint = view.camera.resized(size, size), view.viewpoint
    on_floor = lift(floor_depth_m(camera, viewpoint), camera, viewpoint)
    return robot_fits(view, transform_points(viewpoint.pose.matrix(), on_floor)[..., :2] / STEP_M)


def _blocks(plane: Array) -> Array:
    size = len(plane) // PIXEL_STRIDE
    split = plane.reshape(size, PIXEL_STRIDE, size, PIXEL_STRIDE)
    return split.transpose(0, 2, 1, 3).reshape(size, size, -1)
