"""A glTF 2.0 file's JSON, accessors and images, checked against the limits as they are read."""

import base64
import io
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np
from PIL import Image, UnidentifiedImageError
from pydantic import ValidationError

from scout.core.arrays import Array, Bytes

Json = dict[str, Any]

MAX_BYTES = 256 * 2**20  # with the buffers that it refers to; and for each image
MAX_JSON_BYTES = 64 * 2**20
MAX_NODES = 5000
MAX_DEPTH = 32
MAX_TRIANGLES = 1_000_000  # with each copy of a mesh counted
MAX_VERTICES = 3 * MAX_TRIANGLES
MAX_IMAGES = 256
MAX_TEXTURE_PX = 8192
_KEPT_TEXTURE_PX = 1024
# The last three change only the shading, so a room that requires them is still whole without.
_EXTENSIONS = frozenset(
    """EXT_texture_webp KHR_mesh_quantization KHR_texture_transform KHR_lights_punctual
    KHR_materials_emissive_strength KHR_materials_unlit""".split()
)
_COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


@contextmanager
def within(place: str) -> Iterator[None]:
    """Says where in the file a fault lies. JSON of the wrong shape may raise any of these."""
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(f"{place}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from error
    except KeyError as error:
        raise ValueError(f"{place}: {error} is missing or not supported") from error
    except OSError as error:
        raise ValueError(f"{place}: {error.filename}: {error.strerror}") from error
    except (ValueError, TypeError, IndexError, AttributeError, OverflowError) as error:
        raise ValueError(f"{place}: {error}") from error


def require_at_most(count: float, limit: float, what: str) -> None:
    if count > limit:
        raise ValueError(f"past the limit of {limit:,} {what}")


def finite(values: object, what: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise ValueError(f"{what} holds NaN, infinity or something that is not a number")
    return array


class Document:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._folders = path.parent.resolve(), path.resolve().parent  # the room may be a link
        data = _read(path)
        text, self._binary = _chunks(data) if data[:4] == b"glTF" else (data, b"")
        self._bytes_read = len(data)
        self.json = _parsed(text)
        self._buffer, self.image = cache(self._read_buffer), cache(self._read_image)
        with within("header"):
            if not str(self.json["asset"]["version"]).startswith("2."):
                raise ValueError(f"glTF {self.json['asset']['version']} is not glTF 2")
            if lacking := set(self.json.get("extensionsRequired", ())) - _EXTENSIONS:
                raise ValueError(f"it requires {', '.join(sorted(lacking))}: export it without")
            require_at_most(len(self.json.get("nodes", ())), MAX_NODES, "nodes")
            require_at_most(len(self.json.get("images", ())), MAX_IMAGES, "images")

    def entry(self, kind: str, index: int) -> Json:
        entries = self.json.get(kind, ())
        if not (isinstance(index, int) and 0 <= index < len(entries)):
            raise ValueError(f"{kind}[{index!r}] is out of range: there are {len(entries)}")
        entry: Json = entries[index]
        return entry

    def array(self, index: int) -> Array:
        """(count, width)"""
        accessor = self.entry("accessors", index)
        shape = (accessor["count"], _WIDTHS[accessor["type"]])
        require_at_most(shape[0], MAX_VERTICES, "elements in an accessor")
        dtype = np.dtype(_COMPONENTS[accessor["componentType"]])
        stored = "bufferView" in accessor
        values = self._elements(accessor, shape, dtype) if stored else np.zeros(shape, dtype)
        if sparse := accessor.get("sparse"):
            count, places, values = sparse["count"], sparse["indices"], values.copy()
            rows = self._elements(
                places, (count, 1), np.dtype(_COMPONENTS[places["componentType"]])
            )
            values[rows[:, 0]] = self._elements(sparse["values"], (count, shape[1]), dtype)
        if dtype.kind == "f":
            return finite(values, f"accessors[{index}]")
        return (
            np.maximum(values / np.iinfo(dtype).max, -1) if accessor.get("normalized") else values
        )

    def _elements(self, source: Json, shape: tuple[int, int], dtype: np.dtype[Any]) -> Array:
        view, data = self._view(source["bufferView"])
        offset, size = source.get("byteOffset", 0), shape[1] * dtype.itemsize
        stride = view.get("byteStride") or size
        if offset < 0 or stride < size or offset + stride * (shape[0] - 1) + size > len(data):
            raise ValueError(f"an accessor runs outside bufferViews[{source['bufferView']}]")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))

    def _view(self, index: int) -> tuple[Json, memoryview]:
        view = self.entry("bufferViews", index)
        buffer, start = self._buffer(view["buffer"]), view.get("byteOffset", 0)
        if not 0 <= start <= start + view["byteLength"] <= len(buffer):
            raise ValueError(f"bufferViews[{index}] runs outside its buffer")
        return view, buffer[start : start + view["byteLength"]]

    def _read_buffer(self, index: int) -> memoryview:
        entry, data, name = self.entry("buffers", index), self._binary, f"buffers[{index}]"
        if "uri" in entry:
            source = self._source(entry["uri"])
            data, name = (
                (_read(source), str(source)) if isinstance(source, Path) else (source, name)
            )
            self._bytes_read += len(data)
            require_at_most(self._bytes_read, MAX_BYTES, "bytes")
        if len(data) < entry["byteLength"]:
            raise ValueError(f"{name} is truncated: {len(data)} of {entry['byteLength']} bytes")
        return memoryview(data)

    def _read_image(self, index: int) -> Bytes:
        entry = self.entry("images", index)
        if "uri" not in entry:
            return _decoded(bytes(self._view(entry["bufferView"])[1]), f"images[{index}]")
        source = self._source(entry["uri"])
        if isinstance(source, Path):
            return _image_file(source, source.stat().st_mtime_ns)
        return _decoded(source, f"images[{index}]")

    def _source(self, uri: str) -> Path | bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if urlsplit(uri).scheme or uri.startswith("//"):
            raise ValueError(f"{uri!r} is not a file beside the room, and nothing is downloaded")
        path = self._path.parent / unquote(uri)
        if not any(map(path.resolve().is_relative_to, self._folders)):
            raise ValueError(f"{uri!r} leaves the room's folder")
        return path


