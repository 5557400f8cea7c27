"""Corrects each object's depth by how far it has shifted since a frame from another place.

One picture gives a depth only to about a tenth, which is often the wrong cell.
"""

from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import softmax

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.scene.evidence import DenseView

_SIDE = 144  # pixels
_MOST_KEYFRAMES = 10
_BASELINE_M = (0.12, 1.6)
_LEAST_COSINE = 0.8  # between two cameras' axes, for their pictures to overlap
_LOG_GAINS = np.linspace(-0.28, 0.28, 15, dtype=np.float32)
_PRIOR_SIGMA = 0.1
_MOST_PIXELS = 48  # of one object
_MOST_DIFFERENCE = 75  # over a pixel's three colours. More is an occlusion
_EVIDENCE = 3.0


@dataclass(frozen=True, eq=False)
class Keyframe:
    observation: Observation

    @cached_property
    def world_from_optical(self) -> Array:
        return self.observation.viewpoint.world_from_optical()

    @cached_property
    def _blurred(self) -> Array:
        return cv2.GaussianBlur(cv2.resize(self.observation.rgb, (_SIDE, _SIDE)), (3, 3), 0.6)

    def colours_at(self, points: Array) -> tuple[Array, Array]:
        """For (3, m, n) optical-frame points: (m, n, 3) colours, and which are in the picture."""
        camera, depth = self.observation.camera.resized(_SIDE, _SIDE), np.maximum(points[2], 0.01)
        across = points[0] / depth * camera.fx + (camera.cx - 0.5)
        down = points[1] / depth * camera.fy + (camera.cy - 0.5)
        colours = cv2.remap(
            self._blurred, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        return colours, (np.minimum(across, down) > 0) & (np.maximum(across, down) < _SIDE - 1)


class Pair(NamedTuple):
    earlier: Keyframe
    latest: Keyframe

    def earlier_from_latest(self) -> Array:
        """Between optical frames. Rounded, so that the last bits of a pose change nothing."""
        matrix = np.linalg.inv(self.earlier.world_from_optical) @ self.latest.world_from_optical
        return np.asarray(matrix.round(5), np.float32)


class Keyframes:
    def __init__(self) -> None:
        self._kept = deque[Keyframe](maxlen=_MOST_KEYFRAMES)

    def add(self, observation: Observation) -> Pair | None:
        """Pairs it with the last frame from a little way off, since the camera last turned."""
        latest, least_m, most_m = Keyframe(observation), *_BASELINE_M
        pose, axis = observation.viewpoint.pose, latest.world_from_optical[:3, 2]
        if self._kept and self._kept[-1].world_from_optical[:3, 2] @ axis < _LEAST_COSINE:
            self._kept.clear()  # odometry drifts most in turns
        gaps_m = {
            it: pose.distance_to(it.observation.viewpoint.pose) for it in reversed(self._kept)
        }
        if all(it >= least_m for it in gaps_m.values()):
            self._kept.append(latest)
        return next((Pair(it, latest) for it in gaps_m if least_m <= gaps_m[it] < most_m), None)


def triangulated(view: DenseView, pair: Pair | None) -> DenseView:
    """`view` has objects. Those that match the earlier frame move along their lines of sight."""
    objects = view.objects
    assert objects
    if pair is None or not objects.areas.any():
        return replace(view, sureness=np.zeros(len(objects.areas), np.float32))
    differences, counts = _differences(view, pair)
    misfits = np.log(differences + 3) * _EVIDENCE * np.sqrt(counts)
    chances = softmax(-misfits - (_LOG_GAINS / _PRIOR_SIGMA) ** 2 / 2, 1)
    mean = chances @ _LOG_GAINS
    spread = np.sqrt(np.maximum(chances @ _LOG_GAINS**2 - mean**2, 0))
    gains = np.exp(mean)
    sight_lines = objects.boxes.mean(1, keepdims=True) - (0, 0, view.viewpoint.height_m)
    return replace(
        view,
        depth_m=view.depth_m * objects.painted(gains, 1).astype(np.float32),
        objects=replace(objects, boxes=objects.boxes + sight_lines * (gains[:, None, None] - 1)),
        sureness=np.maximum(1 - spread / _PRIOR_SIGMA, 0),
    )


def _differences(view: DenseView, pair: Pair) -> tuple[Array, Array]:
    """Each object's mean colour difference at each gain, and how many pixels that rests on."""
    assert view.objects
    numbers, areas = view.objects.numbers.ravel(), view.objects.areas
    by_object = np.argsort(numbers.astype(np.uint8), kind="stable")[-areas.sum() :]
    strides = np.repeat(areas // _MOST_PIXELS + 1, areas)
    pixels = by_object[np.arange(len(by_object)) % strides == 0]
    points = (view.camera.rays().reshape(-1, 3)[pixels].T * view.depth_m.flat[pixels])[:, None]
    motion = pair.earlier_from_latest()
    turned = np.tensordot(motion[:3, :3], points, 1).astype(np.float32)
    then, inside = pair.earlier.colours_at(
        turned * np.exp(_LOG_GAINS)[:, None] + motion[:3, 3, None, None]
    )
    now = pair.latest.colours_at(points.astype(np.float32))[0]
    summed = cv2.transform(cv2.absdiff(then, np.repeat(now, len(then), 0)), np.ones((1, 3)))
    members = (numbers[pixels] == np.arange(1, len(areas) + 1)[:, None]) & inside[len(inside) // 2]
    counts = members.sum(1, keepdims=True, dtype=np.float32)
    totals = members.astype(np.float32) @ np.minimum(summed, _MOST_DIFFERENCE).T.astype(np.float32)
    return totals / np.maximum(counts, 1), counts
