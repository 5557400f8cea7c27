"""True perception and language, for telling whose fault a failure is. Never part of a score."""

import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.geometry import transform_points
from scout.core.goal import Goal, Instruction, RankedGoal
from scout.core.grid import STEP_M
from scout.networks.config import NetworkConfig
from scout.rollout.truth import pixel_labels, robot_fits
from scout.scene.evidence import DenseView, image_statistics
from scout.scene.percept import Percept
from scout.scene.window import Window
from scout.worlds.world import World

_ONE_HOT = np.eye(len(CATEGORIES), dtype=np.float32)
_BEST_REACH = 3  # its column among the image statistics


def oracles_named(text: str) -> tuple[str, ...]:
    names = {name.strip().lower() for name in text.split(",")} - {""}
    if unknown := names - {"perception", "language"}:
        raise InputError(
            f"no oracle for {', '.join(sorted(unknown))}: choose perception or language"
        )
    return tuple(sorted(names))


class TruePerception:
    """True masks, depth and map labels, for what is in the camera's view."""

    def __init__(self, world: World) -> None:
        self._world, self.config = world, NetworkConfig(scene_channels=len(CATEGORIES))

    def perceive(self, observation: Observation, window: Window, previous: Array) -> Percept:
        truth, size = self._world.view(), self.config.label_size
        labels = pixel_labels(truth, size)
        planes = (labels.category, labels.depth_m, labels.edge, labels.reach, labels.fits)
        view = DenseView(observation.camera.resized(size, size), observation.viewpoint, *planes)
        counts = view.category_counts(window)
        present = np.where(counts.any(-1, keepdims=True), counts > 0, previous)
        centres = np.insert(window.centres, 2, 0, axis=-1)
        in_room = transform_points(truth.viewpoint.pose.matrix(), centres)[..., :2]
        fits = robot_fits(truth, np.rint(in_room / STEP_M))
        pixels, bias = _ONE_HOT[labels.category], np.zeros(len(CATEGORIES), np.float32)
        return Percept(
            view, pixels, 20 * _ONE_HOT, bias, present, present, fits, image_statistics(view)
        )


def true_manipulability(features: Array) -> Array:
    return features[:, _BEST_REACH]


class TrueLanguage:
    def __init__(self, goal: Goal | None) -> None:
        if goal is None:
            raise InputError("the language oracle needs a goal, and this episode's is secret")
        self._goal = goal

    def rank(self, instruction: Instruction) -> tuple[RankedGoal, ...]:
        return (RankedGoal(self._goal, 1.0),)

    understand = rank
