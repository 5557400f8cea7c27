"""A frame's objects, as the memory takes them."""

from dataclasses import dataclass

import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.boxes import moved_boxes
from scout.core.categories import CATEGORIES, FIRST_OBJECT, SMALL
from scout.scene.instances import MIN_PIXELS, POSSIBLE, locate, usual_share
from scout.scene.percept import Percept

IS_SMALL = np.array([name in SMALL for name in CATEGORIES])
_USUAL_SHARES = np.array([usual_share(name) for name in CATEGORIES])


@dataclass(frozen=True, eq=False)
class Sightings:
    """A row for each object, in the map frame."""

    probabilities: Array  # of each category. What they lack of 1 is the chance that it is nothing
    positions: Array  # the middle of what shows
    radii_m: Array  # of what shows
    boxes: Array  # of the whole object
    features: Array
    sizes: Array  # from 0 for a speck, to 1 for as many pixels as the category usually has
    rays: Array  # unit vectors from the camera
    ranges_m: Array

    @property
    def small(self) -> Mask:
        small: Mask = IS_SMALL[self.probabilities.argmax(1)]
        return small

    @property
    def errors_m(self) -> tuple[Array, Array]:
        """Of a position: across its ray, and along it, where one camera must guess the depth."""
        across_m = 0.03 + 0.01 * self.ranges_m + 0.5 * self.radii_m
        return across_m, np.hypot(across_m, 0.09 * self.ranges_m)


def sightings_in(percept: Percept) -> Sightings:
    objects, view = percept.objects, percept.view
    probabilities = objects.probabilities[:, : len(CATEGORIES)].copy()
    probabilities[:, :FIRST_OBJECT] = 0
    rows = np.flatnonzero((probabilities > POSSIBLE).any(1) & (objects.areas >= MIN_PIXELS))
    positions, radii_m = np.empty((len(rows), 3)), np.empty(len(rows))
    for number, row in enumerate(rows.tolist()):
        pixels = np.flatnonzero(objects.numbers == row + 1)
        positions[number], radii_m[number] = locate(view, pixels[:: len(pixels) // 24 + 1])
    probabilities, pose = probabilities[rows], view.viewpoint.pose
    shares = objects.areas[rows] / objects.numbers.size
    offsets_m = positions - (pose.x, pose.y, view.viewpoint.height_m)
    ranges_m = np.linalg.norm(offsets_m, axis=1).clip(0.05)
    return Sightings(
        probabilities,
        positions,
        radii_m,
        moved_boxes(pose.matrix(), objects.boxes[rows]),
        objects.object_features[rows],
        np.minimum(shares / _USUAL_SHARES[probabilities.argmax(1)], 1),
        offsets_m / ranges_m[:, None],
        ranges_m,
    )


def trust(small: Mask, ranges_m: Array) -> Array:
    """Small objects are best judged from close by, and furniture from where it shows whole."""
    return np.where(small, np.minimum(1, (1.4 / ranges_m) ** 2), np.minimum(0.6, 0.35 * ranges_m))
