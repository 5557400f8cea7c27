import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

pytest.importorskip("meshoptimizer", reason="install the `data` extra")

from scout.datasets.meshes import Faces, area_vectors, simplified, weld, without_specks
from scout.datasets.shells import shell
from scout.datasets.unity.documents import overridden, parse_yaml
from scout.datasets.unity.solids import SOLIDS
from scout.worlds.boxes import Boxes

CUBE, CYLINDER, SPHERE = (SOLIDS[id_] for id_ in (10202, 10206, 10207))
quick = settings(max_examples=25, derandomize=True, deadline=None)
seeds = st.integers(0, 2**16)
trees = st.recursive(
    st.text("0123456789e.-ab: ", max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("xyn", min_size=1), inner),
    max_leaves=8,
)


def faces_of(corners):
    return Faces(corners, np.zeros((len(corners), 3, 2)), np.zeros(len(corners), int))


def volume(corners):
    return np.linalg.det(corners).sum() / 6


def test_unitys_solids_are_closed_and_face_outward():
    volumes = [volume(it.corners) for it in (CUBE, CYLINDER, SPHERE)]
    assert volumes == pytest.approx([1, np.pi / 2, np.pi / 6], rel=0.05)
    assert (area_vectors(SOLIDS[10209].corners)[:, 1] > 0).all()  # the plane faces up
    assert (area_vectors(SOLIDS[10210].corners)[:, 2] < 0).all()  # and the quad back


@quick
@given(seeds)
def test_welding_merges_equal_rows_and_no_others(seed):
    rows = np.random.default_rng(seed).choice([-1.0, -0.0, 0.0, 1.0], (40, 3))
    examples, numbers = weld(rows)
    assert (rows[examples][numbers] == rows).all()
    assert len(examples) == len(np.unique(rows + 0.0, axis=0))


def test_simplifying_keeps_the_shape_and_its_creases():
    corners = CUBE.corners
    for _ in range(2):
        middles = (corners + np.roll(corners, -1, axis=1)) / 2
        tips = [np.stack([corners[:, i], middles[:, i], middles[:, i - 1]], 1) for i in range(3)]
        corners = np.concatenate([middles, *tips])
    patch = simplified(faces_of(corners), 0.002, frozenset())[0]
    assert len(patch.triangles) < len(corners) / 4
    assert volume(patch.positions[patch.triangles]) == pytest.approx(1, rel=1e-3)
    assert np.abs(patch.normals).max(1) == pytest.approx(1)


def test_a_round_mesh_gets_smooth_normals():
    patch = simplified(SPHERE, 1e-4, frozenset())[0]
    assert (2 * (patch.positions * patch.normals).sum(1)).min() > 0.99


def test_only_specks_outside_a_model_are_dropped():
    speck = CUBE.corners[:1] / 100
    faces = faces_of(np.concatenate([CUBE.corners, speck, speck + 2]))
    assert len(without_specks(faces).corners) == len(CUBE.corners) + 1


@quick
@given(seeds)
def test_a_shell_covers_the_surface_and_leaves_it_hollow(seed):
    random = np.random.default_rng(seed)
    turn = Rotation.from_euler("y", random.uniform(0, 90), degrees=True).as_matrix()
    corners = CUBE.corners * random.uniform(0.8, 1.2, 3) @ turn.T
    boxes = Boxes.between(*shell(corners).swapaxes(0, 1))
    points = (random.dirichlet(np.ones(3), (len(corners), 5)) @ corners).reshape(-1, 3)
    assert np.linalg.norm(boxes.offsets_from(points), axis=2).min(0).max() < 0.06
    assert np.linalg.norm(boxes.offsets_from(np.zeros((1, 3))), axis=2).min() > 0.25


@quick
@given(trees)
def test_yaml_is_parsed_with_every_scalar_left_as_text(tree):
    text = yaml.safe_dump({"root": tree})
    assert parse_yaml(text) == {"root": tree}
    assert parse_yaml("packed: 07000000\ny: 1e5") == {"packed": "07000000", "y": "1e5"}


def test_an_override_leaves_the_prefab_as_it_was():
    prefab = {"parts": [{"x": "1"}]}
    longer = overridden(prefab, "parts.Array.size", "2")
    assert overridden(longer, "parts.Array.data[1].x", "5") == {"parts": [{"x": "1"}, {"x": "5"}]}
    assert overridden(prefab, "parts.Array.data[1].x", "5") == prefab == {"parts": [{"x": "1"}]}
