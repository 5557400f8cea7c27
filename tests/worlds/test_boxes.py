import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from scout.worlds.boxes import Boxes
from scout.worlds.triangles import Triangles


def random_boxes(seed, count=6):
    rng = np.random.default_rng(seed)
    axes = Rotation.from_quat(rng.normal(size=(count, 4))).as_matrix()
    return Boxes(rng.uniform(-0.7, 0.7, (count, 3)), rng.uniform(0.05, 0.6, (count, 3)), axes)


def share_a_point(*boxes):
    normals = np.concatenate([sign * it.axes[0].T for it in boxes for sign in (1, -1)])
    limits = np.concatenate(
        [it.halves[0] + sign * it.centres[0] @ it.axes[0] for it in boxes for sign in (1, -1)]
    )
    return linprog(np.zeros(3), normals, limits, bounds=(None, None)).success


@pytest.mark.parametrize("seed", range(4))
def test_overlap_agrees_with_linear_programming(seed):
    a, b = random_boxes(seed), random_boxes(seed + 100)
    expected = [[share_a_point(a[i : i + 1], b[j : j + 1]) for j in range(6)] for i in range(6)]
    assert a.overlaps(b).tolist() == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_offset_leads_to_a_point_no_further_than_any_corner(seed):
    box, points = random_boxes(seed, 1), np.random.default_rng(seed).normal(size=(30, 3))
    offsets = box.offsets_from(points)[0]
    assert np.allclose(box.offsets_from(points + offsets), 0)
    to_corners = np.linalg.norm(box.corners()[0] - points[:, None], axis=-1).min(1)
    assert (np.linalg.norm(offsets, axis=-1) <= to_corners + 1e-9).all()


def faces_of(box):
    corners = box.corners()[0]
    hull = ConvexHull(corners)
    faces = corners[hull.simplices]
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    outward = (normals * hull.equations[:, :3]).sum(1) > 0
    return Triangles(np.where(outward[:, None, None], faces, faces[:, ::-1]))


@pytest.mark.parametrize("seed", range(6))
def test_a_ray_enters_a_box_where_it_meets_its_faces(seed):
    box, rng = random_boxes(seed, 1), np.random.default_rng(seed)
    origins = rng.normal(size=(200, 3))
    directions = box.centres + 0.4 * rng.normal(size=(200, 3)) - origins
    entries = box.entries(origins, directions)[0]
    assert 0 < np.isfinite(entries).sum() < 200
    assert np.allclose(entries, faces_of(box).entries(origins, directions).min(0))


@pytest.mark.parametrize("seed", range(6))
def test_faces_cut_the_boxes_that_overlap_their_box_but_do_not_lie_in_it(seed):
    box, others = random_boxes(seed, 1), random_boxes(seed + 100, 60)
    local = np.abs(box.local(others.corners().reshape(-1, 3)))[0]
    inside = (local < box.halves[0]).reshape(60, -1).all(1)
    assert np.array_equal(faces_of(box).cut(others), others.overlaps(box)[:, 0] & ~inside)
