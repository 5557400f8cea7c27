"""Turns one frame's dense predictions into the inputs of the map network and the planner."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import CATEGORIES, CATEGORY_INDEX, FLOOR, HELD
from scout.core.geometry import Camera, Viewpoint
from scout.networks.config import HEIGHT_BANDS_M
from scout.scene.objects import FrameObjects
from scout.scene.rays import lift
from scout.scene.window import Window


@dataclass(frozen=True, eq=False)
class DenseView:
    """One frame at the stride of the dense heads. Planes are (height, width)."""

    camera: Camera
    viewpoint: Viewpoint
    category: Array
    depth_m: Array
    edge: Array
    reach: Array
    fits: Array
    objects: FrameObjects | None = None  # from the object network, if there is one
    sureness: Array | None = None  # from 0 to 1: how well parallax has fixed each object's depth

    def __post_init__(self) -> None:
        """Added categories aren't mapped, so they count as `Other`."""
        object.__setattr__(self, "category", self.category * (self.category < len(CATEGORIES)))

    def refined(self, objects: FrameObjects) -> "DenseView":
        """With the categories and depths of whole objects in place of each pixel's own."""
        depth_m = self.depth_m * objects.painted(objects.depth_gain, 1).astype(np.float32)
        category = objects.labels(self.category)
        return replace(self, category=category, depth_m=depth_m, objects=objects)

    @cached_property
    def points(self) -> Array:
        """(height, width, 3), in the base's frame."""
        return lift(self.depth_m, self.camera, self.viewpoint)

    def slots(self, window: Window) -> Array:
        """(height, width): each pixel's slot of the window, or -1. The held object has none."""
        return np.where(self.category == CATEGORY_INDEX[HELD], -1, window.slots_of(self.points))


def cell_evidence(view: DenseView, window: Window) -> dict[str, Array]:
    """The geometric fields of `MapInputs` and `RecallInputs`, with no batch dimension."""
    pixels, inside = view.camera.project(window.pillars)
    size = np.array([view.camera.width, view.camera.height])
    columns, rows = (pixels[..., axis].clip(0, size[axis] - 1).astype(int) for axis in (0, 1))
    under = rows * view.camera.width + columns
    category = view.category.take(under)
    usable = inside & (category != CATEGORY_INDEX[HELD])
    clearance_m = view.depth_m.take(under) - window.pillars[..., 2]
    cues = (
        usable,
        np.tanh(clearance_m / 0.15),
        np.tanh(clearance_m / 0.6),
        2 * view.fits.take(under) - 1,
        category == CATEGORY_INDEX[FLOOR],
    )
    slots, heights_m = view.slots(window), np.ascontiguousarray(view.points[..., 2], float)
    bands = np.asarray(sum((heights_m >= it).view(np.uint8) for it in HEIGHT_BANDS_M))
    fields: dict[str, Array] = {}
    if view.objects:  # an object's pixels vote for every category that it may be
        sources, meanings = view.objects.meanings(view.category)
        shown = window.histogram(slots, sources, len(meanings)).astype(np.float32)
        votes = shown @ meanings[:, : len(CATEGORIES)]
        fields["footprints"] = shown[..., -len(view.objects.areas) :] / (view.objects.areas + 1)
    else:
        votes = window.histogram(slots, view.category, len(CATEGORIES))
    heights = window.histogram(slots, bands, len(HEIGHT_BANDS_M) + 1)
    counts: Array = np.log1p(np.concatenate([votes, heights], -1, dtype=np.float32)) / 2
    if view.sureness is not None:
        weights = np.sqrt(fields["footprints"])
        counts = np.dstack([counts, 2 * weights @ view.sureness / (weights.sum(-1) + 0.1)])
    fields |= {
        "in_view": window.in_view,
        "centres": window.centres,
        "references": (2 * pixels / size - 1).clip(-2, 2),
        "cues": np.stack([it * usable for it in cues], -1, dtype=np.float32),
        "votes": counts,
    }
    return {name: np.array(field, np.float32, order="C") for name, field in fields.items()}


def image_statistics(view: DenseView) -> Array:
    """(categories, 5): presence, size, mean and best predicted reach, and nearness."""
    category, reach = view.category.ravel().astype(int), view.reach.ravel().astype(np.float32)
    areas = np.bincount(category, minlength=len(CATEGORIES))
    mean_reach = np.bincount(category, reach, len(CATEGORIES)) / np.maximum(areas, 1)
    best_reach, nearness = np.zeros((2, len(CATEGORIES)), np.float32)
    np.maximum.at(best_reach, category, reach)
    range_m = np.hypot(view.points[..., 0], view.points[..., 1]).ravel().astype(np.float32)
    np.maximum.at(nearness, category, 1 - range_m / 3)
    presence = view.objects.probabilities.max(0)[: len(CATEGORIES)] if view.objects else areas > 0
    columns = (presence, np.log1p(areas) / 5, mean_reach, best_reach, nearness)
    return np.stack(columns, -1, dtype=np.float32)
