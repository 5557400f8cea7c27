"""True perception and language, for telling whose fault a failure is. Never part of a score."""

from dataclasses import replace

import numpy as np

from scout.core.action import Observation
from scout.core.arrays import Array
from scout.core.categories import CATEGORIES
from scout.core.errors import InputError
from scout.core.geometry import transform_points
from scout.core.goal import Goal, Instruction, RankedGoal
from scout.core.grid import STEP_M
from scout.language.parser import GoalParser
from scout.networks.config import NetworkConfig
from scout.rollout.truth import PixelLabels, pixel_labels, robot_fits
from scout.scene.evidence import DenseView, image_statistics
from scout.scene.objects import FrameObjects
from scout.scene.parallax import Pair
from scout.scene.percept import Percept, Perception
from scout.scene.window import Window
from scout.worlds.world import World

_BEST_REACH = 3  # its column among the image statistics


def oracles_named(text: str) -> tuple[str, ...]:
    names = {name.strip().lower() for name in text.split(",")} - {""}
    if unknown := names - {"perception", "masks", "language"}:
        raise InputError(
            f"no oracle for {', '.join(sorted(unknown))}: choose perception, masks or language"
        )
    return tuple(sorted(names))


class TruePerception:
    """True masks, depth and map labels, for what is in the camera's view."""

    digest = "truth"

    def __init__(self, world: World) -> None:
        self._world, self.config = world, NetworkConfig(scene_channels=len(CATEGORIES))

    def perceive(
        self, observation: Observation, window: Window, previous: Array, pair: Pair | None
    ) -> Percept:
        truth = self._world.view()
        labels = pixel_labels(truth, self.config.label_size)
        view = labels.seen_by(truth.camera, observation.viewpoint)
        shown = window.histogram(view.slots(window), view.category, len(CATEGORIES)) > 0
        hits = np.any(shown, axis=-1)
        present = np.where(hits[..., None], shown, previous)
        centres = np.insert(window.centres, 2, 0, axis=-1)
        in_room = transform_points(truth.viewpoint.pose.matrix(), centres)[..., :2]
        fits = robot_fits(truth.free_cells, STEP_M * np.rint(in_room / STEP_M))
        objects, statistics = _exact_objects(labels, view, len(CATEGORIES)), image_statistics(view)
        return Percept(view, objects, present, present, fits, hits, statistics, labels.outlines)


class TrueMasks:
    """The learned map and planner, but true masks: one of the paper's ablations."""

    def __init__(self, learned: Perception, world: World) -> None:
        self._learned, self._world, self.config = learned, world, learned.config
        self.digest = f"{learned.digest} with true masks"

    def perceive(
        self, observation: Observation, window: Window, previous: Array, pair: Pair | None
    ) -> Percept:
        percept = self._learned.perceive(observation, window, previous, pair)
        truth = pixel_labels(self._world.view(), self.config.label_size)
        view = replace(percept.view, category=truth.category, edge=truth.edge)
        objects = _exact_objects(truth, view, len(self.config.categories))
        return replace(
            percept, view=view, objects=objects, outlines=truth.outlines, names_held=True
        )


def _exact_objects(truth: PixelLabels, view: DenseView, count: int) -> FrameObjects:
    """As with the networks, `Held` wins on the held object, and what it is comes second."""
    each = np.eye(count, dtype=np.float32)
    logits = 40 * each[view.category]
    logits[truth.held_category > 0] += 20 * each[truth.held_category[truth.held_category > 0]]
    return FrameObjects.of_patches(view.category, view.edge, logits, view.points)


def true_manipulability(features: Array) -> Array:
    return features[:, _BEST_REACH]


class TrueLanguage:
    """The true goal. Where its objects lie is still guessed from the words."""

    def __init__(self, goal: Goal | None, parser: GoalParser) -> None:
        if goal is None:
            raise InputError("the language oracle needs a goal, and this episode's is secret")
        self._goal, self.vocabulary, self.whereabouts = goal, parser.vocabulary, parser.whereabouts

    def rank(self, instruction: Instruction) -> tuple[RankedGoal, ...]:
        return (RankedGoal(self._goal, 1.0),)

    understand = rank
