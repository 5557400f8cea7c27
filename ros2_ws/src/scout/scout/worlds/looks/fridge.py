"""Draws a fridge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.worlds.generated.shapes import Shape
from scout.worlds.looks.appliance import HANDLE_M, Appliance, bar_handle
from scout.worlds.looks.finishes import CHROME, DISPLAYS, PLASTIC, Canvas, casing, coats, shaded
from scout.worlds.looks.meshes import block, decal, facing_decal, slab, surround
from scout.worlds.room import Material, Model, Part, Primitive

_ENAMELS = "e9e1c8 9c2a24 8fb5b0 3d5a80"
_SEAL = Material((0.2, 0.2, 0.2))
_BULB = Material((1.0, 1.0, 1.0), emission=(0.9, 0.88, 0.75))
_Drawings = Iterator[Shape | Primitive]


@dataclass(frozen=True)
class _Style:
    paint: Material
    lining: Material
    trim: Material
    shelf: Material
    edge_radius_m: float
    bulge_m: float  # a door that swells as far as a handle would has a recessed grip
    handle_share: float  # of a door's height
    banded: bool
    dispenser: Material | None


def fridge(model: Model, rng: Random) -> Model:
    unit = Appliance(model)
    style = _style(unit.body, rng)
    tallest = max(unit.doors, key=lambda door: door.bounds.extents()[0, 2])
    plain = replace(style, dispenser=None)
    doors = {it: _door(unit, it, style if it is tallest else plain) for it in unit.doors}
    return unit.redrawn({unit.body: _body(unit, style), **doors})


def _style(body: Part, rng: Random) -> _Style:
    paint, inner = casing(body, rng, _ENAMELS), coats(body)[:2][-1]
    glow = shaded(rng.choice([(1.0, 0.9, 0.72), (0.9, 0.95, 1.0)]), rng.uniform(0.06, 0.16))
    lining = replace(inner, emission=glow, metallic=min(inner.metallic, rng.uniform(0.2, 0.8)))
    shelf = Canvas(shaded(inner.color, 0.45), 128)
    if rng.random() < 0.6:  # wire
        shelf.pixels[:, np.arange(128) % 5 < 2] = shelf.pixels[np.arange(128) % 62 < 4] = 0.85
    else:  # glass
        shelf.fill((0.62, 0.72, 0.72), 0.03, 0.05, 0.97, 0.95)
    return _Style(
        paint,
        lining,
        trim=rng.choice([CHROME, CHROME, CHROME, PLASTIC]),
        shelf=shelf.material(0.3, shaded(glow, 0.5)),
        edge_radius_m=rng.uniform(0.015, 0.05),
        bulge_m=rng.choice([0.006, 0.012, 0.025, HANDLE_M]),
        handle_share=rng.uniform(0.4, 0.8),
        banded=rng.random() < 0.5,
        dispenser=_dispenser(rng) if rng.random() < 0.35 else None,
    )


def _dispenser(rng: Random) -> Material:
    canvas = Canvas((0.45, 0.46, 0.47))
    canvas.fill((0.1, 0.1, 0.11), 0.06, 0.05, 0.94, 0.95)
    canvas.keys(rng.choice(DISPLAYS), (0.15, 0.1, 0.85, 0.18), 1, 4)
    canvas.fill((0.02, 0.02, 0.02), 0.12, 0.28, 0.88, 0.84)
    canvas.keys((0.35, 0.35, 0.37), (0.25, 0.25, 0.75, 0.65), 1, 2)
    canvas.keys((0.5, 0.5, 0.5), (0.12, 0.85, 0.88, 0.93), 1, 8)
    return canvas.material(0.3)


def _body(unit: Appliance, style: _Style) -> _Drawings:
    low = np.minimum(unit.cavity()[0], unit.low + np.array([0.08, 0.06, 0.3]))
    high = unit.high - np.array([0, 0.05, 0.05])
    yield unit.cabinet(style.paint, style.lining, low, high)
    middle = (low[1] + high[1]) / 2
    for start, end in unit.shelves:
        if start[2] > low[2] + 0.05:
            yield from _shelf(style, start, end, low, high)
        bulb = np.array([low[0], middle, min(end[2], high[2] - 0.03)])
        yield block(_BULB, bulb - (0, 0.05, 0.025), bulb + np.array([0.006, 0.05, 0]))
    bottoms = [unit.span(door)[0][2] for door in unit.doors]
    for z in bottoms:
        crosses_shelf = any(start[2] - 0.03 < z < end[2] - 0.03 for start, end in unit.shelves)
        if z > low[2] + 0.2 and not crosses_shelf:  # the freezer's floor
            yield block(style.paint, (*low[:2], z - 0.03), (*high[:2], z + 0.01))
    if low[2] + 0.2 < min(bottoms) < min(start[2] for start, _ in unit.shelves) + 0.05:
        yield from _drawer(unit, style, min(bottoms) - 0.008)
        return
    grille = Canvas(shaded(style.paint.color, 0.7))
    grille.keys(PLASTIC.color, (0.03, 0.1, 0.97, 0.9), 4, 1)
    top = min(*bottoms, low[2]) - 0.01
    if top > unit.low[2] + 0.03:
        corners = (low[1], unit.low[2] + 0.01), (high[1], top)
        yield facing_decal(grille.material(), high[0] + 0.001, *corners)


def _drawer(unit: Appliance, style: _Style, top: float) -> _Drawings:
    """The front of the freezer under a pair of doors, which never opens."""
    face = unit.span(unit.doors[0])[1][0] - HANDLE_M
    low = np.array([unit.high[0], unit.low[1] + 0.004, unit.low[2] + 0.06])
    high = np.array([face, unit.high[1] - 0.004, top])
    yield slab(style.paint, low, high, style.edge_radius_m)
    reach = 0.4 * (high[1] - low[1])
    handle = bar_handle(style.trim, face, 0.0, -reach, reach).turned("x", 90)
    yield handle.at(0, (low[1] + high[1]) / 2, top - 0.09)


def _shelf(style: _Style, start: Array, end: Array, low: Array, high: Array) -> _Drawings:
    """Under the volume from `start` to `end`, in the cavity from `low` to `high`."""
    is_wide = end[1] - start[1] > 0.65 * (high[1] - low[1])
    left, right = (low[1], high[1]) if is_wide else (start[1] - 0.02, end[1] + 0.02)
    back, front, z = low[0], min(end[0] + 0.02, high[0]), start[2] - 0.002
    yield block(style.lining, (back, left, z - 0.016), (front - 0.008, right, z - 0.001))
    yield decal(style.shelf, (back, left, z), (0, right - left, 0), (front - back, 0, 0))
    yield block(CHROME, (front - 0.008, left, z - 0.018), (front, right, z - 0.001))


def _door(unit: Appliance, door: Part, style: _Style) -> _Drawings:
    low, high = unit.span(door)
    bins_x, low[0], high[0] = low[0], unit.high[0] + 0.002, high[0] - HANDLE_M
    seal = np.array([0.008, 0, 0])
    yield slab(style.paint, low + seal, high, style.edge_radius_m, style.bulge_m)
    inset = np.array([0, 0.02, 0.02])
    back_low, back_high = low + inset / 4, np.array([low[0] + seal[0], *high[1:]]) - inset / 4
    yield surround(_SEAL, back_low, back_high, back_low + inset, back_high - inset)
    yield block(style.lining, back_low + inset, back_high - inset)
    for z in np.arange(low[2] + 0.15, high[2] - 0.2, 0.36):
        left, right = low[1] + 0.09, high[1] - 0.09
        yield block(style.lining, (bins_x + 0.004, left, z), (low[0], right, z + 0.07))
        yield block(CHROME, (bins_x, left, z + 0.06), (bins_x + 0.008, right, z + 0.08))
        yield block(
            _SEAL, (bins_x + 0.008, left + 0.01, z + 0.06), (low[0], right - 0.01, z + 0.071)
        )
    yield from _front(style, low, high, unit.opens_from_right(door))


def _front(style: _Style, low: Array, high: Array, opens_from_right: bool) -> _Drawings:
    middle, half = (low + high) / 2, (high - low) / 2
    towards_grip = 1 if opens_from_right else -1

    def face_at(y: float) -> float:
        return float(high[0] + style.bulge_m * (1 - ((y - middle[1]) / half[1]) ** 2))

    y, length = (
        middle[1] + towards_grip * (half[1] - 0.06),
        min(2 * half[2] * style.handle_share, 0.8),
    )
    bottom = np.clip(1.15 - length / 2, low[2] + 0.06, high[2] - 0.06 - length)  # near hand height
    if style.bulge_m < HANDLE_M:
        yield bar_handle(style.trim, high[0], y, bottom, bottom + length)
    else:
        yield block(
            PLASTIC,
            (middle[0], y - 0.015, bottom),
            (face_at(y) + 0.003, y + 0.015, bottom + length),
        )
    if style.banded:
        z = high[2] - 0.028 if middle[2] < 1.0 else low[2]
        ends = (
            np.array([low[0] + 0.01, low[1] - 0.001, z]),
            np.array([high[0] + 0.002, high[1] + 0.001, z + 0.028]),
        )
        yield slab(CHROME, *ends, 0.01, style.bulge_m)
    if style.dispenser:
        top = min(1.4, high[2] - 0.12)
        corners = (middle[1] - 0.1, top - 0.3), (middle[1] + 0.1, top)
        yield facing_decal(style.dispenser, face_at(middle[1]) + 0.001, *corners)
    else:
        y, z = middle[1] - towards_grip * half[1] / 2, high[2] - 0.1
        yield block(
            style.trim, (high[0], y - 0.03, z - 0.018), (face_at(y) + 0.003, y + 0.03, z)
        )  # a badge
