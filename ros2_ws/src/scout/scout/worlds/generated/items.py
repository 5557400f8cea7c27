"""What can be picked up, at true size. Long things lie along x."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from scout.core.arrays import Array
from scout.core.categories import sliced
from scout.worlds.generated.models import NOTHING, part, space
from scout.worlds.generated.paints import (
    BLACK,
    BRIGHTS,
    FABRICS,
    GOLD,
    GREY,
    LEAF,
    RED,
    SCREEN,
    STEEL,
    TAN,
    WHITE,
    pick,
    plain,
)
from scout.worlds.generated.shapes import (
    Shape,
    ball,
    box,
    cushion,
    cylinder,
    hinge,
    joined,
    lathe,
    ring,
    translation,
    tub,
)
from scout.worlds.room import Material, Model

_SLICE_COUNT = 4
_WALL_M = 0.004
ROUND_CORNER = 0.14  # of a circle's width: the largest square in a corner of its bounds


def _stick(paint: Material, radius: float, start: float, end: float) -> Shape:
    return cylinder(paint, radius, end - start).turned("y", 90).at(start, 0, radius)


def _loop(paint: Material, radius: float, x: float, z: float) -> Shape:
    """An upright handle."""
    return ring(paint, radius, 0.012).turned("x", 90).at(x, 0.006, z)


def _dish(paint: Material, foot: float, rim: float, height: float) -> Shape:
    return lathe(paint, (foot, 0), (rim, height), (rim - 0.005, height), (foot - 0.004, _WALL_M))


def _bottle(paint: Material, radius: float, shoulder: float, height: float) -> Shape:
    neck = (0.014, (shoulder + height) / 2)
    return lathe(paint, (radius, 0), (radius, shoulder), neck, (0.014, height))


def _shaker(paint: Material) -> Shape:
    return lathe(paint, (0.03, 0), (0.021, 0.085)) + ball(STEEL, 0.046, 0.046, 0.04).up(0.07)


def _spout(paint: Material, length: float, z: float) -> Shape:
    return lathe(paint, (0.02, 0), (0.01, length)).turned("y", 50).at(0.055, 0, z)


def _alarm_clock(paint: Material) -> Shape:
    digits = box(RED, 0.022, 0.076, 0.035).paired(x=0.016).paired(x=0.036).up(0.028)
    return box(paint, 0.17, 0.07, 0.09) + box(BLACK, 0.145, 0.073, 0.06).up(0.015) + digits


def _basketball(paint: Material) -> Shape:
    seam = cylinder(BLACK, 0.117, 0.005).up(-0.0025)
    seams = seam + seam.turned("x", 90) + seam.turned("y", 90)
    return ball(paint, 0.22).up(0.005) + seams.up(0.115)


def _cloth(paint: Material) -> Shape:
    """Loosely folded, with a pale hem."""
    layer = cushion(paint, 0.17, 0.13, 0.016) + box(WHITE, 0.012, 0.115, 0.014).at(0.065, 0, 0.003)
    return joined(layer.turned("z", 14 * turn).up(0.011 * (turn + 1)) for turn in (-1, 0, 1))


def _laptop_lid(paint: Material) -> list[tuple[Shape, Array]]:
    lid = box(paint, 0.32, 0.01, 0.2) + box(SCREEN, 0.29, 0.004, 0.17).at(0, 0.006, 0.018)
    return [(lid.turned("x", 10).at(0, -0.1, 0.014), hinge("x", -100, (0, -0.095, 0.02)))]


def _box_flaps(paint: Material) -> list[tuple[Shape, Array]]:
    closings = {side: hinge("x", side * 250, (0, side * 0.13, 0.15)) for side in (-1, 1)}
    flap = box(paint, 0.32, 0.128, 0.004).up(0.15)
    return [(flap.at(y=s * 0.066).moved(np.linalg.inv(m)).trim(), m) for s, m in closings.items()]


def _teddy_bear(paint: Material) -> Shape:
    head = ball(paint, 0.13).up(0.15) + ball(paint, 0.05).paired(x=0.055).up(0.25)
    limbs = ball(paint, 0.06, 0.12, 0.06).paired(x=0.075)
    body = ball(paint, 0.16, 0.13, 0.18) + limbs.at(y=0.06) + limbs.at(0, 0.03, 0.1)
    return body + head + ball(WHITE, 0.05).at(0, 0.055, 0.18)


# Category -> palette, and its shape in a colour from that palette.
_ITEMS: dict[str, tuple[str, Callable[[Material], Shape]]] = {
    "AlarmClock": ("3a3d44 8a5a33 c9c9c4", _alarm_clock),
    "Apple": ("9c1426 86b52c", lambda c: ball(c, 0.09) + cylinder(TAN, 0.005, 0.02).up(0.085)),
    "BaseballBat": (
        "d2a869 a9713a",
        lambda c: lathe(
            c, (0.022, 0), (0.012, 0.03), (0.015, 0.25), (0.033, 0.5), (0.03, 0.68)
        ).turned("y", 90),
    ),
    "BasketBall": ("d9661c", _basketball),
    "Book": (
        "8c2525 23467f 2c6a45 5a3670",
        lambda c: (
            box(c, 0.23, 0.17, 0.04)
            + box(WHITE, 0.233, 0.165, 0.028).at(0, 0.005, 0.006)
            + box(GOLD, 0.04, 0.11, 0.002).at(0.05, 0, 0.04)
        ),
    ),
    "Bowl": ("4f86c6 4fae9c d98f4e", lambda c: _dish(c, 0.08, 0.12, 0.075)),
    "Box": (
        "b58a56 a37845",
        lambda c: (
            tub(c, 0.32, 0.26, 0.15, 0.006) + box(WHITE, 0.1, 0.002, 0.05).paired(y=0.13).up(0.06)
        ),
    ),
    "Bread": (
        "b5722f c98a42",
        lambda c: (
            cushion(c, 0.24, 0.12, 0.11)
            + joined(ball(TAN, 0.02, 0.09, 0.02).at(x, 0, 0.096) for x in (-0.06, 0, 0.06))
        ),
    ),
    "ButterKnife": (
        "d3d7dc",
        lambda c: (
            box(GOLD, 0.09, 0.018, 0.012).at(-0.045) + cushion(c, 0.11, 0.028, 0.008).at(0.05)
        ),
    ),
    "CD": (
        "c9d4ee d5c9ee",
        lambda c: (
            cylinder(c, 0.062, 0.005)
            + cylinder(SCREEN, 0.024, 0.007)
            + cylinder(BLACK, 0.009, 0.008)
        ),
    ),
    "Candle": (
        "f0e2b0 e8b9a8",
        lambda c: (
            cylinder(GOLD, 0.042, 0.012)
            + cylinder(c, 0.026, 0.11)
            + ball(plain("ff9a1f"), 0.018, 0.018, 0.035).up(0.11)
        ),
    ),
    "CellPhone": (
        "1c1c1f 3a3d44",
        lambda c: box(c, 0.15, 0.075, 0.012) + box(plain("3f9fe0"), 0.125, 0.062, 0.002).up(0.012),
    ),
    "Cloth": ("c85f8e 7a5fc8 5fa8c8", _cloth),
    "CreditCard": (
        "1f55c9 c92a5a",
        lambda c: (
            box(c, 0.09, 0.058, 0.005)
            + box(GOLD, 0.022, 0.018, 0.007).at(-0.02, 0.008)
            + box(WHITE, 0.07, 0.007, 0.006).at(y=-0.015)
        ),
    ),
    "Cup": ("8fd0dd b9dd8f c9a8e0", lambda c: _dish(c, 0.036, 0.052, 0.13)),
    "DishSponge": (
        "ead32f",
        lambda c: box(c, 0.11, 0.07, 0.028) + box(plain("2c9a55"), 0.11, 0.07, 0.012).up(0.028),
    ),
    "Egg": ("f5ecd9 efd9b8", lambda c: ball(c, 0.052, 0.052, 0.068)),
    "Fork": (
        "9aa1aa",
        lambda c: (
            box(c, 0.13, 0.015, 0.009).at(-0.035)
            + box(c, 0.02, 0.04, 0.009).at(0.035)
            + joined(box(c, 0.055, 0.007, 0.008).at(0.07, y) for y in (-0.0165, 0, 0.0165))
        ),
    ),
    "Glassbottle": (
        "8cc9b4 a86a2a",
        lambda c: _bottle(c, 0.042, 0.11, 0.2) + cylinder(TAN, 0.011, 0.02).up(0.2),
    ),
    "HandTowel": (
        "e6e2d3 9cc7d6 d6b49c",
        lambda c: cushion(c, 0.22, 0.14, 0.035) + box(SCREEN, 0.014, 0.13, 0.036).paired(x=0.06),
    ),
    "Kettle": (
        "c9ced4 b8322a",
        lambda c: (
            lathe(c, (0.09, 0), (0.088, 0.06), (0.04, 0.13))
            + _loop(BLACK, 0.06, 0, 0.14)
            + _spout(c, 0.09, 0.06)
        ),
    ),
    "KeyChain": (
        "c92a22 1c1c1f",
        lambda c: (
            ring(STEEL, 0.018, 0.006)
            + cushion(c, 0.05, 0.032, 0.016).at(-0.04)
            + joined(box(GOLD, 0.06, 0.014, 0.006).at(0.045).turned("z", a) for a in (-25, 25))
        ),
    ),
    "Knife": (
        "d3d7dc",
        lambda c: (
            box(BLACK, 0.1, 0.026, 0.02).at(-0.085)
            + ball(c, 0.19, 0.05, 0.008).at(0.045, 0.008, 0.004)
        ),
    ),
    "Ladle": (
        "62656b",
        lambda c: _dish(c, 0.025, 0.048, 0.04).at(0.08) + _stick(c, 0.008, -0.13, 0.04).up(0.025),
    ),
    "Laptop": (
        "aeb3ba 4a4d54",
        lambda c: box(c, 0.32, 0.21, 0.014) + box(BLACK, 0.28, 0.11, 0.004).at(0, -0.02, 0.014),
    ),
    "Lettuce": (
        "6fb844",
        lambda c: (
            ball(c, 0.15, 0.15, 0.14) + ball(plain("4a9a35"), 0.1, 0.15, 0.11).paired(x=0.035)
        ),
    ),
    "Mug": (
        "c8392f e0b52c 23467f f2f1ec",
        lambda c: _dish(c, 0.047, 0.048, 0.095) + _loop(c, 0.024, 0.068, 0.05),
    ),
    "Newspaper": (
        "d9d6cc",
        lambda c: (
            box(c, 0.28, 0.2, 0.012)
            + box(BLACK, 0.24, 0.025, 0.014).at(y=0.07)
            + joined(
                box(GREY, 0.11, 0.01, 0.014).paired(x=0.065).at(y=y)
                for y in (0.03, 0, -0.03, -0.06)
            )
        ),
    ),
    "Pan": (
        "2a2a2e 3d3a3a",
        lambda c: _dish(c, 0.1, 0.12, 0.04) + _stick(BLACK, 0.012, 0.115, 0.23).up(0.02),
    ),
    "PaperTowelRoll": ("f5f5f2", lambda c: cylinder(c, 0.055, 0.25) + cylinder(TAN, 0.018, 0.253)),
    "Pen": (
        "1f3fb0 17171c",
        lambda c: _stick(c, 0.008, -0.07, 0.05) + _stick(STEEL, 0.008, 0.05, 0.075),
    ),
    "Pencil": (
        "f0bb1a",
        lambda c: _stick(c, 0.007, -0.07, 0.08) + _stick(plain("e8808f"), 0.007, -0.088, -0.07),
    ),
    "PepperShaker": ("2e2622", _shaker),
    "Pillow": (
        f"{FABRICS} eeeae0",
        lambda c: cushion(c, 0.42, 0.3, 0.09) + ball(c, 0.38, 0.27, 0.13),
    ),
    "Plate": (
        "f2f1ec e2e8f0",
        lambda c: _dish(c, 0.09, 0.125, 0.02) + ring(SCREEN, 0.121, 0.005).up(0.017),
    ),
    "Plunger": (
        "a82a22",
        lambda c: lathe(c, (0.07, 0), (0.06, 0.05), (0.015, 0.085)) + cylinder(TAN, 0.012, 0.42),
    ),
    "Pot": (
        "aab0b8 8c939c",
        lambda c: (
            _dish(c, 0.112, 0.115, 0.125) + box(BLACK, 0.03, 0.06, 0.014).paired(x=0.127).up(0.1)
        ),
    ),
    "Potato": ("a17c48 8f6a3c", lambda c: ball(c, 0.115, 0.072, 0.062)),
    "RemoteControl": (
        "2a2a2e",
        lambda c: (
            box(c, 0.19, 0.052, 0.02)
            + box(RED, 0.018, 0.022, 0.024).at(0.072)
            + joined(
                box(STEEL, 0.014, 0.012, 0.024).paired(y=0.012).at(x) for x in (-0.05, -0.01, 0.03)
            )
        ),
    ),
    "SaltShaker": ("f7f7f5", _shaker),
    "ScrubBrush": ("2f8fd0", lambda c: ball(WHITE, 0.09) + cylinder(c, 0.012, 0.28).up(0.07)),
    "SoapBar": ("f0b3c4 b9e6c4", lambda c: cushion(c, 0.1, 0.062, 0.035)),
    "SoapBottle": (
        "f09a2a 58c98a",
        lambda c: (
            cushion(c, 0.08, 0.055, 0.13)
            + cylinder(WHITE, 0.012, 0.04).up(0.125)
            + box(WHITE, 0.055, 0.018, 0.014).at(0.015, 0, 0.16)
        ),
    ),
    "Spatula": (
        "c8392f 2aa5ab",
        lambda c: _stick(c, 0.01, -0.13, 0.04) + box(BLACK, 0.09, 0.07, 0.008).at(0.08, 0, 0.005),
    ),
    "Spoon": (
        "c9ced4",
        lambda c: box(c, 0.115, 0.014, 0.009).at(-0.025) + ball(c, 0.06, 0.045, 0.016).at(0.055),
    ),
    "SprayBottle": (
        "2f7fe0 d9dd3a",
        lambda c: (
            _bottle(c, 0.045, 0.1, 0.2)
            + box(WHITE, 0.085, 0.03, 0.035).at(0.015, 0, 0.2)
            + box(RED, 0.012, 0.016, 0.05).at(0.04, 0, 0.155)
        ),
    ),
    "Statue": (
        "b08d3a 5f8a7a",
        lambda c: (
            box(BLACK, 0.09, 0.09, 0.03)
            + lathe(c, (0.035, 0.03), (0.016, 0.12), (0.035, 0.18), (0.01, 0.2))
            + ball(c, 0.05).up(0.195)
            + _stick(c, 0.01, -0.06, 0.06).up(0.165)
        ),
    ),
    "TeddyBear": ("9a6535 c79a5e", _teddy_bear),
    "TennisRacket": (
        BRIGHTS,
        lambda c: (
            (ring(c, 0.115, 0.018) + cylinder(WHITE, 0.11, 0.008)).scaled(1.3, 1, 1).at(0.15)
            + _stick(BLACK, 0.014, -0.3, 0.01)
        ),
    ),
    "TissueBox": (
        "7fb5dd dd9fb5 9fd0a8",
        lambda c: (
            box(c, 0.2, 0.11, 0.075) + lathe(WHITE, (0.02, 0.075), (0.045, 0.12)).scaled(1, 0.4, 1)
        ),
    ),
    "ToiletPaper": (
        "f7f7f5",
        lambda c: cylinder(c, 0.056, 0.105) + cylinder(plain("6b5236"), 0.022, 0.107),
    ),
    "Tomato": (
        "f0391a",
        lambda c: ball(c, 0.095, 0.095, 0.072) + ball(LEAF, 0.045, 0.045, 0.014).up(0.065),
    ),
    "Towel": (
        FABRICS,
        lambda c: cushion(c, 0.34, 0.24, 0.05) + cushion(c, 0.33, 0.23, 0.05).up(0.04),
    ),
    "Vase": (
        "2f55a8 a8472f 7a3f8f",
        lambda c: lathe(
            c, (0.04, 0), (0.075, 0.08), (0.06, 0.14), (0.026, 0.19), (0.048, 0.24), (0.02, 0.21)
        ),
    ),
    "Watch": (
        "5b3a24 1c1c1f",
        lambda c: (
            box(c, 0.16, 0.022, 0.007)
            + cylinder(GOLD, 0.026, 0.013)
            + cylinder(WHITE, 0.019, 0.015)
        ),
    ),
    "WateringCan": (
        "3c9a50 4f9a9a",
        lambda c: cylinder(c, 0.075, 0.17) + _spout(c, 0.18, 0.04) + _loop(c, 0.055, -0.08, 0.11),
    ),
    "WineBottle": (
        "1d3a22 3d1420",
        lambda c: (
            _bottle(c, 0.038, 0.18, 0.29)
            + cylinder(WHITE, 0.04, 0.08).up(0.06)
            + cylinder(RED, 0.016, 0.04).up(0.255)
        ),
    ),
}
# Category -> width, depth and height of its hollow.
VESSELS = {
    "Bowl": (0.22, 0.22, 0.075),
    "Box": (0.305, 0.245, 0.15),
    "Cup": (0.09, 0.09, 0.13),
    "Mug": (0.086, 0.086, 0.095),
    "Pan": (0.225, 0.225, 0.04),
    "Plate": (0.235, 0.235, 0.02),
    "Pot": (0.215, 0.215, 0.125),
}
FLESH = {
    "Apple": "f3ebbf",
    "Bread": "ecd6a4",
    "Lettuce": "c4e596",
    "Potato": "e6cf72",
    "Tomato": "f2705a",
}
# Category -> its lids as they are when open, each with the motion that closes it.
_LIDS = {"Box": _box_flaps, "Laptop": _laptop_lid}
ITEM_CATEGORIES = tuple(_ITEMS)


def item_model(category: str, rng: Random) -> Model:
    palette, build = _ITEMS[category]
    paint = pick(rng, palette)
    shape, lids = build(paint), _LIDS[category](paint) if category in _LIDS else []
    hull, hollow = vessel(category, *VESSELS[category]) if category in VESSELS else (None, NOTHING)
    model = _pickupable(category, shape, hull, hollow, lids)
    return sliceable(model, paint) if category in FLESH else model


def vessel(category: str, width: float, depth: float, height: float) -> tuple[Shape, Shape]:
    """The walls that things collide with, and the volume that holds them, for a hollow's size."""
    hull = tub(WHITE, width + 2 * _WALL_M, depth + 2 * _WALL_M, height, _WALL_M)
    if category != "Box":  # the rest are round, so their corners are filled
        post = box(WHITE, ROUND_CORNER * width, ROUND_CORNER * depth, height)
        hull += post.paired(x=(1 - ROUND_CORNER) * width / 2).paired(
            y=(1 - ROUND_CORNER) * depth / 2
        )
    return hull, space(width, depth, height + 0.03).up(_WALL_M)


