"""Materials, palettes and procedural textures. A texture covers one square metre."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np

from scout.core.arrays import Bytes
from scout.worlds.room import Material

WOODS = "8a5a33 b98b55 5b3a24 d2b184 74452e e4ddd0 45403c"
FABRICS = "5d7391 8c4a45 6b7f5a a59c8c 55565c b08a4a 6f5a82 3f7378"
BRIGHTS = "c8392f 2f62b8 3c9a50 e0b52c e07a28 8a4bb0 2aa5ab"
CUPBOARDS = "e8e4da 9db3a5 7d93ad b98b55 74452e c9c2b2 59626b"
WALLS = "e6e0d2 d5dfe3 dfe5d0 ead8c4 c9cdd6 e8d5d2 b9c9bd f0eee8 d9c99e"
STONES = "d8d4cc 46464b a39a8c c9b594 7c8387"
_TEXELS = 64


def plain(hex_color: str) -> Material:
    red, green, blue = (channel / 255 for channel in bytes.fromhex(hex_color))
    return Material((red, green, blue))


def pick(rng: Random, palette: str, pattern: str = "") -> Material:
    """One of a palette's hex colours, slightly varied."""
    shade = rng.uniform(0.9, 1.06)
    base = plain(rng.choice(palette.split())).color
    red, green, blue = (min(1.0, shade * value * rng.uniform(0.97, 1.03)) for value in base)
    return Material((red, green, blue), _texture(pattern) if pattern else None)


def glowing(material: Material) -> Material:
    return replace(material, emission=(0.6, 0.5, 0.25))


@cache
def _texture(pattern: str) -> Bytes:
    rows, columns = np.mgrid[:_TEXELS, :_TEXELS]
    noise = np.random.default_rng(0).random((_TEXELS, _TEXELS))
    darkness = {
        "grain": 0.12 * noise[rows, 0] + 0.04 * noise,
        "planks": 0.2 * noise[rows // 8, 0] + 0.2 * (rows % 8 == 0) + 0.05 * noise,
        "tiles": 0.22 * ((rows % 16 == 0) | (columns % 16 == 0)) + 0.03 * noise,
        "checks": 0.25 * ((rows // 16 + columns // 16) % 2),
        "stripes": 0.1 * (columns // 4 % 2),
        "weave": 0.25 * ((rows + columns // 3) % 2),
        "speckle": 0.13 * noise,
    }[pattern]
    texture = np.full((_TEXELS, _TEXELS, 4), 255, np.uint8)
    texture[..., :3] = 255 * (1 - darkness[..., None])
    return texture


WHITE = plain("f2f1ec")
BLACK = plain("1c1c1f")
GREY = plain("62656b")
STEEL = plain("bcc2c9")
GOLD = plain("d4a62e")
RED = plain("c92a22")
LEAF = plain("2f7330")
TAN = plain("b98b55")
SCREEN = plain("27467d")
