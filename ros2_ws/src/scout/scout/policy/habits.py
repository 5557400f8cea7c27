"""What differs from one category to another."""

from scout.core.categories import LAMPS, PICKUPABLE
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

# Two sightings this close are of one thing. A fridge's middle shifts with the view.
_SPANS_M = {"Fridge": 0.9, "Microwave": 0.5, **dict.fromkeys(LAMPS, 0.9)}
_SPAN_M = 0.3

SURFACES = tuple(
    """ArmChair BathtubBasin Bed Cart CoffeeTable CounterTop Desk DiningTable Dresser Ottoman Shelf
    SideTable SinkBasin Sofa TVStand Toilet""".split()
)

SHELF_TILTS = {"Fridge": (3, 2, 1)}  # between them, they show all of its inside
# From the tilt that centres it, by failures so far. A thing is put only where the robot looks.
_RETRY_TILTS = {"Fridge": (0, -2, -3, 0, -2, 1)}
_USUAL_RETRY_TILTS = (0, 0, -1, 1, -2)
VISITS_A_STORE = {"Fridge": 3, "Shelf": 2}  # a look from a fridge's side shows little
ONE_A_ROOM = ("Fridge", "Microwave")

# Steps of a search before it looks above the view that the robot travels with.
_STEPS_BEFORE_LOOKING_UP = {**dict.fromkeys(LAMPS, 0), "Microwave": 8, "Shelf": 8, "Cabinet": 12}
_USUAL_STEPS_BEFORE_LOOKING_UP = 45


def stance_band_m(category: str) -> tuple[float, float]:
    return _BANDS_M.get(category, _SURFACE_BAND_M)


def retry_tilt(category: str, failures: int) -> int:
    tilts = _RETRY_TILTS.get(category, _USUAL_RETRY_TILTS)
    return tilts[failures % len(tilts)]


def tries_at_putting(category: str) -> int:
    """Before it looks for another. No other stance makes more room in a bowl."""
    return 6 if category in ONE_A_ROOM else 1 if category in PICKUPABLE else 2


def span_m(category: str) -> float:
    return _SPANS_M.get(category, _SPAN_M)


def steps_before_looking_up(quest: Quest) -> int:
    names = (quest.categories[0], *(it for it, chance in quest.landmarks.items() if chance > 0.4))
    return min(_STEPS_BEFORE_LOOKING_UP.get(it, _USUAL_STEPS_BEFORE_LOOKING_UP) for it in names)
