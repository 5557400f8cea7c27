"""What a room keeps in glTF's `extras`, and its conversion to the simulator's axes."""

import math
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel
from scipy.spatial.transform import Rotation

from scout.core.arrays import Array
from scout.core.geometry import Point
from scout.worlds.boxes import Boxes
from scout.worlds.room import Color, Light

VERSION = 1
MAX_LIGHTS = 64
FROM_GLTF = np.array([[0.0, 0, -1], [-1, 0, 0], [0, 1, 0]])  # glTF has y up and -z forward

Vector = tuple[float, float, float]
BoxRow = Annotated[list[float], Field(min_length=10, max_length=10)]
# Modelling programs make a line of text easier to type than a list.
Words = Annotated[
    frozenset[str],
    BeforeValidator(lambda it: it.replace(",", " ").split() if isinstance(it, str) else it),
]


@lru_cache(maxsize=4096)
def _rotations(quaternions: tuple[tuple[float, ...], ...]) -> Array:
    """Most are the same few quarter turns, and SciPy takes long over each call."""
    matrices: Array = Rotation.from_quat(quaternions).as_matrix()
    return matrices


class _Keys(BaseModel):
    """Other programs leave keys of their own in `extras`, which are ignored."""

    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _only_objects_have_keys(cls, value: object) -> object:
        return value if isinstance(value, dict) else {}


class Pose(BaseModel):
    model_config = _Keys.model_config

    translation: Vector = (0.0, 0.0, 0.0)
    rotation: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)
    scale: Vector = (1.0, 1.0, 1.0)
    matrix: Annotated[list[float], Field(min_length=16, max_length=16)] | None = None

    def converted(self) -> Array:
        if self.matrix:
            columns = np.reshape(self.matrix, (4, 4)).T
            linear, translation = columns[:3, :3], columns[:3, 3]
        else:
            linear = _rotations((self.rotation,))[0] * self.scale
            translation = np.array(self.translation)
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = FROM_GLTF @ linear @ FROM_GLTF.T, FROM_GLTF @ translation
        return pose


class NodeExtras(_Keys):
    """None is for what is left out, and may be derived."""

    category: str = ""
    properties: Words | None = None
    alfred_names: tuple[str, ...] = ()
    alfred_id: str = ""
    colliders: list[BoxRow] | None = None
    receptacles: list[BoxRow] | None = None
    visibility_points: tuple[Vector, ...] = ()
    accepts: Words = frozenset()
    attach_point: Pose | None = None
    is_open: bool = False
    is_on: bool = False
    slices: tuple[int, ...] = ()
    stand_in: bool = False
    open: Pose | None = None
    closed: Pose | None = None
    on: Pose | None = None
    off: Pose | None = None


class SavedLight(_Keys):
    type: Literal["directional", "point", "spot"]
    position: Vector = (0.0, 0.0, 0.0)
    direction: Vector = (0.0, -1.0, 0.0)
    color: Color = (1.0, 1.0, 1.0)
    intensity: float = 1.0
    range: float = Field(10.0, ge=1e-3)
    spot_angle: float = 30.0
    shadow_strength: float = 0.0
    on: bool = True
    switch: int | None = None

    def converted(self, floor_height_m: float, switch: str) -> Light:
        red, green, blue = (channel * self.intensity for channel in self.color)
        return Light(
            kind=self.type,
            color=(red, green, blue),
            position=Point(*(FROM_GLTF @ self.position - (0, 0, floor_height_m))),
            direction=Point(*(FROM_GLTF @ self.direction)),
            range_m=self.range,
            cone_rad=math.radians(self.spot_angle),
            shadow_strength=self.shadow_strength,
            switch=switch,
        )


class Ambient(_Keys):
    sky: Color = (0.64, 0.64, 0.64)
    equator: Color = (0.6, 0.6, 0.6)
    ground: Color = (0.54, 0.54, 0.54)


class SceneExtras(_Keys):
    room_version: int = VERSION
    floor_height: float | None = None
    lights: Annotated[list[SavedLight], Field(max_length=MAX_LIGHTS)] | None = None
    ambient: Ambient = Field(default_factory=Ambient)


def boxes_from(rows: list[list[float]] | None) -> Boxes:
    if not rows:
        return Boxes()
    table = np.array(rows, float)
    axes = FROM_GLTF @ _rotations(tuple(tuple(row[6:]) for row in rows)) @ FROM_GLTF.T
    return Boxes(table[:, :3] @ FROM_GLTF.T, table[:, 3:6] @ np.abs(FROM_GLTF.T), axes)
