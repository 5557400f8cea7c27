"""The YAML files that reproduce the shipped weights."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from scout.core.files import read_yaml, reading, shipped
from scout.core.settings import Settings
from scout.networks.config import NetworkConfig

_PRESETS = {
    "compact": "perception.yaml",
    "paper": "perception-paper.yaml",
    "finetune": "perception-finetune.yaml",
}
Share = Annotated[float, Field(ge=0, le=1)]


class Section(Settings):
    @classmethod
    def read(cls, path: Path) -> Self:
        with reading(path):
            return cls.model_validate(read_yaml(path))


class CollectConfig(Section):
    """A visit is one arrangement and one look of a room. Counts are for each room."""

    held_out_rooms: tuple[int, ...] = ()
    visits: PositiveInt = 1
    kitchen_visits: PositiveInt = 1
    generated_shards: NonNegativeInt = 0
    stills_a_visit: PositiveInt = 24
    walk_length: PositiveInt = 12  # in frames
    walk_stride: PositiveInt = 1  # the most steps between them, so that few frames span a long walk
    robot_share: Share = 0.0  # of the visits: another lens and height, and any yaw
    expert_share: NonNegativeFloat = 0.0  # replays of an expert's plan, for each visit
    agent_share: NonNegativeFloat = 0.0  # the agent's own attempts, for each visit
    agent_steps: PositiveInt = 200


class LoopConfig(Section):
    steps: NonNegativeInt
    batch: PositiveInt  # for each process
    learning_rate: PositiveFloat
    backbone_rate: NonNegativeFloat = 0.2  # times the learning rate
    optimizer: Literal["adamw", "muon"] = "adamw"


class ImageLoopConfig(LoopConfig):
    pretrained: bool = True  # start from ImageNet weights, fetched from Hugging Face
    crop_size: Annotated[int, Field(gt=0, multiple_of=32)]
    whole_frame_share: Share
    whole_frames_after: Share = 1.0  # of the steps. Ending on whole frames fits the norms to them
    # Modules of the image network. ImageNet's edge filters serve, and cost most to train.
    frozen: tuple[str, ...] = ("backbone.conv1", "backbone.bn1", "backbone.layer1")


class MapLoopConfig(LoopConfig):
    walks: PositiveInt  # at most. Unless `joint`, each frame takes 0.4 MB on the device
    length: PositiveInt = 12  # of a walk, in frames
    joint: bool = False  # the image network learns too
    mask_loss: Literal["softmax", "binary"] = "softmax"
    mask_weight: NonNegativeFloat = 1.0  # lambda of SCOUT eq. 7
    overlap_weight: NonNegativeFloat = 0.0  # of a soft IoU, which makes rare categories count


class PerceptionConfig(Section):
    seed: NonNegativeInt
    network: NetworkConfig
    collect: CollectConfig = CollectConfig()
    image: ImageLoopConfig
    map: MapLoopConfig = MapLoopConfig(steps=0, batch=1, learning_rate=1, walks=1)

    @classmethod
    def named(cls, preset_or_path: str) -> Self:
        preset = _PRESETS.get(preset_or_path.lower())
        return cls.read(shipped("config") / preset if preset else Path(preset_or_path))
