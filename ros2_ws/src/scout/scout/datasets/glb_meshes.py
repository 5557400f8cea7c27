"""The tables of a glTF file that hold its meshes and materials. Equal entries are stored once."""

import json
from collections import defaultdict
from typing import Any, cast

import numpy as np

from scout.core.arrays import Array
from scout.datasets.meshes import area_vectors, unit, weld
from scout.datasets.paints import Paint, Texture
from scout.worlds.room import Color, Primitive

Json = dict[str, Any]

TO_GLTF = np.array([[0.0, -1, 0], [0, 0, 1], [-1, 0, 0]])
# Coarse values repeat, so that vertices merge and the files compress well.
_POSITION_STEP_M, _NORMAL_STEP, _UV_STEP = 2**-12, 2**-4, 2**-11
_COMPONENT_TYPES = {"H": 5123, "I": 5125, "f": 5126}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_SAMPLER = {"magFilter": 9729, "minFilter": 9987}  # linear, with mipmaps


def rounded(values: Array, digits: int) -> Any:
    """As nested lists."""
    return (np.round(values.astype(float), digits) + 0.0).tolist()


class MeshTables:
    def __init__(self) -> None:
        self.binary = bytearray()
        self.images: dict[str, bytes] = {}  # by their URI
        self._tables: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._offsets: dict[bytes, int] = {}
        self._materials: dict[Paint, int] = {}

    def tables(self) -> Json:
        tables = {name: [json.loads(it) for it in rows] for name, rows in self._tables.items()}
        return tables | {"buffers": [{"byteLength": len(self.binary)}]}

    def add(self, primitives: list[Primitive]) -> int | None:
        """The index of a mesh with one primitive for each paint, if anything is left to draw."""
        groups = defaultdict(list)
        for it in primitives:
            groups[cast(Paint, it.material), cast(Paint | None, it.material_on)].append(it)
        entries = [entry for coat, group in groups.items() if (entry := self._merged(group, *coat))]
        return self._row("meshes", {"primitives": entries}) if entries else None

    def _merged(self, group: list[Primitive], paint: Paint, when_on: Paint | None) -> Json | None:
        vertices = np.concatenate([np.hstack([it.positions, it.normals, it.uvs]) for it in group])
        starts = np.cumsum([0] + [len(it.positions) for it in group[:-1]])
        triangles = np.concatenate([it.triangles + n for it, n in zip(group, starts, strict=True)])
        positions = _snapped(vertices[:, :3] @ TO_GLTF.T, _POSITION_STEP_M)
        triangles = triangles[area_vectors(positions[triangles]).any(1)]
        if not len(triangles):
            return None
        normals = _snapped(vertices[:, 3:6] @ TO_GLTF.T, _NORMAL_STEP)
        normals[~normals.any(1), 1] = 1
        columns = {"POSITION": positions, "NORMAL": unit(normals)}
        if tiled := next((it for it in (paint, when_on) if it and it.textured), None):
            uvs = vertices[:, 6:] * tiled.uv_scale + tiled.uv_offset
            columns["TEXCOORD_0"] = _snapped(uvs * (1, -1) + (0, 1), _UV_STEP)
        corners = triangles.ravel()
        examples, indices = weld(np.hstack(list(columns.values()))[corners])
        entry: Json = {
            "attributes": {
                name: self._accessor(column[corners[examples]].astype("<f4"), name == "POSITION")
                for name, column in columns.items()
            },
            "indices": self._accessor(indices.astype("<u2" if len(examples) < 2**16 else "<u4")),
            "material": self._material(paint),
        }
        if when_on:
            entry["extras"] = {
                "materialOff": entry["material"],
                "materialOn": self._material(when_on),
            }
        return entry

    def _accessor(self, array: Array, with_bounds: bool = False) -> int:
        data, is_index = array.tobytes(), array.ndim == 1
        if data not in self._offsets:
            self._offsets[data] = len(self.binary)
            self.binary += data + bytes(-len(data) % 4)
        view = {"buffer": 0, "byteOffset": self._offsets[data], "byteLength": len(data)}
        view["target"] = _INDEX_BUFFER if is_index else _VERTEX_BUFFER
        accessor: Json = {
            "bufferView": self._row("bufferViews", view),
            "componentType": _COMPONENT_TYPES[array.dtype.char],
            "type": "SCALAR" if is_index else f"VEC{array.shape[1]}",
            "count": len(array),
        }
        if with_bounds:
            accessor |= {"min": array.min(0).tolist(), "max": array.max(0).tolist()}
        return self._row("accessors", accessor)

    def _material(self, paint: Paint) -> int:
        if paint not in self._materials:
            self._materials[paint] = self._row("materials", self._described(paint))
        return self._materials[paint]

    def _described(self, paint: Paint) -> Json:
        opacity, metallic, roughness = np.clip(
            (paint.opacity, paint.metallic, paint.roughness), 0, 1
        )
        surface: Json = {
            "baseColorFactor": rounded(np.append(_linear(paint.color), opacity), 5),
            "metallicFactor": round(metallic, 2),
            "roughnessFactor": round(roughness, 2),
        }
        entry: Json = {"name": paint.name, "pbrMetallicRoughness": surface}
        if paint.image:
            surface["baseColorTexture"] = self._texture(paint.image)
        if paint.glow_image:
            entry["emissiveTexture"] = self._texture(paint.glow_image)
        if any(paint.emission):
            entry["emissiveFactor"] = rounded(_linear(paint.emission), 4)
        if paint.alpha_mode != "OPAQUE":
            entry["alphaMode"] = paint.alpha_mode
        if paint.alpha_mode == "MASK":
            entry["alphaCutoff"] = paint.cutoff
        if paint.role:
            entry["extras"] = {paint.role: True}
        return entry

    def _texture(self, texture: Texture) -> Json:
        name, data = texture.file
        self.images[f"textures/{name}"] = data
        source = self._row("images", {"uri": f"textures/{name}"})
        sampler = self._row("samplers", _SAMPLER)
        return {"index": self._row("textures", {"source": source, "sampler": sampler})}

    def _row(self, table: str, entry: Json) -> int:
        rows = self._tables[table]
        return rows.setdefault(json.dumps(entry), len(rows))


def _snapped(values: Array, step: float) -> Array:
    snapped: Array = np.round(values / step) * step + 0.0
    return snapped


def _linear(srgb: Color) -> Array:
    values = np.clip(srgb, 0, 1)
    linear: Array = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    return linear
