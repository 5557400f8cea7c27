"""What every stand-in is drawn with."""

import numpy as np

from scout.core.arrays import Array
from scout.datasets.items import Body, Item, span
from scout.datasets.paints import Paint
from scout.worlds.boxes import Boxes
from scout.worlds.generated.shapes import Shape, box, joined
from scout.worlds.gltf.frames import moved_primitive
from scout.worlds.looks.meshes import block

BLACK = Paint((0.06, 0.06, 0.07), name="StandIn_Black")
STEEL = Paint((0.6, 0.6, 0.6), name="StandIn_Steel", metallic=0.5)


class Easel:
    """Measures and draws in `frame`, at first that of the main missing mesh, whose front is +x."""

    def __init__(self, item: Item, room: list[Item]) -> None:
        self.item, self.body, self.room = item, item.bodies[0], room
        main = max(self.body.gaps, key=lambda gap: len(gap.paints), default=None)
        self.frame = main.pose if main else np.eye(4)  # in the item's frame
        gaps = [main] if main else [gap for body in item.bodies for gap in body.gaps]
        self.paints = (gaps and gaps[0].paints) or [STEEL]

    def paint(self, word: str) -> Paint:
        """The missing mesh's paint that has this word in its name, or else its first."""
        named = (it for it in self.paints if word.lower() in it.name.lower())
        return next(named, self.paints[0]).flat

    def from_body(self, body: Body) -> Array:
        matrix: Array = np.linalg.inv(self.frame) @ body.rest
        return matrix

    def spans(self, boxes: Boxes, body: Body | None = None) -> Array:
        """(n, 2, 3): the low and high corner of each of a body's boxes."""
        corners = boxes.moved(self.from_body(body or self.body)).corners()
        return np.stack([corners.min(1), corners.max(1)], axis=1)

    def outline(self) -> Array:
        return span(self.spans(self.item.outline or self.body.colliders))

    def draw(self, shape: Shape, body: Body | None = None, solid: bool = False) -> None:
        body = body or self.body
        to_body = np.linalg.inv(self.from_body(body))
        body.primitives += [moved_primitive(it, to_body) for it in shape.primitives()]
        if solid:
            body.colliders = Boxes.joined([body.colliders, shape.colliders().moved(to_body)])


def stretched(shape: Shape, low: Array, high: Array) -> Shape:
    """The same shape, filling the box between two corners."""
    own_low, own_high = shape.span()
    scale = np.maximum(np.abs(high - low), 1e-4) / (own_high - own_low)
    return shape.at(*-own_low).scaled(*scale).at(*np.minimum(low, high))


def hollow(paint: Paint, outer: Array, inner: Array, mouth: int, side: int = 1) -> Shape:
    """Five slabs between two (2, 3) spans. Side 0 (low) or 1 (high) of axis `mouth` is open."""
    left, slabs = outer.copy(), []
    for axis, end in np.ndindex(3, 2):
        if (axis, end) != (mouth, side):
            wall = left.copy()
            wall[1 - end, axis] = left[end, axis] = inner[end, axis]
            slabs.append(block(paint, *wall))
    return joined(slabs)


def placements(boxes: Boxes) -> Array:
    """(n, 4, 4): the transforms that take the cube from -1 to 1 onto each box."""
    matrices = np.tile(np.eye(4), (len(boxes), 1, 1))
    matrices[:, :3, :3] = boxes.axes * np.maximum(boxes.halves, 1e-4)[:, None]
    matrices[:, :3, 3] = boxes.centres
    return matrices


def cubes(paint: Paint, boxes: Boxes) -> Shape:
    return joined(box(paint, 2, 2, 2).up(-1).moved(it) for it in placements(boxes))
