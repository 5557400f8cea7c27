"""Low-poly solids that are moved and added together. Each starts centred, standing on z = 0."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import transform_points
from scout.worlds.boxes import Boxes
from scout.worlds.room import Material, Primitive

Triple = tuple[float, float, float]
_SIDES = 10


class _Mesh(NamedTuple):
    positions: Array
    normals: Array
    triangles: Array


class _Piece(NamedTuple):
    mesh: _Mesh
    material: Material
    matrix: Array
    solid: bool = True


def translation(x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def rotation(axis: str, degrees: float) -> Array:
    first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
    matrix = np.eye(4)
    cos, sin = (round(ratio(math.radians(degrees)), 12) for ratio in (math.cos, math.sin))
    matrix[first, first] = matrix[second, second] = cos
    matrix[first, second], matrix[second, first] = -sin, sin
    return matrix


def hinge(axis: str, degrees: float, through: Triple) -> Array:
    """A rotation about a line through a point."""
    motion: Array = translation(*through) @ rotation(axis, degrees)
    motion[:3, 3] -= motion[:3, :3] @ through
    return motion


@dataclass(frozen=True, eq=False)
class Shape:
    pieces: tuple[_Piece, ...] = ()

    def __add__(self, other: "Shape") -> "Shape":
        return Shape(self.pieces + other.pieces)

    def moved(self, matrix: Array) -> "Shape":
        return Shape(tuple(piece._replace(matrix=matrix @ piece.matrix) for piece in self.pieces))

    def at(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Shape":
        return self.moved(translation(x, y, z))

    def up(self, z: float) -> "Shape":
        return self.at(z=z)

    def turned(self, axis: str, degrees: float) -> "Shape":
        return self.moved(rotation(axis, degrees))

    def scaled(self, x: float, y: float, z: float) -> "Shape":
        return self.moved(np.diag((x, y, z, 1.0)))

    def paired(self, x: float = 0.0, y: float = 0.0) -> "Shape":
        """Two copies, either side of where it is."""
        return self.at(x, y) + self.at(-x, -y)

    def trim(self) -> "Shape":
        """The same, as decoration that nothing collides with."""
        return Shape(tuple(piece._replace(solid=False) for piece in self.pieces))

    def span(self) -> tuple[Array, Array]:
        """The lowest and the highest corner."""
        points = np.concatenate([_positions(piece) for piece in self.pieces])
        return points.min(0), points.max(0)

    def colliders(self) -> Boxes:
        """An axis-aligned box around each solid piece."""
        clouds = [_positions(piece) for piece in self.pieces if piece.solid]
        corners = np.array([(cloud.min(0), cloud.max(0)) for cloud in clouds]).reshape(-1, 2, 3)
        return Boxes.between(corners[:, 0], corners[:, 1])

    def primitives(self) -> tuple[Primitive, ...]:
        """One for each material."""
        groups: dict[Material, list[_Piece]] = {}
        for piece in self.pieces:
            groups.setdefault(piece.material, []).append(piece)
        return tuple(_merged(pieces) for pieces in groups.values())


def joined(shapes: Iterable[Shape]) -> Shape:
    return sum(shapes, Shape())


def box(paint: Material, width: float, depth: float, height: float) -> Shape:
    return Shape((_Piece(_cube(), paint, np.diag((width, depth, height, 1.0))),))


def lathe(paint: Material, *profile: tuple[float, float]) -> Shape:
    """Spins (radius, z) points, listed up the outside and down any inside, and caps both ends."""
    capped = ((0.0, profile[0][1]), *profile, (0.0, profile[-1][1]))
    return Shape((_Piece(_spun(capped), paint, np.eye(4)),))


def cylinder(paint: Material, radius: float, height: float) -> Shape:
    return lathe(paint, (1, 0), (1, 1)).scaled(radius, radius, height)


def ball(paint: Material, width: float, depth: float = 0.0, height: float = 0.0) -> Shape:
    """An ellipsoid; sizes left out equal the width."""
    size = np.diag((width, depth or width, height or width, 1.0))
    return Shape((_Piece(_sphere(1.0), paint, size),))


def cushion(paint: Material, width: float, depth: float, height: float) -> Shape:
    return Shape((_Piece(_sphere(0.4), paint, np.diag((width, depth, height, 1.0))),))


def ring(paint: Material, radius: float, thickness: float) -> Shape:
    inner, outer = radius - thickness / 2, radius + thickness / 2
    profile = ((inner, 0.0), (outer, 0.0), (outer, thickness), (inner, thickness), (inner, 0.0))
    return Shape((_Piece(_spun(profile), paint, np.eye(4)),))


def tub(paint: Material, width: float, depth: float, height: float, wall: float = 0.015) -> Shape:
    """A box with no top."""
    sides = box(paint, wall, depth, height - wall).paired(x=(width - wall) / 2)
    ends = box(paint, width - 2 * wall, wall, height - wall).paired(y=(depth - wall) / 2)
    return box(paint, width, depth, wall) + (sides + ends).up(wall)


def carcass(paint: Material, width: float, depth: float, height: float) -> Shape:
    """A box with no front, which is towards +y."""
    return tub(paint, width, height, depth).turned("x", -90).at(0, -depth / 2, height / 2)


def _positions(piece: _Piece) -> Array:
    return transform_points(piece.matrix, piece.mesh.positions)


def _merged(pieces: list[_Piece]) -> Primitive:
    positions = np.concatenate([_positions(piece) for piece in pieces])
    inverses = np.linalg.inv([piece.matrix[:3, :3] for piece in pieces])
    normals = np.concatenate([p.mesh.normals @ inverses[i] for i, p in enumerate(pieces)])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    starts = np.cumsum([0] + [len(piece.mesh.positions) for piece in pieces])
    triangles = np.concatenate([p.mesh.triangles + starts[i] for i, p in enumerate(pieces)])
    # Textures are projected along whichever axis a vertex faces most.
    plane = np.array([(1, 2), (0, 2), (0, 1)])[np.abs(normals).argmax(1)]
    uvs = np.take_along_axis(positions, plane, axis=1)
    return Primitive(positions, normals, uvs, triangles, pieces[0].material)


@cache
def _cube() -> _Mesh:
    face = np.array([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)]) / 2
    faces = np.array([np.roll(face * (s, 1, s), k, axis=1) for k in range(3) for s in (1, -1)])
    normals = np.repeat(2 * faces.mean(1), 4, axis=0)
    triangles = 4 * np.arange(6)[:, None, None] + np.array([(0, 1, 2), (0, 2, 3)])
    return _Mesh(faces.reshape(-1, 3) + np.array((0, 0, 0.5)), normals, triangles.reshape(-1, 3))


@cache
def _sphere(roundness: float) -> _Mesh:
    """Of unit size. Below a roundness of 1 it swells towards a cube."""
    angles = np.linspace(0, math.pi, 7)
    points, _, triangles = _spun(tuple((round(math.sin(a), 9), -math.cos(a)) for a in angles), 12)
    points = points.round(9)
    positions, normals = (np.sign(points) * np.abs(points) ** p for p in (roundness, 2 - roundness))
    return _Mesh(positions / 2 + (0, 0, 0.5), normals, triangles)


@cache
def _spun(profile: tuple[tuple[float, float], ...], sides: int = _SIDES) -> _Mesh:
    angles = np.linspace(0, math.tau, sides, endpoint=False)
    around = np.stack([np.cos(angles), np.sin(angles), np.ones(sides)], axis=1)
    here, ahead = np.arange(sides), (np.arange(sides) + 1) % sides
    positions: list[Array] = []
    normals, triangles = [], []
    for (r0, z0), (r1, z1) in pairwise(profile):
        start = sides * len(positions)
        positions += [around * (r0, r0, z0), around * (r1, r1, z1)]
        normals += [around * (z1 - z0, z1 - z0, r0 - r1)] * 2
        if r0:
            triangles.append(start + np.stack([here, ahead, ahead + sides], axis=1))
        if r1:
            triangles.append(start + np.stack([here, ahead + sides, here + sides], axis=1))
    return _Mesh(np.concatenate(positions), np.concatenate(normals), np.concatenate(triangles))
