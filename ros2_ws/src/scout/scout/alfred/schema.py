"""The parts of ALFRED's files that SCOUT reads, each checked when it is first needed."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    RootModel,
    ValidationError,
    model_validator,
)

from scout.alfred.conventions import IMAGE_SIZE
from scout.core.action import Verb
from scout.core.errors import InputError
from scout.core.files import reading
from scout.core.goal import TaskType
from scout.core.grid import MOTIONS

MAX_FILE_BYTES = 32 * 2**20

Coordinate = Annotated[float, Field(gt=-1000, lt=1000)]  # metres or degrees


def read_as[Model: BaseModel](model: type[Model], path: Path) -> Model:
    with reading(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"larger than {MAX_FILE_BYTES // 2**20} MB")
        return parse_as(model, path.read_text("utf-8-sig"), str(path))


def parse_as[Model: BaseModel](model: type[Model], text: str, source: str) -> Model:
    """The error is one line: the source, the first bad field, and what is wrong with it."""
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        cause = f"{field} is missing" if first["type"] == "missing" else f"{field}: {first['msg']}"
        raise InputError(f"{source}: {cause.removeprefix(': ')}") from error


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class SplitEntry(_Part):
    task: str = Field(min_length=1)
    repeat_idx: NonNegativeInt


class Splits(RootModel[dict[str, list[SplitEntry]]]):
    pass


class Annotation(_Part):
    task_desc: str
    high_descs: tuple[str, ...]


class Words(_Part):
    annotations: list[Annotation] = Field(validation_alias=AliasPath("turk_annotations", "anns"))


class GoalParameters(_Part):
    object_target: str = Field(min_length=1)
    parent_target: str
    mrecep_target: str
    toggle_target: str
    object_sliced: bool


class Answer(_Part):
    """What the scorer needs, and the test splits withhold."""

    task_type: TaskType
    pddl_params: GoalParameters
    steps: list[_Part] = Field(validation_alias=AliasPath("plan", "low_actions"))


class Vector(_Part):
    x: Coordinate
    y: Coordinate
    z: Coordinate


class ObjectPose(_Part):
    objectName: str
    position: Vector
    rotation: Vector


class ObjectToggle(_Part):
    objectType: str
    isOn: bool


class Teleport(Vector):
    action: Literal["TeleportFull"]
    rotation: Coordinate
    horizon: Coordinate
    rotateOnTeleport: bool = True


class Scene(_Part):
    """In Unity's axes and under its names, as it goes over the wire."""

    scene_num: NonNegativeInt
    dirty_and_empty: bool
    object_poses: list[ObjectPose] = Field(max_length=1000)
    object_toggles: list[ObjectToggle]
    init_action: Teleport


class SceneFile(_Part):
    scene: Scene


class Step(_Part):
    verb: Annotated[Verb, BeforeValidator(lambda name: str(name).partition("_")[0])] = Field(
        validation_alias=AliasPath("discrete_action", "action")
    )
    runs: list[tuple[NonNegativeInt, NonNegativeInt]] | None = Field(
        None, validation_alias=AliasPath("discrete_action", "args", "mask")
    )
    object_id: str = Field("", validation_alias=AliasPath("api_action", "objectId"))
    receptacle_id: str = Field("", validation_alias=AliasPath("api_action", "receptacleObjectId"))

    @model_validator(mode="after")
    def _interactions_have_a_target(self) -> Self:
        if self.verb not in MOTIONS and (self.runs is None or not self.object_id):
            raise ValueError(f"{self.verb} has no mask or no objectId")
        if any(start + length > IMAGE_SIZE**2 for start, length in self.runs or ()):
            raise ValueError("the mask runs past the image")
        return self


class Plan(_Part):
    steps: list[Step] = Field(validation_alias=AliasPath("plan", "low_actions"))


class Deed(_Part):
    verb: str = Field(validation_alias=AliasPath("planner_action", "action"))
    object_id: str = Field("", validation_alias=AliasPath("planner_action", "objectId"))
    category: str = Field("", validation_alias=AliasPath("planner_action", "coordinateObjectId", 0))
    source: str = Field(
        "", validation_alias=AliasPath("planner_action", "coordinateReceptacleObjectId", 0)
    )


class Outline(_Part):
    deeds: list[Deed] = Field(validation_alias=AliasPath("plan", "high_pddl"))
