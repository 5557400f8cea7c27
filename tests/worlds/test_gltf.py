import base64
import io
import json
import math
import struct

import numpy as np
import pytest
from PIL import Image

from scout.core.errors import InputError
from scout.worlds.gltf import document, load_room, meshes
from scout.worlds.thing import Thing

SQUARE = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1)], "<f4")
CORNERS = [0, 1, 2, 1, 3, 2]


def data_uri(data):
    return f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"


def png(size=(2, 2)):
    Image.new("RGB", size, (10, 20, 30)).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


class Draft:
    """A room of one square, facing up."""

    def __init__(self, folder):
        self.folder, self.data, self.primitive = folder, b"", {}
        self.node = {"name": "tile", "mesh": 0}
        self.json = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0], "extras": {"floorHeight": 0}}],
            "nodes": [self.node],
            "meshes": [{"primitives": [self.primitive]}],
            "accessors": [],
            "bufferViews": [],
        }
        self.primitive["attributes"] = {"POSITION": self.accessor(SQUARE)}
        self.primitive["indices"] = self.accessor(np.array(CORNERS, "<u2"))

    def view(self, data, **keys):
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **keys}
        self.json["bufferViews"].append(view)
        self.data += data + b"\0" * (-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, values, **keys):
        kind = {"u1": 5121, "u2": 5123, "u4": 5125, "f4": 5126}[values.dtype.str[1:]]
        shape = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
        accessor = {"componentType": kind, "type": shape, "count": len(values)}
        self.json["accessors"].append(accessor | {"bufferView": self.view(values.tobytes())} | keys)
        return len(self.json["accessors"]) - 1

    def texture(self, image, **reference):
        paint = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **reference}}}
        self.json |= {"images": [image], "textures": [{"source": 0}], "materials": [paint]}
        self.primitive["material"] = 0

    def gltf(self, uri=None):
        buffers = [{"byteLength": len(self.data), "uri": uri or data_uri(self.data)}]
        (path := self.folder / "room.gltf").write_text(json.dumps(self.json | {"buffers": buffers}))
        return path

    def glb(self):
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        chunks = ((text + b" " * (-len(text) % 4), b"JSON"), (self.data, b"BIN\0"))
        body = b"".join(struct.pack("<I", len(data)) + name + data for data, name in chunks)
        path = self.folder / "room.glb"
        path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)
        return path


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "room").mkdir()
    return Draft(tmp_path / "room")


def tile(path):
    return Thing(load_room(path, frozenset()).room.fixtures[0])


def primitive(path):
    return tile(path).model.parts[0].primitives[0]


def is_the_square(path):
    faces = tile(path).shape.triangles
    up = np.allclose(meshes.face_normals(faces), [(0, 0, 1)] * 2)
    return up and np.allclose([faces.min((0, 1)), faces.max((0, 1))], [(-1, -1, 0), (0, 0, 0)])


def refused(path, cause):
    with pytest.raises(InputError, match=f"{path.name}: .*{cause}"):
        load_room(path, frozenset())


def test_a_buffer_may_be_embedded_a_data_uri_or_a_file(draft):
    assert is_the_square(draft.glb())
    assert is_the_square(draft.gltf())
    (draft.folder / "my data.bin").write_bytes(draft.data)
    assert is_the_square(draft.gltf("my%20data.bin"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_loads(draft, encoding):
    path = draft.gltf()
    path.write_text(path.read_text().replace(", ", ",\r\n"), encoding)
    assert is_the_square(path)


@pytest.mark.parametrize("dtype", ["<u1", "<u2", "<u4"])
def test_indices_may_be_of_any_type(draft, dtype):
    draft.primitive["indices"] = draft.accessor(np.array(CORNERS, dtype))
    assert is_the_square(draft.glb())


@pytest.mark.parametrize(("mode", "order"), [(4, CORNERS), (5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])])
def test_lists_strips_and_fans_need_no_indices(draft, mode, order):
    del draft.primitive["indices"]
    draft.primitive |= {"mode": mode, "attributes": {"POSITION": draft.accessor(SQUARE[order])}}
    assert is_the_square(draft.glb())


def test_attributes_may_share_a_strided_view(draft):
    normals = np.tile(np.array([1, 0, 0], "<f4"), (4, 1))
    view = draft.view(np.hstack([normals, SQUARE]).tobytes(), byteStride=24)
    draft.primitive["attributes"] = {
        "NORMAL": draft.accessor(normals, bufferView=view),
        "POSITION": draft.accessor(0 * SQUARE, bufferView=view, byteOffset=12),
    }
    assert is_the_square(draft.glb())
    assert np.allclose(primitive(draft.glb()).normals, (0, -1, 0))


def test_quantised_and_sparse_positions_are_decoded(draft):
    values = (255 * SQUARE).astype("u1")
    places = {"bufferView": draft.view(bytes([3])), "componentType": 5121}
    sparse = {"count": 1, "indices": places, "values": {"bufferView": draft.view(bytes(values[3]))}}
    values[3] = 9
    position = draft.accessor(values, normalized=True, sparse=sparse)
    draft.primitive["attributes"] = {"POSITION": position}
    assert is_the_square(draft.glb())


def test_missing_normals_are_flat(draft):
    assert np.allclose(primitive(draft.glb()).normals, (0, 0, 1))


def test_a_matrix_is_read_by_columns(draft):
    draft.node["matrix"] = [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]
    assert np.allclose(tile(draft.glb()).shape.corners, [(-4, -3, 2), (-3, -1, 2)])


def test_an_image_may_be_embedded_a_data_uri_or_a_file(draft):
    (draft.folder / "a.png").write_bytes(png())
    for image in ({"bufferView": draft.view(png())}, {"uri": data_uri(png())}, {"uri": "a.png"}):
        draft.texture(image)
        assert primitive(draft.glb()).material.texture[0, 0].tolist() == [10, 20, 30, 255]


def test_a_texture_transform_is_applied(draft):
    draft.primitive["attributes"]["TEXCOORD_0"] = draft.accessor(SQUARE[:, ::2].copy())
    mapping = {"KHR_texture_transform": {"scale": [2, 3], "offset": [1, 0]}}
    draft.texture({"uri": data_uri(png())}, extensions=mapping)
    assert primitive(draft.glb()).uvs.max(0).tolist() == [3, 3]


@pytest.mark.parametrize("form", ["glb", "gltf"])
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_truncated_room_is_named(draft, form, share):
    path = getattr(draft, form)()
    data = path.read_bytes()
    path.write_bytes(data[: int(share * len(data))])
    refused(path, "not a whole")


def test_a_missing_room_is_named(tmp_path):
    refused(tmp_path / "absent.glb", "No such file")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "a.png: No such file"),
        (png((64, 64))[:60], "a.png: .*truncated"),
        (b"words", "a.png is not a PNG"),
        (png((document.MAX_TEXTURE_PX + 1, 1)), "8,192 pixels a side in .*a.png"),
    ],
    ids=["missing", "truncated", "malformed", "huge"],
)
def test_a_bad_texture_is_named(draft, data, cause):
    if data:
        (draft.folder / "a.png").write_bytes(data)
    draft.texture({"uri": "a.png"})
    refused(draft.glb(), cause)


