"""The four kinds of room: what each holds, and how one is built and lit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from scout.core.categories import FLOOR, LAMPS
from scout.core.errors import InputError
from scout.core.geometry import Point
from scout.worlds.boxes import Boxes
from scout.worlds.generated import fittings, furniture, storage
from scout.worlds.generated.layout import Floorplan, walls_of
from scout.worlds.generated.models import Unit, colliders_of, fixture
from scout.worlds.generated.paints import BRIGHTS, FABRICS, GOLD, STONES, WALLS, WHITE, WOODS, pick
from scout.worlds.generated.shapes import Shape, ball, box, joined
from scout.worlds.room import Color, Light, Placement, Room

_HEIGHT_M = 2.5
# The unit that brings each category into a room.
UNITS: dict[str, Callable[[Random], Unit]] = {
    "ArmChair": furniture.armchair,
    "BathtubBasin": fittings.bathtub,
    "Bed": furniture.bed,
    "Cabinet": fittings.sink_counter,
    "Cart": furniture.cart,
    "CoffeeMachine": fittings.coffee_counter,
    "CoffeeTable": furniture.coffee_table,
    "CounterTop": fittings.sink_counter,
    "Desk": furniture.desk,
    "DeskLamp": furniture.desk,
    "DiningTable": furniture.dining_table,
    "Drawer": furniture.side_table,
    "Dresser": furniture.dresser,
    "FloorLamp": furniture.floor_lamp,
    "Fridge": storage.fridge,
    "GarbageCan": furniture.garbage_can,
    "HousePlant": furniture.house_plant,
    "LaundryHamper": storage.laundry_hamper,
    "Microwave": fittings.microwave_counter,
    "Ottoman": furniture.ottoman,
    "Safe": storage.safe,
    "Shelf": furniture.shelves,
    "SideTable": furniture.side_table,
    "Sink": fittings.sink_counter,
    "SinkBasin": fittings.sink_counter,
    "Sofa": furniture.sofa,
    "StoveBurner": fittings.stove,
    "TVStand": furniture.tv_stand,
    "Toilet": fittings.toilet,
    "ToiletPaperHanger": fittings.toilet,
}


@dataclass(frozen=True)
class RoomKind:
    """Lists are of categories, separated by spaces."""

    name: str
    shortest_side_m: float
    tiled: bool
    essentials: str
    extras: str  # added while they fit
    items: str
    destinations: str


KITCHEN = RoomKind(
    "kitchen",
    3.75,
    True,
    essentials="SinkBasin DiningTable Microwave Fridge",
    extras="StoveBurner CoffeeMachine GarbageCan Shelf HousePlant",
    items="""Apple Bowl Bread ButterKnife Cup DishSponge Egg Fork Glassbottle Kettle Knife Ladle
        Lettuce Mug Pan PaperTowelRoll PepperShaker Plate Pot Potato SaltShaker SoapBottle Spatula
        Spoon Tomato WineBottle""",
    destinations="CounterTop DiningTable Fridge Microwave SinkBasin Cabinet Drawer GarbageCan",
)
LIVING_ROOM = RoomKind(
    "living-room",
    3.75,
    False,
    essentials="Sofa CoffeeTable TVStand",
    extras="ArmChair SideTable FloorLamp Shelf Ottoman Dresser HousePlant GarbageCan",
    items="""Book Bowl Box Candle CellPhone CreditCard KeyChain Laptop Newspaper Pen Pencil Pillow
        Plate RemoteControl Statue TissueBox Vase Watch WateringCan""",
    destinations="Sofa CoffeeTable ArmChair SideTable Shelf Ottoman Dresser Drawer",
)
BEDROOM = RoomKind(
    "bedroom",
    3.75,
    False,
    essentials="Bed Desk",
    extras="SideTable Dresser Shelf Safe GarbageCan ArmChair HousePlant LaundryHamper",
    items="""AlarmClock BaseballBat BasketBall Book Bowl Box CD CellPhone CreditCard KeyChain Laptop
        Mug Pen Pencil Pillow Statue TeddyBear TennisRacket Watch""",
    destinations="Bed Desk SideTable Dresser Shelf Safe Drawer GarbageCan",
)
BATHROOM = RoomKind(
    "bathroom",
    3.0,
    True,
    essentials="SinkBasin Toilet Cart",
    extras="BathtubBasin GarbageCan Shelf SideTable LaundryHamper",
    items="""Candle Cloth DishSponge HandTowel Plunger ScrubBrush SoapBar SoapBottle SprayBottle
        TissueBox ToiletPaper Towel""",
    destinations="CounterTop Toilet Cart BathtubBasin SinkBasin Cabinet Drawer GarbageCan Shelf",
)
KINDS = (KITCHEN, LIVING_ROOM, BEDROOM, BATHROOM)


def kinds_named(name: str) -> list[RoomKind]:
    """The one kind of that name, or all of them for an empty name."""
    wanted = "-".join(name.lower().replace("_", " ").split())
    if kinds := [kind for kind in KINDS if wanted in ("", kind.name)]:
        return kinds
    raise InputError(f"a room is a {', '.join(kind.name for kind in KINDS)}, not {name!r}")


def build_room(kind: RoomKind, needed: Sequence[str], rng: Random) -> Room | None:
    """A room with the needed categories of fixture, or None if they didn't fit this time."""
    width, depth = (kind.shortest_side_m + 0.25 * rng.randint(0, 5) for _ in range(2))
    plan = Floorplan(width, depth)
    required, extras = [*kind.essentials.split(), *needed], kind.extras.split()
    if kind is BATHROOM and "CounterTop" not in needed and rng.random() < 0.4:
        plan.place(fittings.pedestal_sink(rng), rng)
    for category in required + rng.sample(extras, len(extras) - 1):
        present = any(each.model.category == category for each in plan.fixtures)
        if not present and not plan.place(UNITS[category](rng), rng) and category in required:
            return None
    cells = plan.free_cells()
    if not plan.within_reach(cells) >= set(needed):  # furniture may wall off a corner
        return None
    everything = _shell(kind, plan, rng) + plan.fixtures
    fixtures = [replace(each, id=f"{each.id}|{index}") for index, each in enumerate(everything)]
    ambient = rng.uniform(0.52, 0.68)
    return Room(
        kind.name,
        tuple(fixtures),
        cells,
        lights_for(Point(width / 2, depth / 2, 2.2), fixtures, rng),
        (_white(ambient + 0.04), _white(ambient), _white(ambient - 0.06)),
    )


