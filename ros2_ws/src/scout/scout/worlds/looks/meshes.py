"""Smooth and textured surfaces, which the generated rooms' flat-shaded solids don't offer."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from scout.core.arrays import Array
from scout.core.geometry import transform_points
from scout.worlds.boxes import Boxes
from scout.worlds.generated.shapes import Shape, box, joined
from scout.worlds.room import Material, Model, Part, Primitive


def span(boxes: Boxes) -> tuple[Array, Array]:
    """The lowest and the highest corner of them all."""
    corners = boxes.corners().reshape(-1, 3)
    return corners.min(0), corners.max(0)


def block(paint: Material, low: ArrayLike, high: ArrayLike) -> Shape:
    (x0, y0, z0), (x1, y1, z1) = np.sort(np.array([low, high]), axis=0).tolist()
    width, depth, height = (max(size, 1e-4) for size in (x1 - x0, y1 - y0, z1 - z0))
    return box(paint, width, depth, height).at((x0 + x1) / 2, (y0 + y1) / 2, z0)


def surround(paint: Material, low: Array, high: Array, hole_low: Array, hole_high: Array) -> Shape:
    """A block with a hole right through it along x."""
    (x0, y0, z0), (x1, y1, z1), (_, v0, w0), (_, v1, w1) = low, high, hole_low, hole_high
    sides = ((y0, z0, y1, w0), (y0, w1, y1, z1), (y0, w0, v0, w1), (v1, w0, y1, w1))
    return joined(block(paint, (x0, a, b), (x1, c, d)) for a, b, c, d in sides)


def decal(paint: Material, top_left: ArrayLike, right: ArrayLike, down: ArrayLike) -> Primitive:
    """A rectangle that shows its whole texture once."""
    steps = np.array([[0.0], [1.0]])
    points = steps[:, None] * np.asarray(down) + steps * np.asarray(right) + np.asarray(top_left)
    normal = np.cross(np.asarray(down), np.asarray(right))
    return _sheet(paint, points, np.broadcast_to(normal, points.shape))


def facing_decal(paint: Material, x: float, low: ArrayLike, high: ArrayLike) -> Primitive:
    """An upright decal that faces +x, between two (y, z) corners."""
    (y0, z0), (y1, z1) = np.asarray(low), np.asarray(high)
    return decal(paint, (x, y0, z1), (0, y1 - y0, 0), (0, 0, z0 - z1))


def slab(paint: Material, low: Array, high: Array, radius: float, bulge: float = 0.0) -> Primitive:
    """A backless door that faces +x, with rounded edges and a face that swells by `bulge`."""
    radius = min(radius, 0.9 * (high[0] - low[0]))
    across = np.linspace(low[1] + radius, high[1] - radius, 9 if bulge else 2)
    ys = np.concatenate([[low[1]] * 2, across, [high[1]] * 2])
    zs = np.array([high[2], high[2], high[2] - radius, low[2] + radius, low[2], low[2]])
    points = np.stack(np.broadcast_arrays(low[0], ys, zs[:, None]), axis=-1)
    points[1:-1, 1:-1, 0] = high[0]
    core = np.clip(points, low + np.array([0, radius, radius]), high - radius)
    normals = _unit(points - core)
    points = core + radius * normals
    half = (high[1] - low[1]) / 2
    side = (points[1:-1, 1:-1, 1] - low[1]) / half - 1
    points[1:-1, 1:-1, 0] += bulge * (1 - side**2)
    normals[1:-1, 1:-1, 1] += 2 * bulge * side / half
    return _sheet(paint, points, normals)


def spun(paint: Material, profile: ArrayLike, sides: int = 20, roundness: float = 1.0) -> Primitive:
    """Spins (radius, z) points, listed up the outside or down the inside, about the z axis.

    Below a roundness of 1 the section swells towards a square. The texture's rows follow the
    profile, and its columns go round from +x.
    """
    radii, heights = np.asarray(profile, float).T[..., None]
    angles = np.linspace(0, math.tau, sides + 1)
    circle = np.array([np.cos(angles), np.sin(angles)]).round(9)
    (x, y), (out_x, out_y) = (
        np.sign(circle) * abs(circle) ** p for p in (roundness, 2 - roundness)
    )
    rise, spread = np.gradient(heights, axis=0), np.gradient(radii, axis=0)
    points = np.stack(np.broadcast_arrays(radii * x, radii * y, heights), axis=-1)
    normals = np.stack(np.broadcast_arrays(rise * out_x, rise * out_y, -spread), axis=-1)
    surface = _sheet(paint, points, normals)
    return replace(surface, triangles=surface.triangles[:, ::-1])


def placed(primitive: Primitive, matrix: Array) -> Primitive:
    """Under a 4x4 transform, which may scale but not mirror."""
    normals = _unit(primitive.normals @ np.linalg.inv(matrix[:3, :3]))
    positions = transform_points(matrix, primitive.positions)
    return replace(primitive, positions=positions, normals=normals)


def redrawn(
    part: Part,
    drawings: Iterable[Shape | Primitive],
    part_from_drawing: Array | None = None,
    when_on: dict[Material, Material] | None = None,
) -> Part:
    """The same part with new meshes, one for each material."""
    shape, groups = Shape(), dict[Material, list[Primitive]]()
    for drawing in drawings:
        if isinstance(drawing, Shape):
            shape += drawing
        else:
            groups.setdefault(drawing.material, []).append(drawing)
    for primitive in shape.primitives():
        groups.setdefault(primitive.material, []).append(primitive)
    matrix = np.eye(4) if part_from_drawing is None else part_from_drawing
    merged = (_merged(group, (when_on or {}).get(paint)) for paint, group in groups.items())
    return replace(part, primitives=tuple(placed(it, matrix) for it in merged))


def repainted(model: Model, repaint: Callable[[Primitive], Primitive]) -> Model:
    parts = (replace(it, primitives=tuple(map(repaint, it.primitives))) for it in model.parts)
    return replace(model, parts=tuple(parts))


def _merged(group: list[Primitive], material_on: Material | None) -> Primitive:
    starts = np.cumsum([0, *(len(it.positions) for it in group)])
    columns = [
        (it.positions, it.normals, it.uvs, it.triangles + starts[i]) for i, it in enumerate(group)
    ]
    positions, normals, uvs, triangles = map(np.concatenate, zip(*columns, strict=True))
    return Primitive(positions, normals, uvs, triangles, group[0].material, material_on)


def _sheet(paint: Material, points: Array, normals: Array) -> Primitive:
    """A (rows, columns, 3) grid. Seen from outside, its rows go down and its columns right."""
    rows, columns = points.shape[:2]
    firsts = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    triangles = firsts + np.array([0, columns, columns + 1, 0, columns + 1, 1])
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), axis=-1)
    flat = (points.reshape(-1, 3), _unit(normals).reshape(-1, 3), uvs.reshape(-1, 2))
    return Primitive(*flat, triangles.reshape(-1, 3), paint)


def _unit(vectors: Array) -> Array:
    units: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return units
