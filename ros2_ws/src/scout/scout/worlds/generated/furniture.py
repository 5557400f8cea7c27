"""Free-standing furniture."""

from random import Random

from scout.worlds.generated.models import Unit, fixture, moved, shifted, space
from scout.worlds.generated.paints import (
    BLACK,
    BRIGHTS,
    FABRICS,
    GOLD,
    GREY,
    LEAF,
    STEEL,
    WHITE,
    WOODS,
    glowing,
    pick,
    plain,
)
from scout.worlds.generated.shapes import (
    Shape,
    Triple,
    ball,
    box,
    carcass,
    cushion,
    cylinder,
    joined,
    lathe,
    rotation,
    tub,
)
from scout.worlds.generated.storage import drawer
from scout.worlds.room import Material


def _wood(rng: Random) -> Material:
    return pick(rng, WOODS, "grain")


def _legs(paint: Material, size: Triple, thickness: float = 0.05) -> Shape:
    width, depth, height = size
    leg = box(paint, thickness, thickness, height)
    return leg.paired(x=width / 2 - thickness).paired(y=depth / 2 - thickness)


def _table(category: str, paint: Material, size: Triple, *extras: Shape) -> Unit:
    width, depth, height = size
    top = box(paint, width, depth, 0.04).up(height - 0.04)
    shape = top + _legs(paint, (width, depth, height - 0.04)) + joined(extras)
    return fixture(category, shape, space(width - 0.02, depth - 0.02).up(height))


def _lamp(category: str, stand: Shape, shade: Material, radius: float, z: float) -> Unit:
    hood = lathe(shade, (radius, 0), (0.6 * radius, 1.3 * radius)).up(z)
    return fixture(category, stand + hood, switched=(shade, glowing(shade)))


def _desk_lamp(rng: Random) -> Unit:
    stand = lathe(pick(rng, BRIGHTS), (0.07, 0), (0.06, 0.03), (0.016, 0.06), (0.016, 0.25))
    return _lamp("DeskLamp", stand, pick(rng, "e9dcb4 cfe0c4"), 0.115, 0.23)


def floor_lamp(rng: Random) -> Unit:
    metal, height = rng.choice((BLACK, GOLD, GREY)), rng.uniform(1.15, 1.35)
    stand = cylinder(metal, 0.16, 0.03) + cylinder(metal, 0.02, height)
    return _lamp("FloorLamp", stand, pick(rng, "efe6cc e6cfa8"), 0.21, height)


def dining_table(rng: Random) -> Unit:
    wood, width = _wood(rng), rng.uniform(1.1, 1.35)
    seat = box(wood, 0.4, 0.4, 0.04).up(0.42) + _legs(wood, (0.42, 0.42, 0.42), 0.035)
    back = box(wood, 0.04, 0.03, 0.3).paired(x=0.18) + box(wood, 0.4, 0.03, 0.14).up(0.3)
    chair = fixture("Chair", seat + back.at(0, -0.185, 0.46))
    side = rng.choice((-1, 1))
    chair = shifted(moved(chair, rotation("z", 90 * side)), side * (width / 2 + 0.1))
    return _table("DiningTable", wood, (width, 0.8, 0.76)) + chair


def coffee_table(rng: Random) -> Unit:
    return _table("CoffeeTable", _wood(rng), (rng.uniform(0.9, 1.15), 0.58, 0.43))


def side_table(rng: Random) -> Unit:
    wood = _wood(rng)
    table = _table("SideTable", wood, (0.62, 0.46, 0.66))
    return table + shifted(drawer(wood, (0.46, 0.42, 0.2)), z=0.42)


def desk(rng: Random) -> Unit:
    wood, side = _wood(rng), rng.choice((-1, 1))
    panels = box(wood, 0.03, 0.6, 0.72).paired(x=0.635) + box(wood, 1.24, 0.02, 0.4).at(
        0, -0.29, 0.32
    )
    unit = _table("Desk", wood, (1.3, 0.62, 0.76), panels)
    unit += shifted(drawer(wood, (0.46, 0.54, 0.2)), side * 0.33, 0.01, 0.52)
    return unit + shifted(_desk_lamp(rng), rng.choice((-0.5, 0.5)), -0.1, 0.76)


def dresser(rng: Random) -> Unit:
    wood = _wood(rng)
    frame = box(wood, 1.06, 0.46, 0.3) + box(wood, 1.08, 0.48, 0.05).up(0.82)
    frame += box(wood, 0.03, 0.46, 0.52).paired(x=0.515).up(0.3)
    unit = fixture("Dresser", frame, space(1.06, 0.46).up(0.87))
    tray = drawer(wood, (0.5, 0.44, 0.26))
    return unit + [p for x in (-0.25, 0.25) for z in (0.3, 0.56) for p in shifted(tray, x, 0, z)]


