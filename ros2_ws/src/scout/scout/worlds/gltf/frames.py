"""Moves a model's geometry into another frame, so that its pose needs no scale."""

import math
from dataclasses import replace

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import Pose2D, transform_points
from scout.worlds.room import Model, Part, Primitive


def upright(model: Model, pose: Array) -> tuple[Model, Array]:
    """The same object in a frame at its centre, with z up and sides parallel to its node's."""
    heading = pose[:2, 0 if math.hypot(*pose[:2, 0]) > abs(pose[2, 0]) else 1]
    frame = Pose2D(yaw_rad=math.atan2(heading[1], heading[0])).matrix()
    centre = reframed(model, frame.T @ pose).bounds.centres[0]
    frame[:3, 3] = frame[:3, :3] @ centre
    return reframed(model, np.linalg.inv(frame) @ pose), frame


def reframed(model: Model, matrix: Array) -> Model:
    """Every part then rests at the identity. Parts that are scaled to nothing are dropped."""
    parts = [_baked(it, matrix) for it in model.parts if np.linalg.det(matrix @ it.rest)]
    slot = None if model.slot is None else _rigid(matrix @ model.slot)
    slices = tuple(upright(piece, matrix @ pose) for piece, pose in model.slices)
    return replace(model, parts=tuple(parts or [Part()]), slot=slot, slices=slices)


def moved_primitive(primitive: Primitive, matrix: Array) -> Primitive:
    mirrors = np.linalg.det(matrix) < 0
    normals = primitive.normals @ np.linalg.inv(matrix[:3, :3])
    return replace(
        primitive,
        positions=transform_points(matrix, primitive.positions),
        normals=normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30),
        triangles=primitive.triangles[:, ::-1] if mirrors else primitive.triangles,
    )


def _baked(part: Part, matrix: Array) -> Part:
    whole = matrix @ part.rest
    return Part(
        tuple(moved_primitive(it, whole) for it in part.primitives),
        part.colliders.moved(whole),
        part.receptacles.moved(whole),
        transform_points(whole, part.visibility_points),
        poses={state: matrix @ pose @ np.linalg.inv(whole) for state, pose in part.poses.items()},
    )


def _rigid(pose: Array) -> Array:
    left, _, right = np.linalg.svd(pose[:3, :3])
    rigid = pose.copy()
    rigid[:3, :3] = left @ right
    return rigid
