"""The stand-ins' materials, and a canvas on which to paint their details."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
from numpy.typing import ArrayLike

from scout.core.arrays import Array
from scout.worlds.generated.paints import pick
from scout.worlds.room import Color, Material, Part

CHROME = Material((0.78, 0.78, 0.79), metallic=1.0, roughness=0.3)
PLASTIC = Material((0.07, 0.07, 0.08), roughness=0.4)
DISPLAYS = ((0.3, 1.0, 0.45), (0.35, 0.8, 1.0), (1.0, 0.45, 0.2))


def coats(part: Part) -> list[Material]:
    """Its materials from the outside in. They are Unity's own, though the shape is not."""
    outermost = sorted(part.primitives, key=lambda it: -np.ptp(it.positions, axis=0).prod())
    return [it.material for it in outermost]


def casing(part: Part, rng: Random, enamels: str) -> Material:
    """Mostly the part's own outer colour; one time in five, an enamel from the palette."""
    if rng.random() < 0.2:
        return replace(pick(rng, enamels), roughness=0.3)
    own = coats(part)[0]
    roughness = float(np.clip(own.roughness, 0.28, 0.6))
    return replace(own, color=shaded(own.color, rng.uniform(0.92, 1.04)), roughness=roughness)


def shaded(color: ArrayLike, gain: float) -> Color:
    red, green, blue = np.clip(np.multiply(color, gain), 0, 1).tolist()
    return red, green, blue


def blotches(rng: Random, cells: int, size: int) -> Array:
    """(size, size, 1) smooth noise from about -1 to 1, with `cells` bumps a side."""
    coarse = np.random.default_rng(rng.getrandbits(32)).uniform(-1, 1, (cells, cells))
    return cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)[..., None]


class Canvas:
    """A square picture. Places on it run from (0, 0) at the top left to (1, 1)."""

    def __init__(self, color: ArrayLike, size: int = 64) -> None:
        self.pixels, self._size = np.full((size, size, 3), color, np.float32), size

    def fill(self, color: ArrayLike, left: float, top: float, right: float, bottom: float) -> None:
        x0, y0, x1, y1 = (round(edge * self._size) for edge in (left, top, right, bottom))
        self.pixels[y0:y1, x0:x1] = color

    def keys(
        self, color: ArrayLike, area: tuple[float, float, float, float], rows: int, columns: int
    ) -> None:
        """A grid of buttons that fills the (left, top, right, bottom) area."""
        left, top, right, bottom = area
        width, height = (right - left) / columns, (bottom - top) / rows
        for row, column in np.ndindex(rows, columns):
            x, y = left + column * width, top + row * height
            self.fill(
                color, x + 0.12 * width, y + 0.14 * height, x + 0.88 * width, y + 0.86 * height
            )

    def material(self, roughness: float = 0.5, emission: Color = (0.0, 0.0, 0.0)) -> Material:
        rgba = np.dstack([np.clip(self.pixels, 0, 1), np.ones(self.pixels.shape[:2])])
        return Material((1.0, 1.0, 1.0), (255 * rgba).astype(np.uint8), emission, 0.0, roughness)
