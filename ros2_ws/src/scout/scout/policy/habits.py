"""What differs from one category to another."""

from scout.core.categories import LAMPS, PICKUPABLE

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

# Two sightings this close are of one thing. A fridge's middle shifts with the view.
_SPANS_M = {"Fridge": 0.9, "Microwave": 0.5, **dict.fromkeys(LAMPS, 0.5)}
_SPAN_M = 0.3

SURFACES = tuple(
    """ArmChair BathtubBasin Bed Cart CoffeeTable CounterTop Desk DiningTable Dresser Ottoman Shelf
    SideTable SinkBasin Sofa TVStand Toilet""".split()
)

_FOOD = ("Apple", "Bread", "Egg", "Lettuce", "Potato", "Tomato")
_DISHES = ("Bowl", "Cup", "Mug", "Pan", "Plate", "Pot", "Glassbottle", "WineBottle")


def stance_band_m(category: str) -> tuple[float, float]:
    return _BANDS_M.get(category, _SURFACE_BAND_M)


def span_m(category: str) -> float:
    return _SPANS_M.get(category, _SPAN_M)


def likely_containers(category: str) -> tuple[str, ...]:
    """Worth opening before the robot settles for a doubtful sighting."""
    return ("Fridge", "Microwave") if category.removesuffix("Sliced") in _FOOD else ()


def other_containers(category: str) -> tuple[str, ...]:
    if category not in PICKUPABLE or likely_containers(category):
        return ()
    return (
        ("Fridge", "Microwave", "Cabinet") if category in _DISHES else ("Cabinet", "Drawer", "Safe")
    )
