"""What the scene model knows after a frame."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from scout.core.arrays import Array, Bytes, Mask
from scout.core.boxes import gaps_to_boxes
from scout.core.geometry import Point, Pose2D

NEVER_SEEN_DM = 255
_LANDMARK, _BESIDE_M = 0.2, 0.4  # kinds of table are easily mistaken for one another


@dataclass(frozen=True, eq=False)
class SemanticGrid:
    """The explored part of the map. Layers are (rows, columns): rows along y, columns along x.

    Cell (row, column) is centred on (first_column + column, first_row + row) * cell_m.
    """

    cell_m: float
    first_column: int
    first_row: int
    fits: Bytes  # probability that the robot fits here, from 1 to 255; 0 where unobserved
    category: Bytes  # index of the likeliest category
    confidence: Bytes  # its probability, out of 255
    seen_from_dm: Bytes  # the closest range at which it was in view, or NEVER_SEEN_DM

    def index_of(self, place: Pose2D) -> tuple[int, int] | None:
        """The row and column of the cell there, if the grid reaches so far."""
        row = round(place.y / self.cell_m) - self.first_row
        column = round(place.x / self.cell_m) - self.first_column
        rows, columns = self.fits.shape
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None


@dataclass(frozen=True)
class RememberedObject:
    """One object. `score` is the belief, from 0 to 1, that it is real and of this category."""

    id: int
    category: str
    position: Point  # the middle of what has shown
    radius_m: float  # of what shows in a frame
    score: float
    box: tuple[Point, Point] = (Point(0, 0, 0), Point(0, 0, 0))  # the whole: low and high corner
    alternatives: tuple[tuple[str, float], ...] = ()  # what else it may be, and the beliefs
    parts: tuple[Point, ...] = ()  # places on a piece of furniture
    features: Array | None = field(default=None, compare=False)  # its fused query. Not sent by ROS

    @property
    def beliefs(self) -> tuple[tuple[str, float], ...]:
        return (self.category, self.score), *self.alternatives

    def belief(self, categories: Collection[str]) -> float:
        """That it is of one of these."""
        return sum(score for name, score in self.beliefs if name in categories)

    def is_beside(self, categories: Collection[str], others: Iterable["RememberedObject"]) -> bool:
        """Whether it is on, in or next to a believed object of one of these."""
        boxes = [it.box for it in others if it is not self and it.belief(categories) >= _LANDMARK]
        gaps_m = gaps_to_boxes(np.array(self.position), np.reshape(boxes, (-1, 2, 3)))
        return bool((gaps_m < _BESIDE_M).any())


@dataclass(frozen=True)
class Frontier:
    """A pose that would show a part of the room from close by for the first time."""

    pose: Pose2D
    cost: float  # of getting there, in steps
    cells: tuple[float, ...]  # how many of each category it would show
    unseen: float  # and how many that no frame has shown yet


@dataclass(frozen=True, eq=False)
class SceneState:
    """Everything that follows from the frames up to `stamp_ns`.

    `features` is (categories, channels) float32, pooled for the short-term planner.
    """

    stamp_ns: int
    grid: SemanticGrid
    objects: tuple[RememberedObject, ...]
    features: Array


@dataclass(frozen=True, eq=False)
class Detection:
    """One instance in a frame. `reach` is the probability that it is close enough to act on."""

    category: str
    mask: Mask
    position: Point
    score: float
    reach: float
