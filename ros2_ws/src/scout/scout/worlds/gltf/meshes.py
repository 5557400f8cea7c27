"""Reads glTF's meshes and materials into the simulator's axes and colours."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from scout.core.arrays import Array, Bytes
from scout.worlds.gltf.document import (
    MAX_TRIANGLES,
    MAX_VERTICES,
    Document,
    Json,
    finite,
    require_at_most,
    within,
)
from scout.worlds.gltf.extras import FROM_GLTF
from scout.worlds.room import Color, Material, Primitive

_LIST, _STRIP, _FAN = 4, 5, 6  # the other modes are points and lines
_UNPAINTED = Material((0.8, 0.8, 0.8))


class Meshes:
    def __init__(self, document: Document) -> None:
        self.two_sided: set[Material] = set()
        self._document = document
        self._material, self._mesh = cache(self._read_material), cache(self._read_mesh)
        self._triangles = self._vertices = 0
        self._used: set[int] = set()

    def primitives(self, index: int) -> tuple[Primitive, ...]:
        """Each use of a mesh counts towards the limits."""
        with within(f"meshes[{index}]"):
            primitives = self._mesh(index)
            if index in self._used:
                for primitive in primitives:
                    self._count(primitive.positions, primitive.triangles)
            self._used.add(index)
            return primitives

    def _count(self, positions: Array, triangles: Array) -> None:
        self._vertices += len(positions)
        self._triangles += len(triangles)
        require_at_most(self._triangles, MAX_TRIANGLES, "triangles in a room")
        require_at_most(self._vertices, MAX_VERTICES, "vertices in a room")

    def _read_mesh(self, index: int) -> tuple[Primitive, ...]:
        entries = self._document.entry("meshes", index)["primitives"]
        solid = [self._primitive(it) for it in entries if it.get("mode", _LIST) >= _LIST]
        return tuple(it for it in solid if len(it.triangles))

    def _primitive(self, entry: Json) -> Primitive:
        array, attributes, extras = self._document.array, entry["attributes"], entry.get("extras")
        positions = array(attributes["POSITION"])
        indices = array(entry["indices"]) if "indices" in entry else np.arange(len(positions))
        triangles = _triangles(indices.ravel(), entry.get("mode", _LIST), len(positions))
        self._count(positions, triangles)

        def attribute(name: str, width: int) -> Array:
            values = array(attributes[name])[:, :width]
            if values.shape != (len(positions), width):
                raise ValueError(f"{name} is not {width} numbers for each vertex")
            return values

        switched = extras if isinstance(extras, dict) else {}
        index = switched.get("materialOff", entry.get("material"))
        material, mapping = self._material(index)
        if "COLOR_0" in attributes:
            material = self._tinted(material, attribute("COLOR_0", 3).mean(0), index is None)
        uv_set = f"TEXCOORD_{mapping.get('texCoord', 0)}"
        uvs = _mapped(attribute(uv_set, 2), mapping) if uv_set in attributes else positions[:, :2]
        positions = positions @ FROM_GLTF.T
        if "NORMAL" in attributes:
            normals = attribute("NORMAL", 3) @ FROM_GLTF.T
        else:  # glTF asks for flat shading
            positions, uvs = positions[triangles.ravel()], uvs[triangles.ravel()]
            normals = np.repeat(face_normals(positions.reshape(-1, 3, 3)), 3, axis=0)
            triangles = np.arange(len(positions)).reshape(-1, 3)
        material_on = (
            self._material(switched["materialOn"])[0] if "materialOn" in switched else None
        )
        return Primitive(positions, normals, uvs, triangles, material, material_on)

    def _tinted(self, material: Material, linear: Array, unpainted: bool) -> Material:
        """The renderer has no colour for each vertex, so their mean stands in."""
        red, green, blue = np.multiply(_srgb(linear), 1 if unpainted else material.color).tolist()
        tinted = replace(material, color=(red, green, blue))
        if material in self.two_sided:
            self.two_sided.add(tinted)
        return tinted

    def _read_material(self, index: int | None) -> tuple[Material, Json]:
        """And how its texture is laid on."""
        if index is None:
            return _UNPAINTED, {}
        entry = self._document.entry("materials", index)
        with within(f"materials[{index}]"):
            surface = entry.get("pbrMetallicRoughness", {})
            *color, opacity = surface.get("baseColorFactor", (1.0, 1.0, 1.0, 1.0))
            emission = np.array(_srgb(entry.get("emissiveFactor", (0, 0, 0))))
            if (glow := self._texture(entry.get("emissiveTexture"))) is not None:
                emission *= mean_color(glow)
            metallic, roughness = (
                surface.get(it, 1.0) for it in ("metallicFactor", "roughnessFactor")
            )
            if (finish := self._texture(surface.get("metallicRoughnessTexture"))) is not None:
                roughness, metallic = mean_color(finish)[1:] * (roughness, metallic)
            finite((*color, opacity, *emission, metallic, roughness), "a factor")
            reference = surface.get("baseColorTexture")
            material = Material(
                color=_srgb(color),
                texture=self._texture(reference),
                emission=tuple(emission.tolist()),
                metallic=metallic,
                roughness=roughness,
                opacity=opacity,
                alpha_mode=entry.get("alphaMode", "OPAQUE"),
            )
            if entry.get("doubleSided"):
                self.two_sided.add(material)
            reference = reference or {}
            return material, reference | reference.get("extensions", {}).get(
                "KHR_texture_transform", {}
            )

    def _texture(self, reference: Json | None) -> Bytes | None:
        if reference is None:
            return None
        texture = self._document.entry("textures", reference["index"])
        texture = texture.get("extensions", {}).get("EXT_texture_webp", texture)
        return self._document.image(texture["source"])


def mean_color(texture: Bytes) -> Array:
    color: Array = np.array(cv2.mean(texture))[:3] / 255
    return color


def face_normals(faces: Array) -> Array:
    """Of (n, 3, 3) triangles. Each is twice as long as its triangle's area."""
    return np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])


def _triangles(indices: Array, mode: int, vertex_count: int) -> Array:
    if indices.dtype.kind == "f":
        raise ValueError("its indices are not whole numbers")
    if len(indices) and not 0 <= indices.min() <= indices.max() < vertex_count:
        raise ValueError(f"an index is out of range: there are {vertex_count} vertices")
    if mode == _LIST:
        if len(indices) % 3:
            raise ValueError(f"{len(indices)} corners make no whole number of triangles")
        return indices.reshape(-1, 3)
    first = np.arange(len(indices) - 2)
    corners = {
        _STRIP: (first, first + 1 + first % 2, first + 2 - first % 2),
        _FAN: (first + 1, first + 2, 0 * first),
    }
    triangles: Array = indices[np.column_stack(corners[mode])]
    return triangles


def _mapped(uvs: Array, mapping: Json) -> Array:
    if not mapping.keys() & {"offset", "rotation", "scale"}:
        return uvs
    cos, sin = (ratio(mapping.get("rotation", 0.0)) for ratio in (np.cos, np.sin))
    turned = (uvs * mapping.get("scale", 1.0)) @ np.array([(cos, -sin), (sin, cos)])
    return finite(turned + mapping.get("offset", 0.0), "KHR_texture_transform")


def _srgb(linear: list[float] | Array) -> Color:
    red, green, blue = (
        12.92 * v if v < 0.0031308 else 1.055 * v ** (1 / 2.4) - 0.055 for v in linear
    )
    return red, green, blue