def _pickupable(
    category: str,
    shape: Shape,
    hull: Shape | None = None,
    hollow: Shape = NOTHING,
    lids: Sequence[tuple[Shape, Array]] = (),
) -> Model:
    middle = np.mean(joined([shape, *(lid for lid, _ in lids)]).span(), axis=0)
    inward, outward = translation(*-middle), translation(*middle)
    body = part(shape.moved(inward), hollow.moved(inward))
    parts = [replace(body, colliders=hull.moved(inward).colliders() if hull else body.bounds)]
    parts += [
        replace(
            part(lid.moved(inward)), poses={"open": np.eye(4), "closed": inward @ shut @ outward}
        )
        for lid, shut in lids
    ]
    traits = {"pickupable": True, "receptacle": hull, "openable": lids}
    properties = frozenset(name for name, present in traits.items() if present)
    return Model(category, tuple(parts), properties, starts_open=bool(lids))


def sliceable(whole: Model, skin: Material) -> Model:
    """The slices lie flat in an overlapping stack, within the outline of the whole."""
    length, width, height = 2 * whole.bounds.halves[0]
    radius, thickness = 0.42 * min(length, width), min(0.018, height / _SLICE_COUNT)
    flesh = cylinder(plain(FLESH[whole.category]), 0.86 * radius, thickness)
    rind = cylinder(skin, radius, thickness - 0.002).up(0.001)
    piece = _pickupable(sliced(whole.category), rind + flesh)
    slices = tuple(
        (piece, translation(x * (length / 2 - radius), 0, (i + 0.5) * thickness - height / 2))
        for i, x in enumerate(np.linspace(-1, 1, _SLICE_COUNT))
    )
    return replace(whole, properties=whole.properties | {"sliceable"}, slices=slices)
