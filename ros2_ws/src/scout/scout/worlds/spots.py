"""The spots that a receptacle offers, in the order in which AI2-THOR tries them."""

import numpy as np

from scout.alfred.conventions import CAMERA_ABOVE_AGENT_M, FROM_UNITY
from scout.core.arrays import Array
from scout.worlds.sight import REACH_M
from scout.worlds.simulator import Simulator
from scout.worlds.solids import Solids
from scout.worlds.thing import Thing

_OFFER_ALL_SPOTS = frozenset("Bowl Box Cup Drawer GarbageCan Mug Pan Plate Pot".split())
_STEPS = np.linspace(1, -1, 9)
_GRID = np.array([(right, -1, forward) for right in _STEPS for forward in _STEPS]) @ FROM_UNITY.T
_LINING_M = 0.04  # a shelf or basin may lie this deep in the fixture that is drawn for it
_RAY_SLACK_M = 0.01
_OVER_THE_EDGE_M = 0.05


def spots_in(receptacle: Thing) -> tuple[Array, Array]:
    """(n, 3) points in a grid on the bottoms of a receptacle's volumes, and each one's volume."""
    volumes = receptacle.shape.receptacles
    offsets = (_GRID * volumes.halves[:, None]) @ volumes.axes.transpose(0, 2, 1)
    spots = volumes.centres[:, None] + offsets
    return spots.reshape(-1, 3), np.repeat(np.arange(len(volumes)), len(_GRID))


def offered_spots(
    sim: Simulator, receptacle: Thing, own: Solids, fixed: Solids
) -> tuple[Array, Array]:
    """Each grid point, after the point above it where the surface is; and each one's volume."""
    bottoms, volume_of = spots_in(receptacle)
    volumes = receptacle.shape.receptacles[volume_of]
    up = 2 * volumes.axes[..., 2] * volumes.halves[:, 2:]
    heights = 1 - own.first_hits(bottoms + up, -up)
    if not receptacle.pickupable:
        lining = 1 - fixed.first_hits(bottoms + up, -up)
        heights = np.maximum(heights, np.where(lining < _LINING_M / up[:, 2], lining, -1))
    both = np.column_stack([heights, np.zeros(len(heights))])
    point, which = np.nonzero(both >= 0)
    spots, volume_of = bottoms[point] + up[point] * both[point, which, None], volume_of[point]
    if receptacle.category in _OFFER_ALL_SPOTS:
        return spots, volume_of
    order = _in_view_nearest_first(sim, spots)
    return spots[order], volume_of[order]


def _in_view_nearest_first(sim: Simulator, spots: Array) -> Array:
    eye = sim.viewpoint.world_from_optical()[:3, 3]
    at_eye_level = spots[:, 2:] >= eye[2] - _OVER_THE_EDGE_M
    aims = spots + at_eye_level * np.array([0, 0, _OVER_THE_EDGE_M])
    near = np.flatnonzero(sim.sight.in_image(aims) & (sim.sight.range_m(spots) < REACH_M))
    rays, ends = aims[near] - eye, np.vstack([aims[near], eye])
    hits = Solids(sim.things, ends.min(0), ends.max(0)).first_hits(eye, rays)
    seen = near[(1 - hits) * np.linalg.norm(rays, axis=1) < _RAY_SLACK_M]
    body = eye - (0, 0, CAMERA_ABOVE_AGENT_M)
    order: Array = seen[np.argsort(np.linalg.norm(spots[seen] - body, axis=1), kind="stable")]
    return order
