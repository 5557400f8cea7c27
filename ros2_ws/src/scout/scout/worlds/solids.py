"""What physics would bump into in one part of a room."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from scout.core.arrays import Array, Mask
from scout.worlds.boxes import Boxes
from scout.worlds.thing import Thing
from scout.worlds.triangles import Triangles

# Round or hollow: a box around their true collider is too fat.
_BADLY_BOXED = frozenset({"Apple", "BasketBall", "Box", "Egg", "Lettuce", "Potato", "Tomato"})
_WELL_BOXED = frozenset({"CoffeeMachine", "Faucet", "HousePlant", "Toaster"})
_MODELLED_ON_COLLIDERS = frozenset({"Fridge", "Microwave"})
_BEYOND_MESH_M = 0.1  # the most that a collider may stick out


class Solids:
    """The parts of some things that lie between a low and a high corner."""

    def __init__(self, things: Sequence[Thing], low: Array, high: Array) -> None:
        corners = np.reshape([thing.shape.corners for thing in things], (-1, 2, 3))
        reaching = (corners[:, 0] < high + _BEYOND_MESH_M) & (corners[:, 1] > low - _BEYOND_MESH_M)
        near = list(compress(things, np.all(reaching, axis=1)))
        boxes = Boxes.joined(it.shape.colliders for it in near if _boxes_fit(it))
        self._boxes = boxes[boxes.overlaps(Boxes.between(low, high))[:, 0]]
        self._faces = Triangles.joined(
            it.shape.drawn.between(low, high) for it in near if not _boxes_fit(it)
        )

    def first_hits(self, origins: Array, directions: Array) -> Array:
        """How many of its `directions` each ray goes before it hits something, or inf."""
        hits = [it.entries(origins, directions) for it in (self._boxes, self._faces)]
        nearest: Array = np.concatenate(hits).min(0, initial=np.inf)
        return nearest

    def touch(self, boxes: Boxes) -> Mask:
        touched: Mask = boxes.overlaps(self._boxes).any(1) | self._faces.cut(boxes)
        return touched


def _boxes_fit(thing: Thing) -> bool:
    """Furniture's boxes fill its hollows by centimetres, so its meshes are the better guide."""
    if thing.pickupable:
        return thing.category not in _BADLY_BOXED
    stands_in = thing.model.stand_in and thing.category in _MODELLED_ON_COLLIDERS
    return stands_in or thing.category in _WELL_BOXED
