"""What the scene model knows after a frame."""

from dataclasses import dataclass

from scout.core.arrays import Array, Bytes, Mask
from scout.core.geometry import Point, Pose2D

NEVER_SEEN_DM = 255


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
    """Sightings of one category at one place. `score` is the belief that it is real, 0 to 1."""

    id: int
    category: str
    position: Point
    radius_m: float
    score: float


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
