"""Reads a room from binary glTF, whose `extras` carry colliders, hinges and receptacles."""

import json
import math
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import imageio.v3 as imageio
import numpy as np
from scipy.spatial.transform import Rotation

from scout.core.arrays import Array, Bytes
from scout.core.categories import LAMPS
from scout.core.files import reading
from scout.core.geometry import Point
from scout.worlds.boxes import Boxes
from scout.worlds.room import Color, Light, Material, Model, Part, Placement, Primitive, Room, State

Json = dict[str, Any]

_FROM_GLTF = np.array([[0.0, 0, -1], [-1, 0, 0], [0, 1, 0]])  # glTF has y up and -z forward
_COMPONENT_TYPES = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
_STATES: tuple[State, ...] = ("open", "closed", "on", "off")


@dataclass(frozen=True)
class RoomFile:
    room: Room
    movables: dict[str, Model]  # by the names that ALFRED's episodes use
    floor_height_m: float  # above Unity's origin; already subtracted from the room
    loose: tuple[Placement, ...] = ()  # what can be picked up, where it was saved


def load_room(path: Path, free_cells: frozenset[tuple[int, int]]) -> RoomFile:
    with reading(path):
        return _Reader(path).room_file(free_cells)


class _Reader:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        if data[:4] != b"glTF" or int.from_bytes(data[8:12], "little") != len(data):
            raise ValueError("not a whole binary glTF file")
        json_end = 20 + int.from_bytes(data[12:16], "little")
        self._path, self._binary = path, data[json_end + 8 :]
        self._gltf: Json = json.loads(data[20:json_end])
        self._materials = [self._material(entry) for entry in self._gltf["materials"]]
        self._mesh = cache(self._read_mesh)

    def room_file(self, free_cells: frozenset[tuple[int, int]]) -> RoomFile:
        nodes, scene = self._gltf["nodes"], self._gltf["scenes"][0]
        extras = scene["extras"]
        lift = np.array([0, 0, extras["floorHeight"]])
        fixtures, loose = {}, []
        for index in scene["nodes"]:
            node = nodes[index]
            model, pose = self._model(node), _pose(node)
            pose[:3, 3] -= lift
            id_ = node["extras"].get("alfredId", f"{model.category}|{index}")
            if "pickupable" in model.properties:
                loose.append(Placement(id_, model, pose))
            else:
                fixtures[index] = Placement(id_, model, pose)
        lamps = {index: it.id for index, it in fixtures.items() if it.model.category in LAMPS}
        lights = tuple(
            _light(entry, lift, lamps.get(entry["switch"], ""))
            for entry in extras["lights"]
            if entry["on"] or entry["switch"] in lamps
        )
        sky, sides, ground = (tuple(extras["ambient"][key]) for key in ("sky", "equator", "ground"))
        movables: dict[str, Model] = {}
        for node in nodes:
            if names := node["extras"].get("alfredNames"):
                movables |= dict.fromkeys(names, self._model(node))
        placed = tuple(fixtures.values())
        room = Room(self._path.stem, placed, free_cells, lights, (sky, sides, ground))
        return RoomFile(room, movables, extras["floorHeight"], tuple(loose))

    def _model(self, node: Json) -> Model:
        nodes, extras = self._gltf["nodes"], node["extras"]
        children = [nodes[index] for index in node.get("children", [])]
        pieces = [nodes[index] for index in extras.get("slices", [])]
        return Model(
            category=extras["category"],
            parts=(self._part(node, np.eye(4)), *(self._part(it, _pose(it)) for it in children)),
            properties=frozenset(extras["properties"]),
            starts_open=extras.get("isOpen", False),
            starts_on=extras.get("isOn", False),
            accepts=frozenset(extras.get("accepts", ())),
            slot=_pose(extras["attachPoint"]) if "attachPoint" in extras else None,
            slices=tuple((self._model(piece), _pose(piece)) for piece in pieces),
            stand_in=extras.get("standIn", False),
        )

    def _part(self, node: Json, rest: Array) -> Part:
        extras = node["extras"]
        return Part(
            primitives=self._mesh(node["mesh"]) if "mesh" in node else (),
            colliders=_boxes(extras.get("colliders")),
            receptacles=_boxes(extras.get("receptacles")),
            visibility_points=np.reshape(extras.get("visibilityPoints", ()), (-1, 3))
            @ _FROM_GLTF.T,
            rest=rest,
            poses={state: _pose(extras[state]) for state in _STATES if state in extras},
        )

    def _read_mesh(self, index: int) -> tuple[Primitive, ...]:
        return tuple(self._primitive(it) for it in self._gltf["meshes"][index]["primitives"])

    def _primitive(self, entry: Json) -> Primitive:
        arrays = {name: self._array(index) for name, index in entry["attributes"].items()}
        extras = entry.get("extras", {})
        return Primitive(
            positions=arrays["POSITION"] @ _FROM_GLTF.T,
            normals=arrays["NORMAL"] @ _FROM_GLTF.T,
            uvs=arrays.get("TEXCOORD_0", arrays["POSITION"][:, :2]),
            triangles=self._array(entry["indices"]).reshape(-1, 3),
            material=self._materials[extras.get("materialOff", entry["material"])],
            material_on=self._materials[extras["materialOn"]] if "materialOn" in extras else None,
        )

    def _array(self, index: int) -> Array:
        accessor = self._gltf["accessors"][index]
        view = self._gltf["bufferViews"][accessor["bufferView"]]
        dtype = np.dtype(_COMPONENT_TYPES[accessor["componentType"]])
        count = view["byteLength"] // dtype.itemsize
        return np.frombuffer(self._binary, dtype, count, view["byteOffset"]).reshape(
            accessor["count"], -1
        )

    def _material(self, entry: Json) -> Material:
        surface = entry["pbrMetallicRoughness"]
        *color, opacity = surface["baseColorFactor"]
        emission = np.array(_srgb(entry.get("emissiveFactor", (0, 0, 0))))
        if (glow := self._texture(entry.get("emissiveTexture"))) is not None:
            emission *= glow[..., :3].mean((0, 1)) / 255
        return Material(
            color=_srgb(color),
            texture=self._texture(surface.get("baseColorTexture")),
            emission=tuple(emission.tolist()),
            metallic=surface["metallicFactor"],
            roughness=surface["roughnessFactor"],
            opacity=opacity,
            alpha_mode=entry.get("alphaMode", "OPAQUE"),
        )

    def _texture(self, reference: Json | None) -> Bytes | None:
        if reference is None:
            return None
        image = self._gltf["images"][self._gltf["textures"][reference["index"]]["source"]]
        return _read_image(self._path.parent / image["uri"])


