"""A room as the simulator takes it, whether it was loaded or generated. The floor is at z = 0."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from scout.core.arrays import Array, Bytes
from scout.core.geometry import Point, Viewpoint, transform_points
from scout.worlds.boxes import Boxes

Color = tuple[float, float, float]
State = Literal["open", "closed", "on", "off"]


@dataclass(frozen=True, eq=False)
class Material:
    """Colours are sRGB. A blended material with no opacity shows in instance masks only."""

    color: Color
    texture: Bytes | None = None  # (height, width, 4), repeating
    emission: Color = (0.0, 0.0, 0.0)
    metallic: float = 0.0
    roughness: float = 0.8
    opacity: float = 1.0
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"


@dataclass(frozen=True, eq=False)
class Primitive:
    """Triangles, counter-clockwise from outside, of one material."""

    positions: Array  # (v, 3)
    normals: Array  # (v, 3)
    uvs: Array  # (v, 2)
    triangles: Array  # (t, 3) indices
    material: Material
    material_on: Material | None = None  # replaces it while the object is switched on


@dataclass(frozen=True, eq=False)
class Part:
    """A rigid piece of an object. In a state that `poses` names, that 4x4 pose replaces `rest`."""

    primitives: tuple[Primitive, ...] = ()
    colliders: Boxes = field(default_factory=Boxes)
    receptacles: Boxes = field(default_factory=Boxes)  # things rest at a box's bottom
    visibility_points: Array = field(default_factory=lambda: np.empty((0, 3)))
    rest: Array = field(default_factory=lambda: np.eye(4))
    poses: dict[State, Array] = field(default_factory=dict)

    @cached_property
    def bounds(self) -> Boxes:
        """One box around the meshes, or none."""
        if not self.primitives:
            return Boxes()
        points = np.concatenate([primitive.positions for primitive in self.primitives])
        return Boxes.between(points.min(0), points.max(0))


@dataclass(frozen=True, eq=False)
class Model:
    """A kind of object. Models that can be picked up stand upright in their own frame.

    `properties` holds any of pickupable, receptacle, openable, toggleable and sliceable.
    """

    category: str
    parts: tuple[Part, ...]
    properties: frozenset[str] = frozenset()
    starts_open: bool = False
    starts_on: bool = False
    accepts: frozenset[str] = frozenset()  # if any: the only categories that its one slot takes
    slot: Array | None = None  # and the pose that they get
    slices: tuple[tuple["Model", Array], ...] = ()  # pieces, posed relative to the whole
    stand_in: bool = False  # a simple shape in place of a mesh that wasn't available
    footprint_m: tuple[float, float] | None = None  # that it needs when put down, if not its size
    # Unseen walls within its volumes: which volume, which side (-x, -y, +x, +y), and how far in.
    walls_m: tuple[tuple[int, int, float], ...] = ()

    @cached_property
    def bounds(self) -> Boxes:
        """One box around all parts at rest."""
        corners = [
            transform_points(part.rest, (part.bounds or part.colliders).corners().reshape(-1, 3))
            for part in self.parts
        ]
        points = np.concatenate(corners)
        if not len(points):
            points = np.zeros((1, 3))
        return Boxes.between(points.min(0), points.max(0))


@dataclass(frozen=True, eq=False)
class Placement:
    """One copy of a model at a 4x4 pose. As in ALFRED, the id contains the category."""

    id: str
    model: Model
    pose: Array


@dataclass(frozen=True)
class Light:
    """A point light fades to nothing at `range_m`. A spot is one with a cone under a full turn."""

    kind: Literal["directional", "point", "spot"]
    color: Color  # times the intensity
    position: Point = Point(0.0, 0.0, 0.0)
    direction: Point = Point(0.0, 0.0, -1.0)
    range_m: float = 10.0
    cone_rad: float = 0.0
    shadow_strength: float = 0.0
    switch: str = ""  # the id of the lamp that turns it on; always on if empty


@dataclass(frozen=True, eq=False)
class Room:
    name: str
    fixtures: tuple[Placement, ...]  # walls, floor and all else that can't be picked up
    free_cells: frozenset[tuple[int, int]]  # where the robot may stand: (x, y) / 0.25 m
    lights: tuple[Light, ...]
    ambient: tuple[Color, Color, Color]  # from above, from the sides, from below
    light_gain: float = 1.0  # dims or brightens every light but the lamps


@dataclass(frozen=True, eq=False)
class Scenario:
    """A room at the start of an episode."""

    room: Room
    movables: tuple[Placement, ...]
    start: Viewpoint
    toggles: dict[str, bool] = field(default_factory=dict)  # category -> switched on
