"""Answers mask queries from a frame's objects."""

from collections.abc import Iterator, Mapping

import cv2
import numpy as np
from scipy.special import softmax

from scout.core.arrays import Array, Mask
from scout.core.categories import CATEGORY_INDEX, CHANGED, FIRST_OBJECT, HELD, SMALL
from scout.core.geometry import Camera, Point, transform_points
from scout.core.scene import Detection
from scout.scene.evidence import DenseView
from scout.scene.outlines import Shares, enlarged
from scout.scene.percept import Percept

MIN_PIXELS = 3
_LEAST_HELD_PIXELS = 12
POSSIBLE = 0.12  # a category this likely for an instance is worth a closer look
_CONCEIVABLE = 0.01  # a query's best answer is given at this, so that the caller can judge
_OUTLINED_PIXELS = 600  # a larger mask gains nothing from a finer outline


def detections(
    percept: Percept, categories: Mapping[str, int], camera: Camera
) -> tuple[Detection, ...]:
    """The objects that best match some categories' queries, with masks of the camera's size."""
    view, objects, names = percept.view, percept.objects, list(categories)
    each = objects.probabilities[:, list(categories.values())]
    scores, found = each.sum(-1), []
    best = scores.max(initial=0)
    for row in np.flatnonzero(scores >= max(min(POSSIBLE, best), 0.3 * best, _CONCEIVABLE)):
        indices = np.flatnonzero(objects.numbers == row + 1)
        outlines = percept.outlines if len(indices) < _OUTLINED_PIXELS else None
        name, mask = names[each[row].argmax()], _mask(view, indices, camera, outlines)
        merit = scores[row] * min(1.0, len(indices) / objects.numbers.size / usual_share(name))
        found.append((merit, _detection(view, indices, name, float(scores[row]), mask)))
    return tuple(it for _, it in sorted(found, key=lambda it: -it[0]))


def held_object(
    percept: Percept, categories: Mapping[str, int], camera: Camera
) -> tuple[Detection, ...]:
    """What shows in the hand, scored as one of these categories."""
    objects = percept.objects
    in_hand = objects.probabilities[:, CATEGORY_INDEX[HELD]] * objects.areas
    if not percept.names_held or in_hand.max(initial=0) < _LEAST_HELD_PIXELS:
        return ()
    row = in_hand.argmax()
    each = softmax(objects.logits[row, FIRST_OBJECT:])
    score = sum(each[it - FIRST_OBJECT] for it in categories.values() if it >= FIRST_OBJECT)
    indices = np.flatnonzero(objects.numbers == row + 1)
    mask = _mask(percept.view, indices, camera)
    return (_detection(percept.view, indices, HELD, float(score), mask),)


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
    position = Point(*locate(view, indices)[0].tolist())
    return Detection(category, mask, position, score, float(view.reach.flat[indices].mean()))


def _mask(view: DenseView, indices: Array, camera: Camera, shares: Shares | None = None) -> Mask:
    small = np.zeros(view.category.shape, np.uint8)
    small.flat[indices] = 1
    mask = enlarged(small, shares, camera.width, camera.height) > 0
    return mask if shares is None or mask.any() else _mask(view, indices, camera)


def usual_share(category: str) -> float:
    """Of the image. A patch much smaller than usual is more likely a speck."""
    return 0.002 if category in SMALL else 0.02


def _instances(mask: Mask) -> Iterator[Array]:
    """The flat pixel indices of each connected region."""
    _, regions, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    for region in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= MIN_PIXELS) + 1:
        yield np.flatnonzero(regions == region)


def locate(view: DenseView, indices: Array) -> tuple[Array, float]:
    """The middle of some pixels in the map frame, and how far they spread around it."""
    points = view.points.reshape(-1, 3)[indices]
    ordered = np.sort(points, axis=0)
    low, middle, high = ordered[[len(points) // 10, len(points) // 2, -1 - len(points) // 10]]
    position = transform_points(view.viewpoint.pose.matrix(), middle).round(4)
    return position, float(np.hypot(*(high - low)[:2]) / 2)
