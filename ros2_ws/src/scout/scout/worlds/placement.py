"""Where a held object lands in a receptacle."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from scout.core.arrays import Array
from scout.core.geometry import Pose2D
from scout.worlds.boxes import Boxes
from scout.worlds.sight import REACH_M, Sight
from scout.worlds.surfaces import Surfaces
from scout.worlds.thing import Thing

_OFFER_ALL_SPOTS = frozenset(
    {"Bowl", "Box", "Cup", "Drawer", "GarbageCan", "Mug", "Pan", "Plate", "Pot"}
)
_HOLLOW = frozenset({"Structure", "Sink", "Bathtub"})  # their boxes fill the basins in them
_HEADROOM_M = 0.06  # a volume often stops short of the lid
_SPOTS_A_SIDE = 9
_CONTACT_M = 0.012  # colliders are boxes around the true shapes, so slight overlaps aren't real
_ON_ITS_SIDE = [Rotation.from_euler(axis, math.pi / 2).as_matrix() for axis in "xy"]


def spots_in(receptacle: Thing) -> tuple[Array, Array]:
    """(n, 3) points on the bottoms of a receptacle's volumes, and each one's volume."""
    volumes = receptacle.shape.receptacles
    vertical = np.abs(volumes.axes[:, 2]).argmax(1)
    steps = np.linspace(-0.9, 0.9, _SPOTS_A_SIDE)
    lattice = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    spots = [np.empty((0, 3))]
    for centre, half, axes, up in zip(
        volumes.centres, volumes.halves, volumes.axes, vertical, strict=True
    ):
        local = np.insert(lattice, up, -np.sign(axes[2, up]), axis=1)
        spots.append(centre + local * half @ axes.T)
    return np.concatenate(spots), np.repeat(np.arange(len(volumes)), len(lattice))


def find_place(
    carried: Sequence[Thing], receptacle: Thing, sight: Sight, surfaces: Surfaces, robot: Pose2D
) -> Array | None:
    """A pose for `carried[0]` at the nearest spot that is in view and where it fits."""
    held = carried[0]
    spots, volume_indices = spots_in(receptacle)
    order = np.argsort(sight.range_m(spots), kind="stable")
    if receptacle.category not in _OFFER_ALL_SPOTS:
        seen = sight.unobstructed(spots + (0, 0, 0.05), carried)
        order = order[(seen & (sight.range_m(spots) <= REACH_M))[order]]
    elif receptacle.pickupable:
        middle = receptacle.shape.receptacles.centres[volume_indices]
        order = np.argsort(np.linalg.norm(spots - middle, axis=1), kind="stable")
    spots = spots[order]
    obstacles = _obstacles(sight.things, carried, receptacle)
    volumes = receptacle.shape.receptacles
    for turn in _orientations(held, robot):
        box = held.model.bounds.moved(turn)
        shifts = spots - box.centres + (0, 0, box.extents()[0, 2])
        tried = box[np.zeros(len(spots), int)]
        tried = Boxes(tried.centres + shifts, tried.halves, tried.axes)
        fits = ~tried.grown(-_CONTACT_M).overlaps(obstacles).any(1)
        if not receptacle.pickupable:  # a knife may stick out of a cup, but not off a table
            fits &= _stands_within(tried, volumes, spots)
        if receptacle.category in ("Drawer", "Microwave", "Safe"):
            clear_m = 2 * volumes.extents()[volume_indices[order], 2] + _HEADROOM_M
            fits &= 2 * box.extents()[0, 2] < clear_m
        if fits.any():
            first = int(fits.argmax())
            pose = turn.copy()
            pose[:3, 3] = shifts[first]
            surface_z = surfaces.height_near(spots[first], 0.05)
            if surface_z is not None and not receptacle.pickupable:
                # Up onto the surface, but never down: that would take it out of the volume.
                pose[2, 3] += max(surface_z - spots[first, 2], 0) + 0.001
            return pose
    return None


def _orientations(held: Thing, robot: Pose2D) -> Iterator[Array]:
    """Upright first. What can't spill may then be laid on its side."""
    lying = [] if "receptacle" in held.properties else _ON_ITS_SIDE
    for rotation in (np.eye(3), *lying):
        for yaw_rad in (0, math.pi / 2, math.pi / 4):
            turn = Pose2D(yaw_rad=robot.yaw_rad + yaw_rad).matrix()
            turn[:3, :3] = turn[:3, :3] @ rotation
            yield turn


def _obstacles(things: Sequence[Thing], carried: Sequence[Thing], receptacle: Thing) -> Boxes:
    """Other objects. The furniture's own colliders are too coarse: its volumes stand for it."""
    others = [it for it in things if it not in carried and it is not receptacle]
    solid = [it for it in others if it.pickupable or not it.shape.receptacles]
    boxes = Boxes.joined(it.shape.colliders for it in solid if it.category not in _HOLLOW)
    return boxes[np.flatnonzero(boxes.overlaps(receptacle.shape.receptacles.grown(0.3)).any(1))]


def _stands_within(boxes: Boxes, volumes: Boxes, spots: Array) -> Array:
    """Whether each box's footprint, less a little overhang, lies over the volumes."""
    corners = (boxes.corners() - boxes.centres[:, None]) * (0.7, 0.7, 0) + spots[:, None]
    gaps = np.linalg.norm(volumes.offsets_from(corners.reshape(-1, 3)), axis=-1).min(0)
    within: Array = (gaps.reshape(-1, 8) < _CONTACT_M).all(1)
    return within
