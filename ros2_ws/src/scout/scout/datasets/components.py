"""Turns the renderers and colliders of Unity's game objects into primitives and boxes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from scout.alfred.conventions import FROM_UNITY
from scout.core.arrays import Array
from scout.datasets.meshes import Faces, Patch, simplified
from scout.datasets.paints import Paint
from scout.datasets.shells import shell
from scout.datasets.unity.documents import vector
from scout.datasets.unity.models import find_mesh
from scout.datasets.unity.project import Project
from scout.datasets.unity.scene import Component, Node, affine
from scout.worlds.boxes import Boxes
from scout.worlds.gltf.frames import moved_primitive
from scout.worlds.room import Primitive

Coat = tuple[Paint | None, Paint | None]  # a slot's paint, and the one that switching on gives it
Scale = tuple[float, ...]

_FROM_UNITY = affine(np.zeros(3), FROM_UNITY)


def from_unity(matrix: Array) -> Array:
    """The same 4x4 transform, between frames that have SCOUT's axes."""
    converted: Array = _FROM_UNITY @ matrix @ _FROM_UNITY.T
    return converted


def primitives(
    faces: Faces, matrix: Array, coats: Sequence[Coat], error_m: float
) -> Iterator[Primitive]:
    """`matrix` places the mesh, in Unity's axes."""
    scale, unscaled = _split_scale(matrix)
    if min(scale) <= 1e-9:
        return
    textured = (i for i, coat in enumerate(coats) if any(it and it.textured for it in coat))
    patches = _patches(faces, scale, error_m, frozenset(textured))
    for slot, (paint, when_on) in enumerate(coats):
        if paint and slot in patches:
            yield moved_primitive(Primitive(*patches[slot], paint, when_on), _FROM_UNITY @ unscaled)


def boxes(project: Project, node: Node, collider: Component, matrix: Array) -> Boxes:
    """One around a convex collider, or a shell for a concave one. `matrix` is in Unity's axes."""
    scale, unscaled = _split_scale(matrix)
    if collider.kind != "MeshCollider":
        centre, half = vector(collider.fields["m_Center"]) * scale, _half_size(collider, scale)
        corners = np.array([[centre - half, centre + half]])
    elif faces := find_mesh(project, collider.fields["m_Mesh"], node.position):
        corners = _mesh_boxes(faces, scale, collider.flag("m_Convex"))
    else:
        return Boxes()
    corners = np.sort(corners @ FROM_UNITY.T, axis=1)
    return Boxes.between(corners[:, 0], corners[:, 1]).moved(from_unity(unscaled))


def _half_size(collider: Component, scale: Scale) -> Array:
    fields = collider.fields
    if collider.kind == "BoxCollider":
        return np.multiply(np.abs(vector(fields["m_Size"])) / 2, scale)
    if collider.kind == "SphereCollider":
        return np.full(3, float(fields["m_Radius"]) * max(scale))
    along = np.arange(3) == int(fields["m_Direction"])
    radius = float(fields["m_Radius"]) * np.array(scale)[~along].max()
    half: Array = np.maximum(along * float(fields["m_Height"]) * scale / 2, radius)
    return half


def _split_scale(matrix: Array) -> tuple[Scale, Array]:
    """The scale is rounded, so that copies of a mesh are simplified only once."""
    lengths = np.linalg.norm(matrix[:3, :3], axis=0)
    scale = tuple(max(float(f"{length:.4g}"), 1e-9) for length in lengths)
    return scale, matrix / (*scale, 1)


@lru_cache(maxsize=4096)
def _patches(
    faces: Faces, scale: Scale, error_m: float, textured: frozenset[int]
) -> dict[int, Patch]:
    return simplified(Faces(faces.corners * scale, faces.uvs, faces.slots), error_m, textured)


@lru_cache(maxsize=1024)
def _mesh_boxes(faces: Faces, scale: Scale, convex: bool) -> Array:
    corners = faces.corners * scale
    return np.array([[corners.min((0, 1)), corners.max((0, 1))]]) if convex else shell(corners)
