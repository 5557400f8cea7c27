"""What perception makes of one frame, before any of it is remembered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from scipy.special import softmax

from scout.core.action import Observation
from scout.core.arrays import Array, Mask
from scout.networks.config import NetworkConfig
from scout.scene.evidence import DenseView
from scout.scene.window import Window


@dataclass(frozen=True, eq=False)
class Percept:
    view: DenseView
    pixels: Array  # (height, width, channels) 2D object features
    queries: Array  # (categories, channels) 3D object queries
    query_bias: Array  # (categories,)
    cell_features: Array  # (rows, columns, channels), for the window
    cell_categories: Array  # (rows, columns, categories) probabilities
    cell_fits: Array  # (rows, columns) probabilities
    cell_hits: Mask  # (rows, columns): some pixel shows a surface there
    planner_features: Array
    outlines: Callable[[], Array | None] = lambda: None  # `shares` for scene.outlines, if any

    @cached_property
    def pixel_probabilities(self) -> Array:
        return self.classify(self.pixels)

    def classify(self, features: Array) -> Array:
        """(..., channels) pixel features -> (..., categories) probabilities."""
        probabilities: Array = softmax(self.logits(features), axis=-1)
        return probabilities

    def logits(self, features: Array) -> Array:
        logits: Array = features @ self.queries.T + self.query_bias
        return logits


class Perception(Protocol):
    config: NetworkConfig

    def perceive(self, observation: Observation, window: Window, previous: Array) -> Percept:
        """`previous` holds the features that the window's cells had before this frame."""
