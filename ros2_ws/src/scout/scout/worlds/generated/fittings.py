"""The built-in units of kitchens and bathrooms."""

from dataclasses import replace
from random import Random

from scout.worlds.generated.models import Unit, fixture, shifted, space
from scout.worlds.generated.paints import (
    BLACK,
    CUPBOARDS,
    GREY,
    RED,
    STEEL,
    STONES,
    WHITE,
    pick,
    plain,
)
from scout.worlds.generated.shapes import ball, box, cushion, cylinder, lathe, ring, tub
from scout.worlds.generated.storage import cabinet, drawer, microwave
from scout.worlds.room import Material

_BAY_M = 0.55
_DEPTH_M = 0.6
_UNDERSIDE_M = 0.86
_TOP_M = 0.9
_WATER = Material((0.6, 0.8, 1.0), opacity=0.7, alpha_mode="BLEND")


def _cupboards(paint: Material, bays: int) -> Unit:
    width = bays * _BAY_M
    unit = fixture("Structure", box(GREY, width, _DEPTH_M - 0.08, 0.1).at(y=-0.03))
    for bay in range(bays):
        x = (bay + 0.5) * _BAY_M - width / 2
        unit += shifted(cabinet(paint, (_BAY_M, 0.56, 0.54)), x, -0.02, 0.1)
        unit += shifted(drawer(paint, (_BAY_M, 0.56, 0.22)), x, -0.02, 0.64)
    return unit


def _faucet() -> Unit:
    dry = replace(_WATER, opacity=0.0)
    neck = cylinder(STEEL, 0.022, 0.24) + box(STEEL, 0.04, 0.2, 0.035).at(0, 0.08, 0.22)
    taps = (cylinder(STEEL, 0.028, 0.05) + ball(GREY, 0.055).up(0.035)).paired(x=0.08)
    stream = cylinder(dry, 0.008, 0.36).at(0, 0.16, -0.14).trim()
    body = neck + taps + box(STEEL, 0.22, 0.06, 0.015) + stream
    return fixture("Faucet", body, switched=(dry, _WATER))


def sink_counter(rng: Random) -> Unit:
    """A basin in a hole in the slab, with a worktop on one side."""
    paint, stone = pick(rng, CUPBOARDS), pick(rng, STONES, "speckle")
    side, bays = rng.choice((-1, 1)), rng.choice((1, 2))
    length = bays * _BAY_M
    beside = side * (0.35 + length / 2)
    slab = box(stone, length, _DEPTH_M, 0.04).at(beside)
    slab += box(stone, 0.07, _DEPTH_M, 0.04).paired(x=0.315)
    slab += box(stone, 0.56, 0.12, 0.04).at(y=-0.24) + box(stone, 0.56, 0.06, 0.04).at(y=0.27)
    metal = pick(rng, "a9b0b8 f2f4f5")
    rim = box(metal, 0.62, 0.03, 0.008).paired(y=0.225) + box(metal, 0.03, 0.42, 0.008).paired(
        x=0.295
    )
    basin = tub(metal, 0.56, 0.42, 0.16)
    basin += cylinder(BLACK, 0.025, 0.017).trim()
    apron = box(paint, 0.7, 0.02, 0.22).at(y=0.26) + box(paint, 0.02, 0.55, 0.22).paired(x=0.34).at(
        y=-0.025
    )
    return [
        *fixture("CounterTop", slab.up(_UNDERSIDE_M), space(length, 0.56).at(beside, 0, _TOP_M)),
        *shifted(fixture("SinkBasin", basin, space(0.52, 0.38, 0.2).up(0.015)), 0, 0.03, 0.745),
        *fixture("Sink", rim.at(0, 0.03, _TOP_M)),
        *shifted(_faucet(), 0, -0.24, _TOP_M),
        *shifted(cabinet(paint, (0.7, 0.56, 0.54)), 0, -0.02, 0.1),
        *fixture("Structure", apron.up(0.64) + box(GREY, 0.7, 0.52, 0.1).at(y=-0.03)),
        *shifted(_cupboards(paint, bays), beside),
    ]


def pedestal_sink(rng: Random) -> Unit:
    china = pick(rng, "f5f5f2 ece6d8 d5dfe3")
    stand = lathe(china, (0.15, 0), (0.09, 0.08), (0.08, 0.55), (0.17, 0.7))
    bowl = tub(china, 0.62, 0.48, 0.18, 0.03) + box(china, 0.62, 0.1, 0.18).at(y=-0.29)
    basin = tub(plain("dfe6ea"), 0.56, 0.42, 0.15) + cylinder(BLACK, 0.025, 0.017).trim()
    return [
        *fixture("Sink", stand + bowl.up(0.7)),
        *shifted(fixture("SinkBasin", basin, space(0.52, 0.38, 0.2).up(0.015)), z=0.73),
        *shifted(_faucet(), 0, -0.27, 0.88),
    ]