def test_a_truncated_buffer_is_named(draft):
    (draft.folder / "a.bin").write_bytes(draft.data[:-8])
    refused(draft.gltf("a.bin"), "a.bin is truncated")


def test_a_uri_may_not_leave_the_folder(draft):
    (outside := draft.folder.parent / "a.bin").write_bytes(draft.data)
    (draft.folder / "link.bin").symlink_to(outside)
    for uri in ("../a.bin", "%2E%2E/a.bin", str(outside), "link.bin"):
        refused(draft.gltf(uri), "leaves the room's folder")
    for uri in ("https://example.invalid/a.bin", outside.as_uri()):
        refused(draft.gltf(uri), "nothing is downloaded")


def chain(length):
    return [{"children": [index + 1]} for index in range(length - 1)] + [{}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"extensionsRequired": ["KHR_draco_mesh_compression"]}, "requires KHR_draco"),
        ({"asset": {"version": "1.0"}}, "not glTF 2"),
        ({"nodes": [{"children": [1]}, {"children": [0]}]}, "cycle"),
        ({"nodes": [{"children": [1, 1]}, {}]}, "child twice"),
        ({"nodes": [{"children": [-1]}]}, r"nodes\[-1\] is out of range"),
        ({"nodes": [{"name": "a", "mesh": 7}]}, r"node 'a': meshes\[7\] is out of range"),
        ({"nodes": [{"translation": [0, math.nan, 0]}]}, "translation.1: .*finite"),
        ({"nodes": [{"extras": {"colliders": [[1, 2]]}}]}, "colliders.0: .*10"),
        ({"nodes": chain(document.MAX_DEPTH + 1)}, "32 nested nodes"),
        ({"nodes": [{}] * (document.MAX_NODES + 1)}, "5,000 nodes"),
        ({"scenes": [{"nodes": [0]}]}, "floorHeight"),
    ],
)
def test_a_malformed_room_is_refused_with_the_cause(draft, change, cause):
    draft.json |= change
    refused(draft.glb(), cause)


def test_bad_geometry_is_refused_with_its_node(draft):
    draft.primitive["indices"] = draft.accessor(np.array([0, 1, 4], "<u2"))
    refused(draft.glb(), "node 'tile'.*index is out of range")
    draft.primitive["attributes"]["POSITION"] = draft.accessor(SQUARE, count=5)
    refused(draft.glb(), "runs outside")
    draft.primitive["attributes"]["POSITION"] = draft.accessor(SQUARE * np.float32("nan"))
    refused(draft.glb(), "NaN")


def test_every_copy_of_a_mesh_counts_towards_the_limit(draft):
    draft.primitive["attributes"]["NORMAL"] = 0
    draft.primitive["indices"] = draft.accessor(np.zeros(3 * 1001, "u1"))
    draft.json["nodes"] *= 1000
    draft.json["scenes"][0]["nodes"] = list(range(1000))
    refused(draft.glb(), "1,000,000 triangles")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "big.glb").open("wb") as file:
        file.truncate(document.MAX_BYTES + 1)
    refused(path, "past the limit")


def test_deeply_nested_json_is_refused(tmp_path):
    (path := tmp_path / "deep.gltf").write_text("[" * 200_000)
    refused(path, "not a whole")


def test_an_ithor_room_has_its_fixtures_movables_and_slices(rooms):
    loaded = load_room(rooms / "FloorPlan1.glb", frozenset())
    fridge = next(it.model for it in loaded.room.fixtures if it.model.category == "Fridge")
    apple = next(it for it in loaded.movables.values() if it.category == "Apple")
    assert any("open" in part.poses for part in fridge.parts)
    assert {piece.category for piece, _ in apple.slices} == {"AppleSliced"}
