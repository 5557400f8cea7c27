"""Reads meshes from FBX and OBJ files with Assimp, and presents them as Unity's importer does."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import assimp_py
import numpy as np

from scout.core.arrays import Array
from scout.core.errors import InputError
from scout.core.files import reading
from scout.datasets.meshes import Faces, without_specks
from scout.datasets.unity.documents import Fields, parse_yaml
from scout.datasets.unity.project import Project, checked, read_text
from scout.datasets.unity.solids import BUILT_IN_GUID, SOLIDS

_MIRROR = np.array([-1, 1, 1])  # Unity negates x, and reverses each triangle to match
_HELPER = "_$AssimpFbx$_"  # Assimp makes a node of each step in an FBX node's transform


@dataclass(frozen=True, eq=False)
class _Mesh:
    """Unity puts a mesh's origin at its node's pivot. `position` is that, in the parent's frame."""

    name: str
    pieces: list[assimp_py.Mesh]  # one for each material, in order of first use
    origin: Array
    position: Array
    scale: float

    @cached_property
    def faces(self) -> Faces:
        corners, uvs = [], []
        for piece in self.pieces:
            triangles = np.asarray(piece.indices or (), int).reshape(-1, 3)[:, ::-1]
            corners.append(np.reshape(piece.vertices, (-1, 3))[triangles])
            channel = piece.texcoords[0] if piece.texcoords else np.zeros(2 * piece.num_vertices)
            uvs.append(np.reshape(channel, (piece.num_vertices, -1))[triangles, :2])
        slots = np.arange(len(corners)).repeat([len(it) for it in corners])
        placed = (np.concatenate(corners) - self.origin) * (_MIRROR * self.scale)
        return without_specks(Faces(placed.astype(np.float32), np.concatenate(uvs), slots))


def find_mesh(project: Project, reference: Fields, position: Array) -> Faces | None:
    """The mesh that a reference means, for a game object at this local position."""
    guid, id_ = reference.get("guid", ""), int(reference["fileID"])
    if guid == BUILT_IN_GUID:
        return SOLIDS.get(id_)
    path = project.path(guid)
    if path is None or project.is_left_out(guid):
        return None
    candidates = _read_meshes(path).get(id_, [])
    there = (it for it in candidates if np.abs(it.position - position).max() < 1e-3)
    return next(there, candidates[0]).faces if candidates else None


@lru_cache(maxsize=160)
def _read_meshes(path: Path) -> dict[int, list[_Mesh]]:
    """Unity records only the name for each id. Where names repeat, the likeliest comes first."""
    meta = path.with_name(f"{path.name}.meta")
    with reading(meta):
        settings = parse_yaml(read_text(meta))["ModelImporter"]
        scale = float(settings["meshes"]["globalScale"])
        names = {
            int(id_): name.strip()
            for id_, name in settings["fileIDToRecycleName"].items()
            if id_.startswith("43")  # the class of meshes
        }
    is_obj = path.suffix.lower() == ".obj"
    try:
        model, unit_m = (_import_obj(path), 1.0) if is_obj else _import_fbx(checked(path))
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
    scale *= unit_m
    if is_obj:
        return {id_: [_Mesh("", model.meshes, np.zeros(3), np.zeros(3), scale)] for id_ in names}
    by_name: dict[str, list[_Mesh]] = {}
    for mesh in _walk(model.root_node, model.meshes, scale, {}, np.zeros(3)):
        by_name.setdefault(mesh.name, []).append(mesh)
    found = {}
    for id_ in sorted(names):
        if twins := by_name.get(names[id_]):
            found[id_], by_name[names[id_]] = twins, twins[1:] + twins[:1]
    return found


def _import_fbx(path: Path) -> tuple[assimp_py.Scene, float]:
    """The model in its own unit, and that unit in metres.

    Assimp can scale a model itself, but then loses the polygons of tiny ones. So it does that only
    to a second copy, since `assimp_py` tells the unit in no other way.
    """
    steps = assimp_py.Process_Triangulate
    model, scaled = (
        assimp_py.import_file(str(path), it)
        for it in (steps, steps | assimp_py.Process_GlobalScale)
    )
    size, size_m = (max(np.abs(it.vertices).max() for it in one.meshes) for one in (model, scaled))
    return model, float(size_m / size)


def _import_obj(path: Path) -> assimp_py.Scene:
    """Keeps only the faces, as one mesh: `assimp_py` refuses a file that has lines in it."""
    rows = [
        row for row in read_text(path).splitlines() if row.startswith(("v ", "vt ", "vn ", "f "))
    ]
    with NamedTemporaryFile("w", suffix=".obj") as faces:
        print(*rows, sep="\n", file=faces, flush=True)
        return assimp_py.import_file(faces.name, assimp_py.Process_Triangulate)


def _walk(
    node: assimp_py.Node,
    pieces: list[assimp_py.Mesh],
    scale: float,
    steps: dict[str, Array],
    parent_pivot: Array,
) -> Iterator[_Mesh]:
    name, _, step = node.name.partition(_HELPER)
    offset = np.array(node.transformation)[:3, 3]
    if step:
        steps = steps | {step: offset}
    else:
        shift, turn, pivot, geometry = (
            steps.get(key, np.zeros(3))
            for key in ("Translation", "RotationOffset", "RotationPivot", "GeometricTranslation")
        )
        own = [pieces[index] for index in node.mesh_indices or ()]
        if any(piece.num_faces for piece in own):
            position = (offset + shift + turn + pivot - parent_pivot) * _MIRROR * scale
            yield _Mesh(name.replace("\x01", "_").strip(), own, pivot - geometry, position, scale)
        steps, parent_pivot = {}, pivot
    for child in node.children:
        yield from _walk(child, pieces, scale, steps, parent_pivot)