def _counter(rng: Random, appliance: Unit) -> Unit:
    """The appliance is outside the worktop's volume, so what is in it is not on the counter."""
    paint, side = pick(rng, CUPBOARDS), rng.choice((-1, 1))
    slab = box(pick(rng, STONES, "speckle"), 2 * _BAY_M, _DEPTH_M, 0.04).up(_UNDERSIDE_M)
    unit = fixture("CounterTop", slab, space(0.52, 0.56).at(-side * 0.28, 0, _TOP_M))
    unit += _cupboards(paint, 2) + shifted(appliance, side * 0.275, 0, _TOP_M)
    if rng.random() < 0.6:
        unit += shifted(cabinet(paint, (_BAY_M, 0.32, 0.55)), -side * 0.275, -0.14, 1.42)
    return unit


def microwave_counter(rng: Random) -> Unit:
    return _counter(rng, microwave(rng))


def coffee_counter(rng: Random) -> Unit:
    paint = pick(rng, "26262a 7a2320")
    body = box(paint, 0.2, 0.28, 0.025) + box(paint, 0.2, 0.1, 0.3).at(y=-0.09)
    body += box(paint, 0.2, 0.24, 0.09).at(0, -0.02, 0.26) + box(STEEL, 0.15, 0.01, 0.05).at(
        0, 0.1, 0.28
    )
    machine = fixture("CoffeeMachine", body, space(0.18, 0.17, 0.22).at(0, 0.05, 0.025))
    slots = box(BLACK, 0.03, 0.2, 0.004).paired(x=0.03).up(0.168)
    toaster = fixture("Toaster", cushion(STEEL, 0.17, 0.28, 0.17) + slots)
    return _counter(rng, shifted(machine, -0.12) + shifted(toaster, 0.13))


def stove(rng: Random) -> Unit:
    body = box(pick(rng, "e9e9e4 b4bac1"), 0.7, 0.62, _TOP_M)
    knobs = cylinder(BLACK, 0.02, 0.025).turned("x", -90).paired(x=0.07).paired(x=0.15)
    front = box(BLACK, 0.52, 0.01, 0.36).up(0.26) + box(GREY, 0.56, 0.05, 0.02).up(0.67)
    unit = fixture("Structure", body + (front + knobs.up(0.8)).at(y=0.31).trim())
    burner = (
        cylinder(BLACK, 0.11, 0.012)
        + ring(GREY, 0.07, 0.015).trim()
        + cylinder(RED, 0.025, 0.014).trim()
    )
    hob = fixture("StoveBurner", burner, space(0.37, 0.28, 0.2).up(0.012))
    return unit + [
        p for x in (-0.17, 0.17) for y in (-0.14, 0.16) for p in shifted(hob, x, y, _TOP_M)
    ]


def toilet(rng: Random) -> Unit:
    china = pick(rng, "f5f5f2 ece6d8")
    bowl = lathe(china, (0.13, 0), (0.11, 0.18), (0.19, 0.38), (0.2, 0.42)).scaled(1, 1.25, 1)
    tank = box(china, 0.44, 0.2, 0.76).at(y=-0.33) + box(STEEL, 0.06, 0.02, 0.02).at(
        0.14, -0.22, 0.68
    )
    seam = ring(GREY, 0.192, 0.012).scaled(1, 1.25, 1).up(0.385).trim()
    tank += box(china, 0.47, 0.22, 0.03).at(0, -0.33, 0.731).trim()
    spaces = space(0.42, 0.2).at(0, -0.33, 0.76) + space(0.3, 0.36, 0.3).at(0, 0.02, 0.42)
    hanger = box(STEEL, 0.18, 0.15, 0.012) + box(GREY, 0.18, 0.012, 0.12).at(y=-0.075)
    holder = fixture("ToiletPaperHanger", hanger, space(0.17, 0.135, 0.15).at(0, 0.005, 0.012))
    return fixture("Toilet", bowl + tank + seam, spaces) + shifted(holder, 0.45, -0.35, 0.7)


def bathtub(rng: Random) -> Unit:
    outer = tub(pick(rng, "f5f5f2 d5dfe3 ece6d8", "tiles"), 1.6, 0.8, 0.48, 0.07)
    inner = tub(plain("e4eef2"), 1.46, 0.66, 0.34) + cylinder(GREY, 0.03, 0.017).at(0.5).trim()
    basin = fixture("BathtubBasin", inner, space(1.4, 0.6).up(0.015))
    rim = box(WHITE, 1.6, 0.07, 0.012).paired(y=0.365) + box(WHITE, 0.07, 0.66, 0.012).paired(
        x=0.765
    )
    return fixture("Bathtub", outer + rim.up(0.48)) + shifted(basin, z=0.15)
