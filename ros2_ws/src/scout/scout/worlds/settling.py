"""Lets loose things come to rest, with no physics engine: they topple in place, and drop."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from scout.core.geometry import Pose2D
from scout.worlds.solids import Solids
from scout.worlds.surfaces import Surfaces
from scout.worlds.thing import Thing

# The experts' masks show that Unity moves these as an episode starts. The rest keep hovering.
_FREE_TO_FALL = frozenset(
    """AlarmClock Apple Bread CD Egg Fork KeyChain Knife Ladle Laptop Mug Pen Pencil Plate
    RemoteControl Tomato Watch""".split()
)
_DEEPEST_BURIAL_M = 0.07
_HOVER_M = 0.008  # of a starting pose. A wider gap means that the furniture isn't ALFRED's own
_BARE_ROLL_M = 0.05
_LONGEST_DROP_M = 0.05
_ASKEW_RAD = math.radians(13)
_FEET = 16


def settle(thing: Thing, surfaces: Surfaces) -> None:
    """Brings a thing from its starting pose onto the surface under it, or out from under one."""
    low, high = thing.shape.corners
    foot = np.append((low + high)[:2] / 2, low[2])
    if thing.category == "ToiletPaper" and high[2] - low[2] < _BARE_ROLL_M:
        rises = surfaces.rises(foot)[0]  # a used-up roll slips off its hanger
        _raise(thing, max(rises[rises < 0], default=0))
        return
    falls = thing.category in _FREE_TO_FALL
    toppled = falls and _topple(thing)
    surface_z = surfaces.height_near(foot, _DEEPEST_BURIAL_M)
    if surface_z is None:  # it is on something loose, or something that the room lacks
        surface_z = low[2]
    if toppled or (falls and surface_z < low[2]) or surface_z > (low[2] + high[2]) / 2:
        _raise(thing, max(surface_z, low[2] - _HOVER_M) - thing.shape.corners[0, 2])


def drop(thing: Thing, things: Sequence[Thing]) -> None:
    """Lowers a thing, such as a fresh slice, onto whatever is just under it."""
    points = thing.shape.triangles.reshape(-1, 3)
    if not len(points):
        return
    lowest = points[np.argsort(points[:, 2], kind="stable")[: len(points) // 10 + 1]]
    headroom_m = 0.01
    feet = lowest[:: len(lowest) // _FEET + 1] + (0, 0, headroom_m)
    falls = np.tile((0, 0, -_LONGEST_DROP_M - headroom_m), (len(feet), 1))
    below = Solids([it for it in things if it is not thing], (feet + falls).min(0), feet.max(0))
    gap_m = -falls[0, 2] * below.first_hits(feet, falls).min() - headroom_m
    if 0 < gap_m < _LONGEST_DROP_M:
        _raise(thing, -gap_m)


def _raise(thing: Thing, rise_m: float) -> None:
    thing.move_to(Pose2D().matrix(z=rise_m) @ thing.pose)


def _topple(thing: Thing) -> bool:
    """Lays what stands on its edge, such as a blade, flat.

    Which side it falls to in Unity is chance, so here it lands askew, across both.
    """
    box = thing.model.bounds.moved(thing.pose)
    thinnest, middle, longest = np.argsort(box.halves[0])
    on_edge = abs(box.axes[0, 2, middle]) > 0.7
    if not (on_edge and box.halves[0, thinnest] < box.halves[0, middle] / 2):
        return False
    motion = Pose2D(yaw_rad=_ASKEW_RAD).matrix()
    motion[:3, :3] @= Rotation.from_rotvec(box.axes[0, :, longest] * math.pi / 2).as_matrix()
    motion[:3, 3] = box.centres[0] - motion[:3, :3] @ box.centres[0]
    thing.move_to(motion @ thing.pose)
    return True
