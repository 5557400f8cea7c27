"""A room while it is being built, in SCOUT's axes. Heights are above Unity's origin."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import transform_points
from scout.datasets.paints import Paint
from scout.worlds.boxes import Boxes
from scout.worlds.generated.shapes import rotation, translation
from scout.worlds.room import Material, Model, Part, Placement, Primitive, State
from scout.worlds.thing import Thing

_GREY = Material((0.5, 0.5, 0.5))


class Gap(NamedTuple):
    """Where a mesh from a file that is left out would have been drawn."""

    name: str
    pose: Array  # in the item's frame
    paints: list[Paint]


@dataclass(eq=False)
class Body:
    """A rigid piece of an item. `rest` and `poses` place it there; all else is in its own frame."""

    name: str
    rest: Array = field(default_factory=lambda: np.eye(4))
    poses: dict[State, Array] = field(default_factory=dict)
    primitives: list[Primitive] = field(default_factory=list)
    colliders: Boxes = field(default_factory=Boxes)
    receptacles: Boxes = field(default_factory=Boxes)
    visibility_points: list[Array] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


@dataclass(eq=False)
class Item:
    """One of AI2-THOR's objects, or the structure. Bodies after the first are moving parts."""

    name: str
    category: str
    pose: Array
    bodies: list[Body]
    properties: set[str] = field(default_factory=set)
    notes: dict[str, Any] = field(
        default_factory=dict
    )  # written to the node's `extras` as they are
    outline: Boxes = field(default_factory=Boxes)  # AI2-THOR's box around it, when it is closed
    slot: Array | None = None
    part_of: "Item | None" = None
    basin: "Item | None" = None
    controls: list["Item"] = field(default_factory=list)
    slices: list["Item"] = field(default_factory=list)
    hidden: bool = False

    @property
    def position(self) -> Array:
        return self.pose[:3, 3]

    @property
    def pickupable(self) -> bool:
        return "pickupable" in self.properties

    @property
    def has_mesh(self) -> bool:
        return any(body.primitives for body in self.bodies)

    def triangles(self) -> Array:
        """(n, 3, 3), in its own frame, as it was saved."""
        return np.concatenate([transform_points(it.rest, _triangles(it)) for it in self.bodies])

    def bounds(self) -> Array:
        """(2, 3): the low and high corner of its meshes, in its own frame."""
        return span(self.triangles())

    def colliders(self) -> Boxes:
        """In the room's frame."""
        return Boxes.joined(body.colliders.moved(self.pose @ body.rest) for body in self.bodies)

    def model(self) -> Model:
        """Its bare shape, for the simulator's own tools."""
        parts = (
            Part(bare(_triangles(body)), rest=body.rest, poses=body.poses) for body in self.bodies
        )
        is_open, is_on = (self.notes.get(flag, False) for flag in ("isOpen", "isOn"))
        return Model(self.category, tuple(parts), starts_open=is_open, starts_on=is_on)

    def thing(self) -> Thing:
        return Thing(Placement(self.name, self.model(), self.pose))

    def motion(self, shift: Array, turn_deg: float = 0.0) -> Array:
        """The 4x4 transform of the room's frame that turns it on the spot and shifts it."""
        back = translation(*(self.position + shift))
        motion: Array = back @ rotation("z", turn_deg) @ translation(*-self.position)
        return motion


@dataclass(eq=False)
class Draft:
    """The first item is the structure."""

    items: list[Item]
    floor_m: float = 0.0
    ambient: dict[str, Array] = field(default_factory=dict)
    lights: list[dict[str, Any]] = field(default_factory=list)  # as the file names their fields

    def named(self, name: str) -> Item:
        for item in self.items:
            if item.name == name:
                return item
        raise ValueError(f"the scene has no object {name}: is this AI2-THOR 2.4.1?")

    def family(self, head: Item) -> list[Item]:
        """An item, then the drawers, shelves and basins that are built into it."""
        built_in = (it for it in self.items if it.part_of is head)
        return [head, *(member for it in built_in for member in self.family(it))]

    def siblings(self, item: Item) -> list[Item]:
        """The items of its category, itself too, in the furniture that it is built into."""
        alike = (it for it in self.items if it.category == item.category and it.has_mesh)
        return [it for it in alike if it.part_of is item.part_of]

    def move(self, head: Item, shift: Array, turn_deg: float = 0.0) -> None:
        if shift.any() or turn_deg:
            motion = head.motion(shift, turn_deg)
            for member in self.family(head):
                member.pose = motion @ member.pose
                member.notes["moved"] = True


def span(points: Array) -> Array:
    """(2, 3): the low and high corner of (..., 3) points."""
    flat = points.reshape(-1, 3)
    return np.array([flat.min(0), flat.max(0)])


def bare(corners: Array) -> tuple[Primitive, ...]:
    """(n, 3, 3) triangles as a mesh of which only the shape matters."""
    points = corners.reshape(-1, 3)
    triangles = np.arange(len(points)).reshape(-1, 3)
    return (Primitive(points, points, points[:, :2], triangles, _GREY),) if len(points) else ()


def _triangles(body: Body) -> Array:
    groups = (it.positions[it.triangles] for it in body.primitives)
    return np.concatenate([np.empty((0, 3, 3)), *groups])
