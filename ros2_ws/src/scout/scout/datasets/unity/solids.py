"""The meshes that are built into Unity, and so are in no project's files."""

import itertools

import numpy as np

from scout.core.arrays import Array
from scout.datasets.meshes import Faces, area_vectors

BUILT_IN_GUID = "0000000000000000e000000000000000"


def _sheets(*grids: Array) -> Faces:
    """Each (v, u, 3) grid of points takes the whole texture, and faces along v cross u."""
    triangles = []
    for grid in grids:
        rows, columns = grid.shape[:2]
        uvs = np.indices((rows, columns)).transpose(1, 2, 0)[..., ::-1] / (columns - 1, rows - 1)
        table = np.dstack([grid, uvs])
        for v, u in itertools.product(range(rows - 1), range(columns - 1)):
            triangles += [table[[v, v + 1, v + 1], [u, u, u + 1]]]
            triangles += [table[[v, v + 1, v], [u, u + 1, u + 1]]]
    stacked = np.array(triangles)
    faces = Faces(stacked[..., :3], stacked[..., 3:], np.zeros(len(stacked), int))
    return faces[np.linalg.norm(area_vectors(faces.corners), axis=1) > 1e-9]


def _square(u: Array, v: Array, out: float = 0.0) -> Array:
    halves = np.array([-0.5, 0.5])
    grid: Array = halves[:, None, None] * v + halves[:, None] * u + out * np.cross(v, u)
    return grid


def _spun(radii: Array, heights: Array) -> Array:
    around = np.exp(2j * np.pi * np.arange(21) / 20) * radii[:, None]
    return np.dstack([around.real, np.broadcast_to(heights[:, None], around.shape), around.imag])


_X, _Y, _Z = np.eye(3)
_SIDES = ((_X, _Y), (-_X, _Y), (_Z, _Y), (-_Z, _Y), (_X, _Z), (-_X, _Z))
_LATITUDES = np.linspace(-np.pi / 2, np.pi / 2, 11)

SOLIDS = {
    10202: _sheets(*(_square(u, v, 0.5) for u, v in _SIDES)),  # cube
    10206: _sheets(_spun(np.array([0, 0.5, 0.5, 0]), np.array([-1, -1, 1, 1]))),  # cylinder
    10207: _sheets(_spun(np.cos(_LATITUDES) / 2, np.sin(_LATITUDES) / 2)),  # sphere
    10209: _sheets(_square(-10 * _X, -10 * _Z)),  # plane
    10210: _sheets(_square(_X, _Y)),  # quad
}
