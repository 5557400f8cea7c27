"""What fridges and microwaves share: a lined cabinet with hinged doors."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from scout.core.arrays import Array
from scout.worlds.generated.shapes import Shape, cushion, rotation
from scout.worlds.looks.meshes import block, redrawn, span, surround
from scout.worlds.room import Material, Model, Part, Primitive

HANDLE_M = 0.04  # how much of a door's depth is its handle
_LINING_M = 0.004


class Appliance:
    """Measures and redraws a model in a frame where its front is +x and its doors are shut."""

    def __init__(self, model: Model) -> None:
        self.model, self.body = model, model.parts[0]
        self.doors = [it for it in model.parts if it.primitives and "closed" in it.poses]
        if not self.doors:
            raise ValueError("no door")
        middles = [it.bounds.moved(it.poses["closed"]).centres[0] for it in self.doors]
        outward = (
            np.mean(middles, axis=0) - self.body.bounds.centres[0]
        ) / self.body.bounds.halves[0]
        turns = (rotation("z", degrees) for degrees in (0, 90, 180, 270))
        self._from_model = max(turns, key=lambda turn: float(turn[0, :3] @ outward))
        self.low, self.high = self.span(self.body)
        volumes = self.body.receptacles.moved(self._from_part(self.body))
        self.shelves = [span(volumes[i : i + 1]) for i in range(len(volumes))]

    def span(self, part: Part) -> tuple[Array, Array]:
        return span(part.bounds.moved(self._from_part(part)))

    def opens_from_right(self, door: Part) -> bool:
        """Whether its free edge is at +y, which is the right for someone who faces it."""
        low, high = self.span(door)
        return bool(self._from_part(door)[1, 3] < (low[1] + high[1]) / 2)

    def cavity(self) -> tuple[Array, Array]:
        """Just clear of the volumes in which things are put."""
        lows, highs = zip(*self.shelves, strict=True)
        low = np.maximum(np.min(lows, axis=0) - (0.03, 0.03, 0.003), self.low + 0.025)
        return low, np.minimum(np.max(highs, axis=0) + 0.03, self.high - 0.025)

    def cabinet(self, paint: Material, lining: Material, low: Array, high: Array) -> Shape:
        """The shell, around a cavity whose mouth is at `high`'s x."""
        mouth = np.array([high[0], *self.high[1:]])
        outer_low, outer_high = low - _LINING_M, high + np.array([0, _LINING_M, _LINING_M])
        return (
            surround(paint, self.low, mouth, outer_low, outer_high)
            + block(paint, (self.low[0], *outer_low[1:]), (outer_low[0], *outer_high[1:]))
            + surround(lining, outer_low, outer_high, low, high)
            + block(lining, (outer_low[0], *low[1:]), (low[0], *high[1:]))
        )

    def redrawn(
        self,
        drawings: dict[Part, Iterable[Shape | Primitive]],
        when_on: dict[Material, Material] | None = None,
    ) -> Model:
        new = {
            part: redrawn(part, drawn, np.linalg.inv(self._from_part(part)), when_on)
            for part, drawn in drawings.items()
        }
        return replace(self.model, parts=tuple(new.get(it, it) for it in self.model.parts))

    def _from_part(self, part: Part) -> Array:
        matrix: Array = self._from_model @ part.poses.get("closed", part.rest)
        return matrix


def bar_handle(paint: Material, face: float, y: float, bottom: float, top: float) -> Shape:
    """An upright bar on two posts."""
    tip = face + HANDLE_M
    post = block(paint, (face - 0.01, y - 0.008, 0), (tip - 0.01, y + 0.008, 0.02))
    bar = cushion(paint, 0.02, 0.026, top - bottom).at(tip - 0.01, y, bottom)
    return bar + post.up(bottom + 0.015) + post.up(top - 0.035)
