"""Draws a microwave, whose window and display light up while it runs."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.worlds.generated.shapes import Shape, cylinder
from scout.worlds.looks.appliance import HANDLE_M, Appliance, bar_handle
from scout.worlds.looks.finishes import CHROME, DISPLAYS, PLASTIC, Canvas, casing, coats, shaded
from scout.worlds.looks.meshes import block, facing_decal, repainted, slab, surround
from scout.worlds.room import Material, Model, Primitive

_ENAMELS = "eeece6 e6dfc8 1b1b1d"
_TURNTABLE = Material((0.45, 0.5, 0.55), metallic=0.5, roughness=0.25)
_LAMPLIGHT = (0.6, 0.42, 0.14)
_Drawings = Iterator[Shape | Primitive]


def microwave(model: Model, rng: Random) -> Model:
    unit = Appliance(model)
    door, paint = unit.doors[0], casing(unit.body, rng, _ENAMELS)
    lining = replace(coats(unit.body)[:2][-1], metallic=0.0)
    fascia = rng.choice([paint, PLASTIC, PLASTIC, CHROME])
    glass = Material(
        (0.03, 0.03, 0.035), roughness=0.2, opacity=rng.uniform(0.7, 0.9), alpha_mode="BLEND"
    )
    door_low, door_high = unit.span(door)
    door_high[0] -= HANDLE_M
    low, high = unit.cavity()
    high[0] = door_low[0] - 0.002
    turntable = cylinder(_TURNTABLE, 0.12, 0.004).at(*(low + high)[:2] / 2).up(low[2])
    # The controls fill what the door leaves of the front.
    on_right = unit.opens_from_right(door)
    left, right = (
        (door_high[1] + 0.004, unit.high[1]) if on_right else (unit.low[1], door_low[1] - 0.004)
    )
    panel = np.array([high[0], left, door_low[2]]), np.array([door_high[0], right, door_high[2]])
    display, lit_display = _displays(rng)
    body = [
        unit.cabinet(paint, lining, low, high),
        turntable,
        *_controls(*panel, fascia, display, rng),
    ]
    if door_low[2] > unit.low[2] + 0.025:
        vents = Canvas(shaded(paint.color, 0.8))
        vents.keys(PLASTIC.color, (0, 0, 1, 1), 2, 12)
        corners = (
            (unit.low[1] + 0.03, unit.low[2] + 0.008),
            (unit.high[1] - 0.03, door_low[2] - 0.004),
        )
        body.append(facing_decal(vents.material(), high[0] + 0.001, *corners))
    when_on = {
        display: lit_display,
        lining: replace(lining, emission=_LAMPLIGHT),
        _TURNTABLE: replace(_TURNTABLE, emission=shaded(_LAMPLIGHT, 0.6)),
        glass: replace(glass, emission=_LAMPLIGHT, opacity=0.55),
    }
    leaf = _door(door_low, door_high, on_right, (paint, glass), rng)
    return unit.redrawn({unit.body: body, door: leaf}, when_on)


def with_lit_door(model: Model) -> Model:
    """For a microwave with a mesh of its own, whose window can't be told from its door."""
    door = {it for part in model.parts if part.poses for it in part.primitives}

    def lit(it: Primitive) -> Primitive:
        glowing = replace(it.material, emission=shaded(_LAMPLIGHT, 0.4))
        return replace(it, material_on=it.material_on or glowing) if it in door else it

    return repainted(model, lit)


def _door(
    low: Array, high: Array, opens_from_right: bool, paints: tuple[Material, Material], rng: Random
) -> _Drawings:
    paint, glass = paints
    rail, stile = rng.uniform(0.015, 0.04), rng.uniform(0.015, 0.035)
    left, right = (stile, 0.07) if opens_from_right else (0.07, stile)
    outer_low, outer_high = low + np.array([0, left, rail]), high - (0, right, rail)
    border = np.array([0, 1, 1]) * rng.uniform(0.01, 0.03)
    yield surround(paint, low, high, outer_low, outer_high)
    yield surround(PLASTIC, outer_low, outer_high, outer_low + border, outer_high - border)
    pane = np.array([high[0] - 0.006, *outer_low[1:]])
    yield block(glass, pane + border, outer_high - border - (0.002, 0, 0))
    y, margin = high[1] - 0.04 if opens_from_right else low[1] + 0.04, rng.uniform(0.02, 0.06)
    yield bar_handle(
        rng.choice([CHROME, CHROME, PLASTIC]), high[0], y, low[2] + margin, high[2] - margin
    )


def _controls(
    low: Array, high: Array, fascia: Material, display: Material, rng: Random
) -> _Drawings:
    yield slab(fascia, low, high, 0.005)
    x, size = high[0] + 0.001, (high - low)[1:]

    def at(across: float, up: float) -> Array:
        point: Array = low[1:] + size * (across, up)
        return point

    yield facing_decal(display, x, at(0.14, 0.78), at(0.86, 0.92))
    is_dark = max(fascia.color) < 0.5
    pad, ink = Canvas(shaded(fascia.color, 0.8)), (0.8, 0.8, 0.8) if is_dark else (0.12, 0.12, 0.13)
    dials = rng.choice([0, 0, 1, 2])
    pad.keys(ink, (0, 0, 1, 1), (rng.randint(5, 7), 3, 1)[dials], 3)
    yield facing_decal(pad.material(), x, at(0.14, (0.2, 0.46, 0.64)[dials]), at(0.86, 0.73))
    knob = CHROME if is_dark else PLASTIC
    for up in (0.28, 0.5)[:dials]:
        dial = cylinder(knob, min(0.026, 0.3 * size[0]), 0.003).turned("y", 90)
        yield dial.at(high[0], *at(0.5, up))
    yield block(knob, (high[0], *at(0.16, 0.05)), (x, *at(0.84, 0.14)))  # the door's release


def _displays(rng: Random) -> tuple[Material, Material]:
    color = rng.choice(DISPLAYS)
    dark, lit = Canvas(shaded(color, 0.07), 32), Canvas(shaded(color, 0.07), 32)
    lit.keys(color, (0.1, 0.1, 0.9, 0.9), 1, 4)
    return dark.material(0.2), lit.material(0.2, shaded(color, 0.35))
