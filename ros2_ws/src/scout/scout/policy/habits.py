"""What differs from one category to another."""

from scout.core.categories import CONTAINERS, LAMPS, PICKUPABLE
from scout.core.goal import Quest

# How far from the visible surface to stand: inside the 1.5 m reach, and clear of doors.
_BANDS_M = {
    "Fridge": (0.9, 1.15),
    "Cabinet": (0.75, 1.25),
    "Drawer": (0.7, 1.15),
    "Microwave": (0.7, 1.2),
    "Safe": (0.75, 1.2),
    "SinkBasin": (0.45, 0.95),
    **dict.fromkeys(LAMPS, (0.5, 1.25)),
    **dict.fromkeys((*PICKUPABLE, "Faucet"), (0.4, 1.2)),
}
_SURFACE_BAND_M = (0.55, 1.2)
_CLOSE_BANDS_M = {"Fridge": (0.6, 0.9)}  # from further off, only its shelves' edges are in reach

# Two sightings this close are of one thing. A fridge's middle shifts with the view.
_SPANS_M = {"Fridge": 0.9, "Microwave": 0.5, **dict.fromkeys(LAMPS, 0.9)}
_SPAN_M = 0.3

SURFACES = tuple(
    """ArmChair BathtubBasin Bed Cart CoffeeTable CounterTop Desk DiningTable Dresser Ottoman Shelf
    SideTable SinkBasin Sofa TVStand Toilet""".split()
)

# What perception takes for one another.
_LOOK_ALIKES = tuple(
    it.split()
    for it in (
        "ButterKnife Knife Spoon Fork Spatula Ladle",
        "Cup Mug",
        "Bowl Pot Pan Plate Kettle",
        "Pen Pencil",
        "PepperShaker SaltShaker",
        "Glassbottle WineBottle SoapBottle SprayBottle",
        "Statue Vase",
        "Apple Tomato Potato Egg",
        "CellPhone RemoteControl CreditCard",
        "Book Newspaper",
        "Cloth HandTowel Towel",
        "DishSponge SoapBar",
        "Box TissueBox",
        "ArmChair Sofa Ottoman",
        "Cabinet Drawer",
        "SideTable Desk Dresser CoffeeTable DiningTable TVStand Shelf Cart",
    )
)

SHELF_TILTS = {"Fridge": (3, 2, 1)}  # between them, they show all of its inside
# From the tilt that centres it, by failures so far. A thing is put only where the robot looks.
_RETRY_TILTS = {"Fridge": (0, 0, -2, -2, 0, -3)}
_USUAL_RETRY_TILTS = (0, 0, -1, 1, -2)
VISITS_A_STORE = {"Fridge": 3, "Shelf": 2}  # a look from a fridge's side shows little
ONE_SIDED = ("Fridge",)  # it opens from any side, but only its front shows the shelves
ONE_A_ROOM = ("Fridge", "Microwave")

# Steps of a search before it looks above the view that the robot travels with.
_STEPS_BEFORE_LOOKING_UP = {**dict.fromkeys(LAMPS, 0), "Microwave": 8, "Shelf": 8, "Cabinet": 12}
_USUAL_STEPS_BEFORE_LOOKING_UP = 45


def stance_band_m(category: str, close: bool = False) -> tuple[float, float]:
    usual = _BANDS_M.get(category, _SURFACE_BAND_M)
    return _CLOSE_BANDS_M.get(category, usual) if close else usual


def retry_tilt(category: str, failures: int) -> int:
    tilts = _RETRY_TILTS.get(category, _USUAL_RETRY_TILTS)
    return tilts[failures % len(tilts)]


def tries_at_putting(category: str) -> int:
    """Before it looks for another. No other stance makes more room in a bowl or a drawer."""
    return 6 if category in ONE_A_ROOM else 1 if category in (*PICKUPABLE, *CONTAINERS) else 2


def varies_in_size(category: str) -> bool:
    """Within one room."""
    return category in ("Candle", "Statue", "Vase") or category.endswith("Sliced")


def look_alikes(category: str) -> list[str]:
    return [it for group in _LOOK_ALIKES if category in group for it in group if it != category]


def span_m(category: str) -> float:
    return _SPANS_M.get(category, _SPAN_M)


def steps_before_looking_up(quest: Quest) -> int:
    names = (quest.categories[0], *(it for it, chance in quest.landmarks.items() if chance > 0.4))
    return min(_STEPS_BEFORE_LOOKING_UP.get(it, _USUAL_STEPS_BEFORE_LOOKING_UP) for it in names)