def _white(level: float, warmth: float = 0.0) -> Color:
    return level, level * (1 - warmth / 2), level * (1 - warmth)


def lights_for(bulb_at: Point, fixtures: Sequence[Placement], rng: Random) -> tuple[Light, ...]:
    """Daylight, a bulb, and one light for each lamp."""
    slant = Point(rng.uniform(-0.55, 0.55), rng.uniform(-0.55, 0.55), -0.75)
    bulb = _white(rng.uniform(0.5, 0.65), rng.uniform(0, 0.15))
    lamps = [each for each in fixtures if each.model.category in LAMPS]
    return (
        Light("directional", _white(rng.uniform(0.3, 0.45)), direction=slant),
        Light("point", bulb, bulb_at, range_m=12.0),
        *(
            Light("point", _white(0.8, 0.4), Point(*it.pose[:3, 3]), range_m=4.0, switch=it.id)
            for it in lamps
        ),
    )


def _shell(kind: RoomKind, plan: Floorplan, rng: Random) -> Unit:
    """Floor, ceiling, and walls with a skirting board, a door, windows and pictures."""
    width, depth, furniture_boxes = plan.width, plan.depth, colliders_of(plan.fixtures)
    hangings = [_door(rng), *(_hanging(rng) for _ in range(4))]
    if kind.tiled:
        flooring = pick(rng, STONES, rng.choice(("tiles", "checks")))
    else:
        flooring = pick(rng, *rng.choice(((WOODS, "planks"), (FABRICS, "speckle"))))
    paper = pick(rng, WALLS, rng.choice(("", "", "tiles" if kind.tiled else "stripes")))
    walls = box(WHITE, width, depth, 0.1).at(width / 2, depth / 2, _HEIGHT_M)
    for frame, length in walls_of(width, depth):
        wall = box(paper, length + 0.2, 0.1, _HEIGHT_M).at(y=-0.05)
        wall += box(WHITE, length, 0.02, 0.09).trim()
        for hanging, share in product(hangings, [rng.uniform(-0.5, 0.5) for _ in range(5)]):
            hung = hanging.at(share * (length - 1.2))
            outline = Boxes.between(*hung.at(length / 2).span()).moved(frame).grown(0.12)
            if not outline.overlaps(furniture_boxes).any():
                wall += hung.trim()
                hangings.remove(hanging)
                break
        walls += wall.at(length / 2).moved(frame)
    floor = box(flooring, width, depth, 0.1).at(width / 2, depth / 2, -0.1)
    return fixture("Structure", walls) + fixture(FLOOR, floor)


def _door(rng: Random) -> Shape:
    paint = pick(rng, WOODS, "grain")
    panels = joined(box(WHITE, 0.6, 0.034, 0.004).up(z) for z in (0.2, 0.9, 1.05, 1.85))
    leaf = box(paint, 0.82, 0.03, 2.0) + panels + ball(GOLD, 0.06).at(0.33, 0.03, 0.96)
    return box(WHITE, 0.96, 0.024, 2.07) + leaf


def _hanging(rng: Random) -> Shape:
    """A window or a picture."""
    width, height = rng.uniform(0.5, 1.1), rng.uniform(0.5, 0.9)
    frame = pick(rng, WOODS)
    if rng.random() < 0.5:
        glass = replace(pick(rng, "9cc4e8"), emission=(0.2, 0.2, 0.2))
        view = box(glass, width / 2 - 0.06, 0.026, height - 0.1).paired(x=width / 4 - 0.01)
    else:
        view = box(pick(rng, FABRICS, "checks"), width - 0.1, 0.026, height - 0.1)
        view += box(pick(rng, BRIGHTS), width / 3, 0.03, height / 3).up(height / 4)
    return (box(frame, width, 0.02, height) + view.up(0.05)).up(1.25)
