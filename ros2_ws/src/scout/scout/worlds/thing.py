"""One object in a running simulation: a model, a pose and a state."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import transform_points
from scout.worlds.boxes import Boxes
from scout.worlds.room import Part, Placement, Primitive
from scout.worlds.triangles import Triangles


class Shape:
    """A thing's geometry in the room's frame, for as long as it doesn't move or change state."""

    def __init__(self, parts: list[tuple[Part, Array]]) -> None:
        self.parts = parts

    @cached_property
    def colliders(self) -> Boxes:
        return Boxes.joined(part.colliders.moved(pose) for part, pose in self.parts)

    @cached_property
    def moving_colliders(self) -> Boxes:
        return Boxes.joined(part.colliders.moved(pose) for part, pose in self.parts if part.poses)

    @cached_property
    def receptacles(self) -> Boxes:
        return Boxes.joined(part.receptacles.moved(pose) for part, pose in self.parts)

    @cached_property
    def visibility_points(self) -> Array:
        return np.concatenate([transform_points(m, it.visibility_points) for it, m in self.parts])

    @cached_property
    def corners(self) -> Array:
        """(2, 3): the low and high corner of an upright box around the meshes."""
        boxes = Boxes.joined((it.bounds or it.colliders).moved(pose) for it, pose in self.parts)
        points = boxes.corners().reshape(-1, 3) if boxes else self.parts[0][1][None, :3, 3]
        return np.array([points.min(0), points.max(0)])

    @cached_property
    def triangles(self) -> Array:
        """(n, 3, 3), less what shows only while the thing is on, such as water."""
        return self._triangles(lambda it: bool(it.material.opacity or not it.material_on))

    @cached_property
    def drawn(self) -> Triangles:
        """The triangles, less those that show only in instance masks."""
        return Triangles(self._triangles(lambda it: it.material.opacity > 0))

    def _triangles(self, wanted: Callable[[Primitive], bool]) -> Array:
        groups = [
            transform_points(pose, primitive.positions)[primitive.triangles]
            for part, pose in self.parts
            for primitive in filter(wanted, part.primitives)
        ]
        return np.concatenate([np.empty((0, 3, 3)), *groups])


class Thing:
    def __init__(self, placement: Placement) -> None:
        self.id, self.model = placement.id, placement.model
        self.category, self.properties = self.model.category, self.model.properties
        self.pose = placement.pose
        self.is_open, self.is_on = self.model.starts_open, self.model.starts_on
        self._pose_parts()

    @property
    def pickupable(self) -> bool:
        return "pickupable" in self.properties

    def move_to(self, pose: Array) -> None:
        self.pose = pose
        self._pose_parts()

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self._pose_parts()

    def switch(self, is_on: bool) -> None:
        self.is_on = is_on
        self._pose_parts()

    def _pose_parts(self) -> None:
        def local(part: Part) -> Array:
            switched = part.poses.get("on" if self.is_on else "off", part.rest)
            return part.poses.get("open" if self.is_open else "closed", switched)

        self.shape = Shape([(part, self.pose @ local(part)) for part in self.model.parts])
