"""Draws a laptop. In each part's own frame it lies shut, with its hinge at -x."""

from dataclasses import replace
from random import Random

import numpy as np

from scout.worlds.generated.paints import BRIGHTS, pick
from scout.worlds.generated.shapes import Shape, cylinder, rotation
from scout.worlds.looks.finishes import CHROME, Canvas, blotches, casing, shaded
from scout.worlds.looks.meshes import block, decal, placed, redrawn, slab, span
from scout.worlds.room import Material, Model, Part, Primitive

_ENAMELS = "c4c6c9 1e1e21 e9e8e4 2c3d5c"
_DARK = (0.06, 0.06, 0.07)
_SCREEN = Material((0.02, 0.02, 0.025), roughness=0.25)


def laptop(model: Model, rng: Random) -> Model:
    base, lid, *others = model.parts
    paint = casing(base, rng, _ENAMELS)
    return replace(model, parts=(_base(base, paint, rng), _lid(lid, paint, rng), *others))


def _base(base: Part, paint: Material, rng: Random) -> Part:
    low, high = span(base.bounds)
    depth, width, _ = high - low
    is_dark = max(paint.color) < 0.3
    keys = rng.choice(
        [(0.2, 0.2, 0.21), (0.7, 0.7, 0.7)] if is_dark else [_DARK, _DARK, (0.9,) * 3]
    )
    well = shaded(paint.color, rng.uniform(0.4, 0.9))
    keyboard = Canvas(well, 128)
    keyboard.keys(keys, (0, 0, 1, 1), 6, rng.randint(12, 16))
    keyboard.fill(keys, 0.28, 0.86, 0.64, 0.98)  # the space bar
    trackpad = replace(paint, color=shaded(paint.color, 1.8 if is_dark else 0.72), roughness=0.3)

    def inlay(material: Material, back: float, front: float, share: float) -> Primitive:
        corner = (low[0] + back * depth, low[1] + (1 - share) * width / 2, high[2])
        return decal(material, corner, (0, share * width, 0), ((front - back) * depth, 0, 0))

    split = rng.uniform(0.54, 0.64)
    return redrawn(
        base,
        [
            *_shell(base, paint, 0.0, 0.001),
            inlay(keyboard.material(), 0.12, split, rng.uniform(0.8, 0.9)),
            inlay(trackpad, split + 0.05, 0.93, rng.uniform(0.24, 0.38)),
        ],
    )


def _lid(lid: Part, paint: Material, rng: Random) -> Part:
    low, high = span(lid.bounds)
    bezel = rng.choice([paint, Material(_DARK, roughness=0.4)])

    def pane(material: Material, margin: float, z: float) -> Primitive:
        height, width, _ = high - low - 2 * margin
        corner = (high[0] - margin, low[1] + margin, z)
        return decal(material, corner, (0, width, 0), (-height, 0, 0))

    logo = cylinder(CHROME, rng.uniform(0.012, 0.025), 0.001).up(high[2] - 0.001)
    drawings = [
        *_shell(lid, paint, 0.002, 0.001),
        pane(bezel, 0.004, low[2] + 0.001),
        pane(_SCREEN, rng.uniform(0.012, 0.024), low[2]),
        logo.at(*(low + high)[:2] / 2),
    ]
    return redrawn(lid, drawings, when_on={_SCREEN: _desktop(rng)})


def _shell(part: Part, paint: Material, below_m: float, above_m: float) -> list[Shape | Primitive]:
    """A case with rounded upper edges, which leaves room for what is laid on its faces."""
    turn = rotation("y", 90)
    low, high = span(part.bounds.moved(turn))
    low[0], high[0] = low[0] + below_m, high[0] - above_m
    underside = block(paint, low + np.array([0, 0.001, 0.001]), (low[0] + 0.001, *high[1:] - 0.001))
    return [placed(slab(paint, low, high, 0.004), turn.T), underside.moved(turn.T)]


def _desktop(rng: Random) -> Material:
    canvas = Canvas(pick(rng, BRIGHTS).color)
    canvas.pixels += 0.3 * blotches(rng, 3, 64) * pick(rng, BRIGHTS).color
    for _ in range(rng.randint(0, 2)):
        x, y = rng.uniform(0.15, 0.5), rng.uniform(0.05, 0.4)
        canvas.fill((0.95, 0.95, 0.95), x, y, x + 0.42, y + 0.45)
        canvas.fill((0.2, 0.3, 0.55), x, y, x + 0.42, y + 0.06)
    canvas.keys((0.9, 0.9, 0.8), (0.02, 0.04, 0.09, 0.6), 4, 1)
    canvas.fill(_DARK, 0, 0.93, 1, 1)
    return canvas.material(0.3, (0.2, 0.2, 0.24))