def _read(path: Path) -> bytes:
    require_at_most(path.stat().st_size, MAX_BYTES, f"bytes in {path.name}")
    if not path.is_file():
        raise ValueError(f"{path.name} is not a regular file")
    return path.read_bytes()


def _chunks(data: bytes) -> tuple[bytes, bytes]:
    """The JSON and the buffer of a binary file."""
    length, json_length = struct.unpack("<8xII", data[:16].ljust(16))
    if length != len(data):
        raise ValueError(f"not a whole binary glTF file: it has {len(data)} bytes of {length}")
    return data[20 : 20 + json_length], data[28 + json_length :]


def _parsed(text: bytes) -> Json:
    require_at_most(len(text), MAX_JSON_BYTES, "bytes of JSON")
    try:
        parsed: Json = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not a whole glTF file: {error}") from error
    return parsed


@lru_cache(maxsize=512)
def _image_file(path: Path, _modified_ns: int) -> Bytes:
    """The iTHOR rooms share their textures."""
    return _decoded(_read(path), str(path))


def _decoded(data: bytes, name: str) -> Bytes:
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
            require_at_most(max(image.size), MAX_TEXTURE_PX, f"pixels a side in {name}")
            image.thumbnail((_KEPT_TEXTURE_PX, _KEPT_TEXTURE_PX))
            return np.asarray(image.convert("RGBA"))
    except UnidentifiedImageError as error:
        raise ValueError(f"{name} is not a PNG, JPEG or WebP image") from error
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"{name}: {error}") from error
