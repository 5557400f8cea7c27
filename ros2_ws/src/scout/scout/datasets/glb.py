"""Writes a room as binary glTF. docs/rooms.md and docs/data.md describe the `extras`."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from scout.core.arrays import Array
from scout.core.files import atomic_path
from scout.datasets.flatten import ERROR_M
from scout.datasets.glb_meshes import TO_GLTF, Json, MeshTables, rounded
from scout.datasets.items import Body, Draft, Item
from scout.worlds.boxes import Boxes

VERSION = 1  # raise it when the same inputs would give another file
_GENERATOR = "scout data"
_COPYRIGHT = (
    "Converted from AI2-THOR, by the Allen Institute for Artificial Intelligence. Apache-2.0"
)
_AGENT_ABOVE_FLOOR_M = 0.901


def write_room(path: Path, draft: Draft, inputs: str) -> None:
    """`inputs` is a digest of what it was built from. The images go first, in `textures/`."""
    meshes = MeshTables()
    nodes = _Nodes(meshes, draft.items)
    stamp = {"version": VERSION, "inputs": inputs}
    document = {
        "asset": {
            "generator": _GENERATOR,
            "version": "2.0",
            "copyright": _COPYRIGHT,
            "extras": stamp,
        },
        "scene": 0,
        "scenes": _scenes(path.stem, draft, nodes),
        "nodes": nodes.entries,
        **meshes.tables(),
    }
    for uri, data in meshes.images.items():
        if not (path.parent / uri).exists():
            with atomic_path(path.parent / uri) as scratch:
                scratch.write_bytes(data)
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    chunks = _chunk(b"JSON", text + b" " * (-len(text) % 4)) + _chunk(
        b"BIN\0", bytes(meshes.binary)
    )
    with atomic_path(path) as scratch:
        scratch.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def is_ours(data: bytes) -> bool:
    """Whether `write_room` wrote this file, which may since have been cut short."""
    return data[20:].startswith(f'{{"asset":{{"generator":"{_GENERATOR}"'.encode())


def is_current(path: Path, data: bytes, inputs: str) -> bool:
    """Whether one of our files is whole, has its images, and was built from these inputs."""
    size, text_size = struct.unpack_from("<II", data, 8)
    if size != len(data):
        return False
    document = json.loads(data[20 : 20 + text_size])
    images = (path.parent / image["uri"] for image in document.get("images", ()))
    stamp = document["asset"]["extras"]
    return stamp == {"version": VERSION, "inputs": inputs} and all(it.exists() for it in images)


class _Nodes:
    def __init__(self, meshes: MeshTables, items: list[Item]) -> None:
        self._meshes = meshes
        self._names: set[str] = set()
        self.entries: list[Json] = []
        self.slices: list[int] = []
        self.index = {item: self._add_item(item) for item in items}
        for item, index in self.index.items():
            extras = self.entries[index]["extras"]
            for key, other in (("partOf", item.part_of), ("basin", item.basin)):
                if other:
                    extras[key] = self.index[other]
            if item.controls:
                extras["controls"] = [self.index[it] for it in item.controls]

    def _add_item(self, item: Item) -> int:
        index = self._add_body(item.bodies[0], item.pose)
        node = self.entries[index]
        extras = node["extras"]
        extras |= {"category": item.category, "properties": sorted(item.properties), **item.notes}
        if parts := [self._add_body(part, part.rest) for part in item.bodies[1:]]:
            node["children"] = parts
        if item.has_mesh:
            extras["bounds"] = rounded(np.sort(item.bounds() @ TO_GLTF.T, axis=0), 3)
        if item.slot is not None:
            extras["attachPoint"] = _pose(item.slot)
        if item.slices:
            extras["slices"] = [self._add_item(piece) for piece in item.slices]
            self.slices += extras["slices"]
        return index

    def _add_body(self, body: Body, pose: Array) -> int:
        index = len(self.entries)
        name = f"{body.name}_{index}" if body.name in self._names else body.name
        self._names.add(name)
        extras: Json = {state: _pose(matrix) for state, matrix in body.poses.items()}
        for key, boxes in (("colliders", body.colliders), ("receptacles", body.receptacles)):
            if boxes:
                extras[key] = _boxes(boxes)
        if body.visibility_points:
            extras["visibilityPoints"] = rounded(body.visibility_points @ TO_GLTF.T, 3)
        node = {"name": name, **_pose(pose), "extras": extras}
        if (mesh := self._meshes.add(body.primitives)) is not None:
            node["mesh"] = mesh
        self.entries.append(node)
        return index


def _scenes(name: str, draft: Draft, nodes: _Nodes) -> list[Json]:
    lights = [
        light
        | {key: rounded(TO_GLTF @ light[key], 4) for key in ("position", "direction")}
        | {"switch": nodes.index.get(light["switch"])}
        for light in draft.lights
    ]
    extras = {
        "floorHeight": draft.floor_m,
        "agentY": round(draft.floor_m + _AGENT_ABOVE_FLOOR_M, 4),
        "decimationError": ERROR_M,
        "ambient": {band: rounded(color, 3) for band, color in draft.ambient.items()},
        "lights": lights,
    }
    shown = [index for item, index in nodes.index.items() if not item.hidden]
    hidden = [index for item, index in nodes.index.items() if item.hidden] + sorted(nodes.slices)
    room: Json = {"name": name, "nodes": shown, "extras": extras}
    return [room, {"name": "hidden", "nodes": hidden}] if hidden else [room]


def _quaternions(axes: Array) -> Array:
    """Of the rotations nearest to (..., 3, 3) axes. Mirrored ones have their x turned round."""
    left, _, right = np.linalg.svd(TO_GLTF @ axes @ TO_GLTF.T)
    turns = left @ right
    turns[..., 0] *= np.sign(np.linalg.det(turns))[..., None]
    quaternions: Array = Rotation.from_matrix(turns).as_quat(canonical=True)
    return quaternions


def _pose(matrix: Array) -> Json:
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    pose = {
        "translation": rounded(TO_GLTF @ matrix[:3, 3], 4),
        "rotation": rounded(_quaternions(matrix[:3, :3] / np.maximum(scale, 1e-12)), 6),
    }
    if np.abs(scale - 1).max() > 1e-3:
        pose["scale"] = rounded(np.abs(TO_GLTF) @ scale, 4)
    return pose


def _boxes(boxes: Boxes) -> list[Any]:
    halves = np.maximum(boxes.halves @ np.abs(TO_GLTF.T), 0.001)
    sizes = np.hstack([boxes.centres @ TO_GLTF.T, halves]).round(3)
    rows = rounded(np.hstack([sizes, _quaternions(boxes.axes)]), 4)
    return list(dict.fromkeys(map(tuple, rows)))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack("<I4s", len(data), kind) + data
