"""The sizes and switches of SCOUT's networks. Imports no torch, so that nodes can read it."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from scout.core.categories import CATEGORIES
from scout.core.errors import InputError

PIXEL_STRIDE = 4  # image pixels a side, for each pixel of the dense outputs
RAY_CHANNELS = 4
HEIGHT_BANDS_M = (0.08, 0.35, 0.7, 1.1)  # the borders between bands of lifted points
PILLAR_CUES = 5
IMAGE_STATISTICS = 5
OUTLINE_BLOCKS = 128  # in one run of the outline engine
MAX_CATEGORIES = 256  # labels are bytes

_Cells = Annotated[int, Field(ge=2, le=160)]


class NetworkConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    backbone: str = "resnet18.tv_in1k"
    image_size: Annotated[int, Field(ge=32, le=1024, multiple_of=32)] = 288
    pyramid_channels: tuple[int, int, int, int] = (64, 64, 96, 128)  # strides 4, 8, 16 and 32
    outlines: bool = False  # a head that redraws masks at the image's own resolution
    floor_prior: bool = False  # depth is predicted relative to where each ray meets the floor
    context: bool = False  # more layers on the pyramid's coarse levels, and attention on the last
    object_queries: Annotated[int, Field(ge=0, le=200)] = 0  # MTU3D's: the most in one frame
    object_channels: Annotated[int, Field(gt=0, multiple_of=4)] = 128
    object_layers: PositiveInt = 2
    parallax: bool = False  # an earlier frame corrects each object's depth
    added_categories: tuple[str, ...] = ()  # beyond ALFRED's. They get masks, but aren't mapped

    cell_m: PositiveFloat = 0.25
    window_rows: _Cells = 16  # the cells that a frame may update
    window_columns: _Cells = 17
    # The window is the whole map, fixed about its origin, with a learned query for each cell.
    # If not, it lies ahead of the camera, and queries are made from predicted depth.
    dense_grid: bool = False
    pillar_heights_m: tuple[float, ...] = (0.0, 0.25, 0.55, 0.85, 1.15, 1.5)
    scene_channels: PositiveInt = 64
    tallies: bool = False  # each cell also keeps a running mean of what was seen in it
    recall: bool = False  # object queries attend to the cells under them, and their tallies
    layers: PositiveInt = 1
    heads: PositiveInt = 4
    spatial_points: PositiveInt = 1
    temporal_points: PositiveInt = 4
    planner_backbone: str | None = None  # the short-term planner's own; else it reuses features

    # The paper's ablations.
    spatial_attention: bool = True
    temporal_attention: bool = True
    scene_queries: bool = True  # if not, mask queries are static

    @property
    def label_size(self) -> int:
        return self.image_size // PIXEL_STRIDE

    @property
    def state_channels(self) -> int:
        """Of a map cell: its features, then any tallies and their weights."""
        return self.scene_channels + 2 * len(CATEGORIES) * self.tallies

    @property
    def tally_channels(self) -> slice:
        """Where a cell keeps each category's running mean."""
        return slice(self.scene_channels, self.scene_channels + len(CATEGORIES))

    @property
    def vote_channels(self) -> int:
        """Of a map cell: pixels of each category and height band, then any parallax's sureness."""
        return len(CATEGORIES) + len(HEIGHT_BANDS_M) + 1 + self.parallax

    @property
    def categories(self) -> tuple[str, ...]:
        return CATEGORIES + self.added_categories

    def adding(self, categories: tuple[str, ...]) -> Self:
        """With these as its added categories."""
        if len(categories) > (room := MAX_CATEGORIES - len(CATEGORIES)):
            raise InputError(f"{len(categories)} new categories are too many: the limit is {room}")
        return self.model_copy(update={"added_categories": categories})

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.scene_channels % self.heads:
            raise ValueError("scene_channels must be a multiple of heads")
        if self.tallies and self.dense_grid:
            raise ValueError("tallies need predicted depth, which a dense grid doesn't use")
        if self.recall and not (self.tallies and self.object_queries):
            raise ValueError("recall needs tallies and object_queries")
        if self.parallax and not self.object_queries:
            raise ValueError("parallax needs object_queries")
        if not len(set(self.categories)) == len(self.categories) <= MAX_CATEGORIES:
            raise ValueError(f"categories must be distinct, and at most {MAX_CATEGORIES}")
        return self