def shelves(rng: Random) -> Unit:
    wood, width = _wood(rng), rng.uniform(0.75, 1.0)
    board = fixture(
        "Shelf", box(wood, width - 0.03, 0.34, 0.03), space(width - 0.06, 0.32).up(0.03)
    )
    frame = box(wood, 0.02, 0.36, 1.45).paired(x=width / 2) + box(wood, width, 0.015, 1.45).at(
        y=-0.18
    )
    return fixture("Structure", frame) + [
        p for z in (0.25, 0.68, 1.11) for p in shifted(board, z=z)
    ]


def tv_stand(rng: Random) -> Unit:
    wood = _wood(rng)
    body = carcass(wood, 1.3, 0.5, 0.5) + box(wood, 0.02, 0.48, 0.48).paired(x=0.22)
    set_ = (
        box(GREY, 0.3, 0.14, 0.02)
        + box(GREY, 0.06, 0.03, 0.1)
        + box(BLACK, 0.9, 0.04, 0.53).up(0.08)
    )
    screen = box(plain("232c3a"), 0.85, 0.004, 0.48).at(0, 0.021, 0.105)
    stand = fixture("TVStand", body, space(1.26, 0.3).at(0, 0.09, 0.5))
    return stand + shifted(fixture("Television", set_ + screen), 0, -0.16, 0.5)


def _seating(category: str, rng: Random, seats: int) -> Unit:
    fabric, width = pick(rng, FABRICS, "speckle"), 0.58 * seats
    place = cushion(fabric, 0.59, 0.64, 0.16).at(0, 0.1, 0.29)
    place += cushion(fabric, 0.58, 0.2, 0.48).at(0, -0.24, 0.42)
    body = box(fabric, width, 0.8, 0.32) + box(fabric, width, 0.12, 0.8).at(y=-0.35)
    body += cushion(fabric, 0.18, 0.84, 0.62).paired(x=width / 2 + 0.08)
    body += joined(place.at((seat + 0.5) * 0.58 - width / 2) for seat in range(seats))
    return fixture(category, body, space(width - 0.03, 0.52).at(0, 0.13, 0.45))


def sofa(rng: Random) -> Unit:
    return _seating("Sofa", rng, 3)


def armchair(rng: Random) -> Unit:
    return _seating("ArmChair", rng, 1)


def ottoman(rng: Random) -> Unit:
    fabric = pick(rng, FABRICS, "speckle")
    body = box(fabric, 0.62, 0.5, 0.26).up(0.08) + cushion(fabric, 0.66, 0.54, 0.14).up(0.28)
    return fixture("Ottoman", body + _legs(BLACK, (0.62, 0.5, 0.08)), space(0.56, 0.44).up(0.42))


def bed(rng: Random) -> Unit:
    wood, width = _wood(rng), rng.uniform(1.0, 1.5)
    quilt = pick(rng, FABRICS, rng.choice(("stripes", "checks", "speckle")))
    body = box(wood, width, 1.95, 0.28) + box(wood, width, 0.06, 1.0).at(y=-1.0)
    body += box(WHITE, width - 0.04, 1.9, 0.24).up(0.28) + box(quilt, width + 0.02, 1.45, 0.3).at(
        0, 0.26, 0.25
    )
    body += cushion(WHITE, width - 0.1, 0.36, 0.16).at(0, -0.77, 0.5)
    body += box(WHITE, width + 0.03, 0.12, 0.3).at(0, -0.49, 0.26)
    return fixture("Bed", body, space(width - 0.08, 1.36).at(0, 0.26, 0.55))


def cart(rng: Random) -> Unit:
    trays = joined(tub(pick(rng, "f2f1ec 7d93ad"), 0.66, 0.44, 0.04).up(z) for z in (0.2, 0.76))
    frame = _legs(STEEL, (0.7, 0.48, 0.76), 0.025).up(0.04) + _legs(BLACK, (0.74, 0.52, 0.06))
    return fixture("Cart", trays + frame, space(0.6, 0.38).up(0.775))


def garbage_can(rng: Random) -> Unit:
    """A pedal bin, with a bag folded over its rim."""
    paint, bag = pick(rng, "7c8387 3f6b4a 35507a c3c8ce"), rng.choice((BLACK, WHITE))
    can = tub(paint, 0.36, 0.36, 0.42) + tub(bag, 0.328, 0.328, 0.41, 0.003).up(0.016)
    fold = box(bag, 0.376, 0.026, 0.07).paired(y=0.177).up(0.357)
    trim = fold + fold.turned("z", 90) + box(BLACK, 0.1, 0.06, 0.02).at(0, 0.2, 0.02)
    return fixture("GarbageCan", can + trim.trim(), space(0.32, 0.32, 0.4).up(0.02))


def house_plant(rng: Random) -> Unit:
    leaf = ball(LEAF, 0.12, 0.03, rng.uniform(0.45, 0.6)).turned("x", 20)
    leaves = joined(leaf.turned("z", angle) for angle in range(0, 360, 72)).up(0.28)
    return fixture(
        "HousePlant", lathe(pick(rng, "b5603a e4ddd0"), (0.11, 0), (0.16, 0.32)) + leaves
    )
