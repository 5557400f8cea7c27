"""Makes a container that was modelled as one closed piece open: its front becomes the door."""

from dataclasses import replace

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import transform_points
from scout.core.grid import STEP_M
from scout.worlds.generated.shapes import rotation, translation
from scout.worlds.generated.storage import LEAF_M, plain_container
from scout.worlds.gltf.completion import drawn_faces, main_paint
from scout.worlds.gltf.frames import moved_primitive, reframed
from scout.worlds.gltf.meshes import face_normals
from scout.worlds.room import Placement, Primitive

_INSET_M = 0.003  # keeps the lining behind the model's own faces
_SMALLEST_M = 0.1
_TURNS_DEG = (90, -90, 0, 180)  # that bring +y to each side, starting with glTF's front


def with_door(closed: Placement, free_cells: frozenset[tuple[int, int]]) -> Placement:
    """Lines it with a plain container, whose door carries the faces at the model's front."""
    turn = _front(closed, free_cells)
    model = reframed(closed.model, turn.T)
    faces = drawn_faces(model.parts)
    low, high = faces.min((0, 1)), faces.max((0, 1))
    forward = face_normals(faces)[:, 1] * (faces[..., 1].min(1) > high[1] / 2)
    front_y = faces[forward.argmax(), :, 1].min() if forward.max() > 0 else high[1]
    low, high = low + _INSET_M, np.array([high[0], front_y - LEAF_M, high[2]]) - _INSET_M
    if (high - low).min() < _SMALLEST_M:
        raise ValueError(f"a {model.category} must be over {_SMALLEST_M} m each way inside")
    width, depth, height = high - low
    (lining,) = plain_container(model.category, main_paint(model), (width, depth, height))
    pose = translation(*(low + (width / 2, depth / 2, 0))) @ lining.pose
    fixed, moving = [], []
    for primitive in (it for part in model.parts for it in part.primitives):
        on_door = primitive.positions[primitive.triangles][..., 1].min(1) > high[1]
        primitive = moved_primitive(primitive, np.linalg.inv(pose))
        fixed += _subset(primitive, ~on_door)
        moving += _subset(primitive, on_door)
    parts = tuple(
        replace(part, primitives=(*part.primitives, *added))
        for part, added in zip(lining.model.parts, (fixed, moving), strict=True)
    )
    return Placement(closed.id, replace(model, parts=parts), closed.pose @ turn @ pose)


def _front(closed: Placement, free_cells: frozenset[tuple[int, int]]) -> Array:
    """The turn to a side with floor before it, and if possible with none behind."""
    floor = np.array([(x * STEP_M, y * STEP_M, 0) for x, y in free_cells])

    def openness(turn: Array) -> tuple[bool, bool]:
        aside, ahead, _ = transform_points(np.linalg.inv(closed.pose @ turn), floor).T
        reach_m = closed.model.bounds.moved(turn.T).extents()[0, 1] + 1.0
        ahead = ahead[(np.abs(aside) <= STEP_M * 0.6) & (np.abs(ahead) < reach_m)]
        return bool((ahead > 0).any()), not (ahead < 0).any()

    return max((rotation("z", degrees) for degrees in _TURNS_DEG), key=openness)


def _subset(primitive: Primitive, chosen: Array) -> list[Primitive]:
    used, triangles = np.unique(primitive.triangles[chosen], return_inverse=True)
    positions, normals, uvs = (
        it[used] for it in (primitive.positions, primitive.normals, primitive.uvs)
    )
    subset = replace(
        primitive, positions=positions, normals=normals, uvs=uvs, triangles=triangles.reshape(-1, 3)
    )
    return [subset] if len(used) else []
