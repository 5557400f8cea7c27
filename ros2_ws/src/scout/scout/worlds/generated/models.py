"""Turns shapes into the simulator's parts and fixtures."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from scout.core.arrays import Array
from scout.worlds.boxes import Boxes
from scout.worlds.generated.paints import WHITE
from scout.worlds.generated.shapes import Shape, box, translation
from scout.worlds.room import Material, Model, Part, Placement, Primitive

Unit = list[Placement]  # fixtures that stand together, facing +y
NOTHING = Shape()
_POINT_COUNT = 16
_CORNER_WEIGHTS = np.random.default_rng(0).dirichlet((2, 2, 2), _POINT_COUNT)
_VOLUME_GRID = np.array([(x, y, -0.8) for x in (-0.6, 0.0, 0.6) for y in (-0.3, 0.6)])


def space(width: float, depth: float, height: float = 0.35) -> Shape:
    """A receptacle volume, which is placed like a shape but never drawn."""
    return box(WHITE, width, depth, height)


def part(shape: Shape, spaces: Shape = NOTHING) -> Part:
    primitives, volumes = shape.primitives(), spaces.colliders()
    points = np.concatenate([_surface_points(primitives), points_in(volumes)])
    return Part(primitives, shape.colliders(), volumes, points)


def points_in(volumes: Boxes) -> Array:
    """Visibility points near the bottoms of upright volumes."""
    offsets = (volumes.halves[:, None] * _VOLUME_GRID) @ volumes.axes.transpose(0, 2, 1)
    points: Array = (volumes.centres[:, None] + offsets).reshape(-1, 3)
    return points


def fixture(
    category: str,
    shape: Shape,
    spaces: Shape = NOTHING,
    *,
    door: tuple[Shape, Shape, Array] | None = None,
    switched: tuple[Material, Material] | None = None,
) -> Unit:
    """A fixture whose origin is at its centre.

    `door` is a moving shape, the volumes that move with it, and the motion that opens it.
    `switched` is a material of the shape or door, and what it becomes when switched on.
    """
    pose = translation(*np.mean(shape.span(), axis=0))
    inward = np.linalg.inv(pose)
    parts = [part(shape.moved(inward), spaces.moved(inward))]
    if door:
        leaf, carried, motion = door
        moving = part(leaf.moved(inward), carried.moved(inward))
        parts.append(replace(moving, poses={"closed": np.eye(4), "open": inward @ motion @ pose}))
    if switched:
        parts = [_with_switch(each, *switched) for each in parts]
    traits = {
        "receptacle": any(each.receptacles for each in parts),
        "openable": door,
        "toggleable": switched,
    }
    properties = frozenset(name for name, present in traits.items() if present)
    return [Placement(category, Model(category, tuple(parts), properties), pose)]


def moved(unit: Unit, matrix: Array) -> Unit:
    return [replace(placement, pose=matrix @ placement.pose) for placement in unit]


def shifted(unit: Unit, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Unit:
    return moved(unit, translation(x, y, z))


def colliders_of(placements: Iterable[Placement]) -> Boxes:
    """In the room's frame, with doors closed."""
    return Boxes.joined(p.colliders.moved(it.pose) for it in placements for p in it.model.parts)


def volumes_of(placement: Placement) -> Boxes:
    return Boxes.joined(each.receptacles for each in placement.model.parts).moved(placement.pose)


def _with_switch(each: Part, off: Material, on: Material) -> Part:
    primitives = (replace(p, material_on=on) if p.material is off else p for p in each.primitives)
    return replace(each, primitives=tuple(primitives))


def _surface_points(primitives: tuple[Primitive, ...]) -> Array:
    """Spread by area over the faces that are not turned to the floor or to the wall behind."""
    drawn = [primitive for primitive in primitives if primitive.material.opacity]
    corners = np.concatenate([primitive.positions[primitive.triangles] for primitive in drawn])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    total = np.cumsum(areas * (normals[:, 1:].min(1) > -0.7 * areas))
    chosen = np.searchsorted(total, (np.arange(_POINT_COUNT) + 0.5) / _POINT_COUNT * total[-1])
    points: Array = (corners[chosen] * _CORNER_WEIGHTS[..., None]).sum(1)
    return points
