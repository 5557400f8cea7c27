"""Makes sure that a lamp shows whether it is on."""

from dataclasses import replace

import numpy as np

from scout.core.categories import LAMPS
from scout.core.geometry import Point
from scout.worlds.looks.meshes import repainted, span
from scout.worlds.room import Light, Model, Primitive, Room

_GLOW = (0.6, 0.55, 0.4)
_LIGHT = (0.9, 0.75, 0.5)
_RANGE_M = 4.0


def with_glow(lamp: Model) -> Model:
    """If nothing of it changes when it is switched on, its highest mesh is taken as the shade."""
    primitives = [it for part in lamp.parts for it in part.primitives]
    if not primitives or any(it.material_on for it in primitives):
        return lamp
    shade = max(primitives, key=lambda it: it.positions[:, 2].mean())

    def lit(it: Primitive) -> Primitive:
        return replace(it, material_on=replace(it.material, emission=_GLOW)) if it is shade else it

    return repainted(lamp, lit)


def with_ceiling_lit(structure: Model) -> Model:
    """The room's own lights always shine, so their shades glow."""

    def lit(it: Primitive) -> Primitive:
        return replace(it, material=it.material_on or it.material, material_on=None)

    return repainted(structure, lit)


def missing_lights(room: Room) -> tuple[Light, ...]:
    """One near the top of each lamp that switches none."""
    linked, lights = {light.switch for light in room.lights}, []
    for lamp in room.fixtures:
        if lamp.model.category in LAMPS and lamp.id not in linked:
            low, high = span(lamp.model.bounds.moved(lamp.pose))
            bulb = Point(*(low + (high - low) * np.array([0.5, 0.5, 0.85])).tolist())
            lights.append(Light("point", _LIGHT, bulb, range_m=_RANGE_M, switch=lamp.id))
    return tuple(lights)