@lru_cache(maxsize=512)
def _read_image(path: Path) -> Bytes:
    return imageio.imread(path, mode="RGBA", plugin="pillow")


def _srgb(linear: list[float]) -> Color:
    red, green, blue = (
        12.92 * v if v < 0.0031308 else 1.055 * v ** (1 / 2.4) - 0.055 for v in linear
    )
    return red, green, blue


def _pose(entry: Json) -> Array:
    linear = Rotation.from_quat(entry.get("rotation", (0, 0, 0, 1))).as_matrix()
    pose = np.eye(4)
    pose[:3, :3] = _FROM_GLTF @ (linear * entry.get("scale", 1)) @ _FROM_GLTF.T
    pose[:3, 3] = _FROM_GLTF @ entry.get("translation", (0, 0, 0))
    return pose


def _boxes(rows: list[list[float]] | None) -> Boxes:
    if not rows:
        return Boxes()
    table = np.array(rows, float)
    axes = _FROM_GLTF @ Rotation.from_quat(table[:, 6:]).as_matrix() @ _FROM_GLTF.T
    return Boxes(table[:, :3] @ _FROM_GLTF.T, table[:, 3:6] @ np.abs(_FROM_GLTF.T), axes)


def _light(entry: Json, lift: Array, switch: str) -> Light:
    red, green, blue = (channel * entry["intensity"] for channel in entry["color"])
    return Light(
        kind=entry["type"],
        color=(red, green, blue),
        position=Point(*(_FROM_GLTF @ entry["position"] - lift)),
        direction=Point(*(_FROM_GLTF @ entry["direction"])),
        range_m=entry["range"],
        cone_rad=math.radians(entry["spotAngle"]),
        shadow_strength=entry["shadowStrength"],
        switch=switch,
    )
