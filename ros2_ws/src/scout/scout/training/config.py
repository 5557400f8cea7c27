"""The YAML files that reproduce the shipped weights."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from scout.core.files import read_yaml, reading
from scout.networks.config import NetworkConfig


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def read(cls, path: Path) -> Self:
        with reading(path):
            return cls.model_validate(read_yaml(path))


class CollectConfig(Section):
    """A visit is one arrangement and one look of a room."""

    held_out_rooms: tuple[int, ...]
    visits: PositiveInt
    kitchen_visits: PositiveInt
    generated_shards: int
    stills_a_visit: PositiveInt
    walk_length: PositiveInt


class LoopConfig(Section):
    steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat


class ImageLoopConfig(LoopConfig):
    pretrained: bool = True  # start from ImageNet weights, fetched from Hugging Face
    crop_size: PositiveInt
    whole_frame_share: float


class MapLoopConfig(LoopConfig):
    walks: PositiveInt  # at most; each frame of them takes 0.4 MB of memory


class PerceptionConfig(Section):
    seed: int
    network: NetworkConfig
    collect: CollectConfig
    image: ImageLoopConfig
    map: MapLoopConfig
