"""Fixtures with a door or a drawer."""

from dataclasses import replace
from random import Random

from scout.core.arrays import Array
from scout.worlds.generated.models import NOTHING, Unit, fixture, shifted, space
from scout.worlds.generated.paints import BLACK, GOLD, GREY, STEEL, WHITE, glowing, pick, plain
from scout.worlds.generated.shapes import (
    Shape,
    Triple,
    box,
    carcass,
    cylinder,
    hinge,
    joined,
    rotation,
    translation,
    tub,
)
from scout.worlds.room import Material

LEAF_M = 0.02
_GAP_M = 0.012
_SHELF_SPACING_M = 0.4
_PULL = box(GREY, 0.15, 0.06, 0.02)


def _interior(size: Triple) -> Shape:
    width, depth, height = size
    return space(width - 0.04, depth - 0.04, height - 0.035).up(0.015)


def _door(paint: Material, size: Triple, fittings: Shape) -> tuple[Shape, Shape, Array]:
    """Hinged at -x, and within the body's width when open, so that it clears its neighbours."""
    width, depth, height = size
    leaf = box(paint, width - _GAP_M, LEAF_M, height - _GAP_M).at(0, LEAF_M / 2, _GAP_M / 2)
    leaf += fittings.at(y=LEAF_M).trim()
    swing = rotation("z", 90) @ translation(width / 2, -depth / 2)
    return leaf.at(y=depth / 2), NOTHING, translation(0.025 - width / 2, depth / 2) @ swing


def cabinet(paint: Material, size: Triple) -> Unit:
    width, _, height = size
    handle = box(GREY, 0.02, 0.05, 0.14).at(width / 2 - 0.06, 0, height / 2 - 0.07)
    frame = tub(paint, width - 0.08, height - 0.08, 0.012, 0.006).turned("x", -90).up(height / 2)
    door = _door(paint, size, handle + frame)
    return fixture("Cabinet", carcass(paint, *size), _interior(size), door=door)


def drawer(paint: Material, size: Triple, handle: Shape = _PULL) -> Unit:
    """Its tray is at the front of a housing of this size."""
    width, depth, height = size
    travel = min(depth - 0.04, 0.36)
    tray = tub(paint, width - 0.04, travel, height - 0.06, 0.008).up(0.018)
    inside = space(width - 0.06, travel - 0.02, height - 0.045).up(0.026)
    front = box(paint, width - _GAP_M, LEAF_M, height - _GAP_M).up(_GAP_M / 2)
    front += handle.up(height / 2).trim()
    middle = (depth - travel) / 2
    moving = tray.at(y=middle) + front.at(y=(depth + LEAF_M) / 2)
    door = (moving, inside.at(y=middle), translation(y=travel))
    return fixture("Drawer", carcass(paint, *size), door=door)


def plain_container(category: str, paint: Material, size: Triple) -> Unit:
    """With no handle. A tall one has shelves."""
    if category == "Drawer":
        return drawer(paint, size, handle=NOTHING)
    width, depth, height = size
    tiers = max(1, int(height / _SHELF_SPACING_M))
    levels = [tier * height / tiers for tier in range(tiers)]
    shelves = joined(box(paint, width - 0.03, depth - 0.03, 0.015).up(z) for z in levels[1:])
    spaces = joined(_interior((width, depth, height / tiers)).up(z) for z in levels)
    body = carcass(paint, *size) + shelves
    return fixture(category, body, spaces, door=_door(paint, size, NOTHING))


def fridge(rng: Random) -> Unit:
    paint = pick(rng, "eeeeea c3c8ce a9d3cd e9dfc0")
    size = width, depth, height = 0.72, 0.6, rng.uniform(1.7, 1.85)
    levels = (0.45, 0.85, 1.25)
    shelves = joined(box(WHITE, 0.68, 0.54, 0.015).up(z - 0.015) for z in levels)
    spaces = joined(space(0.66, 0.5, 0.37).up(z) for z in levels)
    handles = joined(box(GREY, 0.03, 0.08, 0.3).at(0.29, 0, z) for z in (0.85, 1.3))
    door = _door(paint, size, handles + box(BLACK, width - _GAP_M, 0.004, 0.015).up(1.22))
    return fixture("Fridge", carcass(paint, width, depth, height) + shelves, spaces, door=door)


def microwave(rng: Random) -> Unit:
    paint, window, size = pick(rng, "e9e9e4 b4bac1 45474d"), plain("15171c"), (0.54, 0.38, 0.33)
    display = box(plain("48d17a"), 0.07, 0.006, 0.03).at(-0.2, 0, 0.25)
    keypad = box(GREY, 0.07, 0.006, 0.16).at(-0.2, 0, 0.06)
    handle = box(STEEL, 0.018, 0.05, 0.24).at(0.24, 0, 0.045)
    fittings = box(window, 0.34, 0.006, 0.22).at(0.04, 0, 0.055) + display + keypad + handle
    body, door = carcass(paint, *size), _door(paint, size, fittings)
    switched = (window, glowing(window))
    return fixture("Microwave", body, _interior(size), door=door, switched=switched)


def safe(rng: Random) -> Unit:
    paint, size = pick(rng, "34373d 35493f"), (0.46, 0.4, 0.5)
    dial = cylinder(STEEL, 0.055, 0.025).turned("x", -90).up(0.3)
    door = _door(paint, size, dial + box(GOLD, 0.025, 0.06, 0.12).at(0.16, 0, 0.2))
    body = carcass(paint, *size) + box(BLACK, 0.44, 0.38, 0.15).up(-0.15)
    return shifted(fixture("Safe", body, _interior(size), door=door), z=0.15)


def laundry_hamper(rng: Random) -> Unit:
    """Wicker, with its lid up. It is half full, as a deeper bottom would be out of sight."""
    wicker, size = pick(rng, "c9a66b e4ddd0 8a6a45", "weave"), (0.46, 0.4, 0.52)
    width, depth, height = size
    lining = box(WHITE, width + 0.01, 0.01, 0.05).paired(y=depth / 2).up(height - 0.05)
    trim = lining + box(BLACK, 0.12, 0.004, 0.03).at(0, depth / 2, 0.4)
    lid = box(wicker, width, depth, LEAF_M).up(height)
    door = (lid, NOTHING, hinge("x", 90, (0, LEAF_M - depth / 2, height)))
    washing = box(WHITE, width - 0.03, depth - 0.03, 0.27)
    body, inside = tub(wicker, *size) + washing + trim.trim(), _interior((width, depth, 0.265))
    (hamper,) = fixture("LaundryHamper", body, inside.up(0.255), door=door)
    return [replace(hamper, model=replace(hamper.model, starts_open=True))]
