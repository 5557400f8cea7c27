"""Splits a frame's pixels into object instances, and answers mask queries."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from scout.core.arrays import Array, Mask
from scout.core.categories import CATEGORIES, CATEGORY_INDEX, CHANGED, FIRST_OBJECT, HELD, SMALL
from scout.core.geometry import Camera, Point, transform_points
from scout.core.scene import Detection
from scout.scene.evidence import DenseView
from scout.scene.outlines import enlarged
from scout.scene.percept import Percept

_MIN_PIXELS = 3
_EDGE = 0.5
_POSSIBLE = 0.12  # a category this likely for an instance is worth a closer look


@dataclass(frozen=True, eq=False)
class Sighting:
    category: str
    position: Array  # in the map frame
    radius_m: float
    probability: float
    size: float  # from 0 for a speck, to 1 for as many pixels as the category usually has


def sightings(percept: Percept) -> list[Sighting]:
    """Every instance in the frame, once for each category that it may be."""
    view, found = percept.view, []
    pixels = percept.pixels.reshape(-1, percept.pixels.shape[-1])
    areas = np.bincount(view.category.ravel())
    for category in np.flatnonzero(areas[FIRST_OBJECT:] >= _MIN_PIXELS) + FIRST_OBJECT:
        for indices in _instances((view.category == category) & (view.edge < _EDGE)):
            sample = indices[:: len(indices) // 24 + 1]
            probabilities = percept.classify(pixels[sample]).mean(0)[: len(CATEGORIES)]
            position, radius_m = _locate(view, sample)
            found += [
                Sighting(
                    CATEGORIES[index],
                    position,
                    radius_m,
                    float(probabilities[index]),
                    min(1.0, len(indices) / len(pixels) / _usual_share(CATEGORIES[index])),
                )
                for index in np.flatnonzero(probabilities[FIRST_OBJECT:] > _POSSIBLE) + FIRST_OBJECT
            ]
    return found


def detections(
    percept: Percept, categories: Mapping[str, int], camera: Camera
) -> tuple[Detection, ...]:
    """The pixels that best match some categories' queries, as masks of the camera's size."""
    view, names, found = percept.view, list(categories), []
    each = percept.pixel_probabilities[..., list(categories.values())]
    likelihood = each.sum(-1)
    likely = likelihood > max(_POSSIBLE, 0.4 * likelihood.max())
    for indices in _instances(likely & (view.edge < _EDGE)):
        shares = each.reshape(-1, len(names))[indices].mean(0)
        mask = _mask(view, indices, camera, percept.outlines())
        found.append(_detection(view, indices, names[shares.argmax()], float(shares.sum()), mask))
    return tuple(
        sorted(
            found,
            key=lambda it: (
                -it.score * min(1.0, it.mask.sum() / it.mask.size / _usual_share(it.category))
            ),
        )
    )


def changes(
    before: DenseView, after: DenseView, changed: Mask, camera: Camera
) -> tuple[Detection, ...]:
    """The regions of a changed picture, but for where the held object is or was."""
    size = after.category.shape[::-1]
    held = (before.category == CATEGORY_INDEX[HELD]) | (after.category == CATEGORY_INDEX[HELD])
    clear = cv2.dilate(held.view(np.uint8), np.ones((5, 5))) == 0
    moved = cv2.resize(changed.astype(np.float32), size, interpolation=cv2.INTER_AREA) > 0.3
    regions = _instances(moved & clear)
    return tuple(_detection(after, it, CHANGED, 1.0, _mask(after, it, camera)) for it in regions)


def _detection(
    view: DenseView, indices: Array, category: str, score: float, mask: Mask
) -> Detection:
    position = Point(*_locate(view, indices)[0].tolist())
    return Detection(category, mask, position, score, float(view.reach.flat[indices].mean()))


def _mask(view: DenseView, indices: Array, camera: Camera, shares: Array | None = None) -> Mask:
    small = np.zeros(view.category.shape, np.uint8)
    small.flat[indices] = 1
    mask = enlarged(small, shares, camera.width, camera.height) > 0
    return mask if shares is None or mask.any() else _mask(view, indices, camera)


def _usual_share(category: str) -> float:
    """Of the image. A patch much smaller than this is more likely a speck of misjudged pixels."""
    return 0.002 if category in SMALL else 0.02


def _instances(mask: Mask) -> Iterator[Array]:
    """The flat pixel indices of each connected region."""
    _, regions, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    for region in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= _MIN_PIXELS) + 1:
        yield np.flatnonzero(regions == region)


def _locate(view: DenseView, indices: Array) -> tuple[Array, float]:
    """The middle of some pixels in the map frame, and how far they spread around it."""
    points = view.points.reshape(-1, 3)[indices]
    ordered = np.sort(points, axis=0)
    low, middle, high = ordered[[len(points) // 10, len(points) // 2, -1 - len(points) // 10]]
    position = transform_points(view.viewpoint.pose.matrix(), middle).round(4)
    return position, float(np.hypot(*(high - low)[:2]) / 2)
