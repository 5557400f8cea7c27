"""What perception makes of one frame, before any of it is remembered."""

from dataclasses import dataclass
from typing import Protocol

from scout.core.action import Observation
from scout.core.arrays import Array, Mask
from scout.networks.config import NetworkConfig
from scout.scene.evidence import DenseView
from scout.scene.objects import FrameObjects
from scout.scene.outlines import Shares
from scout.scene.parallax import Pair
from scout.scene.window import Window


@dataclass(frozen=True, eq=False)
class Percept:
    view: DenseView
    objects: FrameObjects
    cell_features: Array  # (rows, columns, channels), for the window
    cell_categories: Array  # (rows, columns, categories) probabilities
    cell_fits: Array  # (rows, columns) probabilities
    cell_hits: Mask  # (rows, columns): some pixel shows a surface there
    planner_features: Array
    outlines: Shares | None = None  # until the next frame
    names_held: bool = True  # the held object's second category is what it is


class Perception(Protocol):
    config: NetworkConfig

    @property
    def digest(self) -> str:
        """Tells apart models whose features mean different things."""

    def perceive(
        self, observation: Observation, window: Window, previous: Array, pair: Pair | None
    ) -> Percept:
        """`previous` holds the features that the window's cells had before this frame."""
