"""The floor's top is at y = 0.1 in Unity. There z is forward and x right; here y is left."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scout.core.errors import InputError


def nodes_of(builder):
    builder.build(1)
    data = (builder.folder / "FloorPlan1.glb").read_bytes()
    document = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return {node["name"]: node for node in document["nodes"]}


def test_the_simulator_shows_a_converted_room(builder, simulate, tiny):
    simulator, things = simulate(builder)
    assert things["DiningTable"].id == tiny.table_id
    assert things["Cabinet"].id == tiny.cabinet_id
    frame = simulator.frame
    apple = frame.rgb[frame.things == simulator.things.index(things["Apple"])]
    red, green, _ = apple.mean(0)
    assert len(apple) > 200 and red > 100 and green < red / 3
    table = frame.rgb[frame.things == simulator.things.index(things["DiningTable"])]
    assert 0.3 < (table[:, 1] > 100).mean() < 0.7  # green and black stripes
    assert_allclose(simulator.room.lights[0].position, (0, -1, 2))
    assert_allclose(things["Structure"].shape.corners[:, 2], (-0.2, 0), atol=1e-3)


def test_a_mesh_is_mirrored_and_stands_on_its_pivot_as_in_unity(builder, simulate):
    model = simulate(builder)[1]["Apple"].model
    (mesh,) = model.parts[0].primitives
    apex = mesh.positions[mesh.positions[:, 2].argmax()]
    assert_allclose(apex[:2], (0, 0.08), atol=1e-3)
    assert np.linalg.det(mesh.positions[mesh.triangles]).sum() > 0  # its faces point outward
    assert model.properties == {"pickupable", "sliceable"}
    assert_allclose([pose[:3, 3] for _, pose in model.slices], [(0, 0.02, 0.05), (0, -0.02, 0.05)])


def test_the_polygons_of_a_tiny_model_are_kept(builder, simulate, tiny):
    """Some models are saved a few millimetres wide, and enlarged by their import settings."""
    path, angles = tiny.assets / "Pyramid.fbx", np.linspace(0, 2 * np.pi, 48, endpoint=False)
    points = 0.05 * np.column_stack([np.cos(angles), np.zeros(48), np.sin(angles)])
    vertices, polygon = (",".join(map(str, it)) for it in (points.ravel(), [*range(47), -48]))
    text = re.sub(r"\*15 {\s+a: .*", f"*144 {{\na: {vertices}", path.read_text())
    path.write_text(re.sub(r"\*16 {\s+a: .*", f"*48 {{\na: {polygon}", text))
    meta = tiny.assets / "Pyramid.fbx.meta"
    meta.write_text(meta.read_text().replace("globalScale: 1", "globalScale: 100"))
    disc = simulate(builder)[1]["Apple"].shape.triangles
    area = np.linalg.norm(np.cross(disc[:, 1] - disc[:, 0], disc[:, 2] - disc[:, 0]), axis=1) / 2
    assert area.sum() == pytest.approx(np.pi * 0.05**2, rel=0.05)


def test_volumes_and_hinges_keep_their_place(builder, simulate):
    things = simulate(builder)[1]
    volume = things["DiningTable"].shape.receptacles
    assert_allclose([volume.centres[0], volume.extents()[0]], [(1, 0, 0.9), (0.2, 0.3, 0.1)])
    cabinet = things["Cabinet"]
    assert_allclose(cabinet.shape.colliders.centres, [(-0.8, -1, 0.4)], atol=1e-3)
    cabinet.set_open(True)
    assert_allclose(cabinet.shape.colliders.centres, [(-1.05, -0.75, 0.4)], atol=1e-3)


def test_each_prefab_instance_has_its_own_overrides(builder):
    nodes = nodes_of(builder)
    assert nodes["Apple_a"]["translation"] == [2, 0, 0]
    assert nodes["Apple_b"]["translation"] == [0, 0, 0]
    heights = [nodes[name]["extras"]["bounds"][1][1] for name in ("Apple_a", "Apple_b")]
    assert heights == [0.1, 0.2]
    assert sum("notInAlfred" in nodes[name]["extras"] for name in ("Apple_a", "Apple_b")) == 1


def test_a_model_that_is_left_out_gets_a_stand_in_of_its_size(builder, simulate):
    fridge = simulate(builder)[1]["Fridge"]
    assert fridge.model.stand_in
    assert_allclose(fridge.shape.corners, [(-1.9, 0.6, 0), (-1.1, 1.4, 1.8)], atol=0.03)


def test_all_models_uses_the_real_mesh_and_needs_its_file(builder, tiny):
    full = replace(builder, sources=replace(builder.sources, all_models=True))
    with pytest.raises(InputError, match=r"fridges_grp\.fbx: No such file"):
        full.build(1)
    (meta,) = tiny.assets.rglob("fridges_grp.fbx.meta")
    meta.with_suffix("").write_bytes((tiny.assets / "Pyramid.fbx").read_bytes())
    extras = nodes_of(full)["Fridge_1"]["extras"]
    assert "standIn" not in extras and extras["bounds"][1][1] == 0.1


def test_furniture_goes_to_where_its_id_says(builder, tiny):
    tiny.write_scene(table=(1.5, 0.1, 1))
    assert nodes_of(builder)["DiningTable_1"]["translation"] == [0, 0.1, -1]


def test_a_table_is_lowered_until_nothing_is_buried_in_it(builder, tiny):
    tiny.write_scene(table_height=0.85)
    tiny.write_episode(apples=6)
    height = nodes_of(builder)["DiningTable_1"]["translation"][1]
    assert height == pytest.approx(0.05, abs=0.005)


def test_a_chair_is_nudged_off_the_reachable_points(builder, tiny):
    tiny.write_scene(chair=(0.55, 0.1, 0))
    assert nodes_of(builder)["Chair_1"]["translation"] == [0.67, 0.1, 0]


def test_a_room_is_built_again_only_if_it_is_damaged_or_out_of_date(builder, tiny):
    path = builder.folder / "FloorPlan1.glb"
    damages = [
        lambda: path.write_bytes(path.read_bytes()[:200]),
        lambda: next(builder.folder.glob("textures/*")).unlink(),
        lambda: tiny.write_scene(table_height=0.7),
    ]
    for damage in damages:
        builder.build(1)
        assert builder.is_built(1)
        damage()
        assert not builder.is_built(1)


def test_a_file_from_elsewhere_is_not_replaced(builder):
    builder.folder.mkdir()
    (builder.folder / "FloorPlan1.glb").write_bytes(b"glTF of my own")
    with pytest.raises(InputError, match=r"FloorPlan1\.glb: not written by"):
        builder.is_built(1)


def test_a_checkout_made_on_windows_gives_the_same_room(builder, tiny, tmp_path):
    windows = tmp_path / "windows"
    for path in (it for it in tiny.thor.rglob("*.*") if it.is_file()):
        data, copy = path.read_bytes(), windows / path.relative_to(tiny.thor)
        if path.suffix not in (".png", ".fbx"):
            data = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(data)
    other = replace(builder, sources=replace(builder.sources, thor=windows))
    assert nodes_of(other) == nodes_of(builder)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("Scenes/FloorPlan1_physics.unity", lambda data: b"\0\0binary", "saved as text"),
        ("Scenes/FloorPlan1_physics.unity", lambda data: data[:-30], "while parsing"),
        ("Apple.prefab", lambda data: data + b"  a: " + b"[" * 99, "nested"),
        ("Apple.prefab", lambda data: data.replace(b"m_Father", b"m_Uncle"), "m_Father"),
        ("Red.mat", lambda data: data.replace(b"r: 1", b"r: much"), "much"),
        ("Pyramid.fbx", lambda data: b"version https://git-lfs.github.com/spec/v1", ""),
        ("Stripes.png", lambda data: data[:100], "truncated"),
    ],
)
def test_a_broken_file_is_named_and_nothing_is_written(builder, tiny, name, damage, cause):
    path = tiny.assets / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=f"^{path}: .*{cause}"):
        builder.build(1)
    assert not builder.folder.exists()


def test_a_prefab_that_holds_itself_is_refused(builder, tiny):
    instance = tiny.scene.read_text().rpartition("--- !u!")[2]
    with (tiny.assets / "Apple.prefab").open("a") as prefab:
        prefab.write(f"--- !u!{instance}")
    with pytest.raises(InputError, match=r"Apple\.prefab: prefabs are nested"):
        builder.build(1)


def test_a_field_of_the_wrong_type_is_refused(builder, tiny):
    tiny.scene.write_text(re.sub("m_Size: .*", "m_Size: large", tiny.scene.read_text()))
    with pytest.raises(InputError, match=r"FloorPlan1_physics\.unity: .* wrong type"):
        builder.build(1)


def test_a_room_with_no_episode_is_refused(builder, tiny):
    tiny.episode.unlink()
    with pytest.raises(InputError, match="has no episode in room 1"):
        builder.build(1)
