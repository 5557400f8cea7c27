"""The categories that a room may use, and what an object of each can do."""

import difflib
import re

from scout.core.categories import CONTAINERS, FIXTURES, FLOOR, LAMPS, PICKUPABLE
from scout.worlds.generated.items import FLESH, VESSELS
from scout.worlds.gltf.nodes import STRUCTURE
from scout.worlds.room import Model

START = "Start"  # not an object, but where the robot begins
# In iTHOR's rooms, and unknown to perception.
_SCENERY = """AluminumFoil Blinds Boots Curtains Desktop DogBed Dumbbell EggCracked Footstool
    GarbageBag HandTowelHolder LightSwitch Mirror Painting Poster RoomDecor ShelvingUnit
    ShowerCurtain ShowerDoor ShowerGlass ShowerHead Stool StoveKnob ToiletPaperRoll TowelHolder
    VacuumCleaner Window""".split()
_CATEGORIES = {
    it.lower(): it for it in (*PICKUPABLE, *FIXTURES, *_SCENERY, FLOOR, START, STRUCTURE)
}
_CATEGORIES |= dict.fromkeys(("wall", "ceiling", "door"), STRUCTURE)
_NOT_RECEPTACLES = {*LAMPS, "Bathtub", "Faucet", "HousePlant", "Sink", "Television"}
_BY_CATEGORY = {
    "pickupable": {*PICKUPABLE, "EggCracked"},
    "receptacle": {*VESSELS, *FIXTURES} - _NOT_RECEPTACLES,
    "openable": set(CONTAINERS),
    "toggleable": {*LAMPS, "Faucet", "Microwave"},
    "sliceable": set(FLESH),
}
_PROPERTIES = {
    it.lower(): it
    for it in (
        *_BY_CATEGORY,
        *"moveable breakable dirtyable fillable canBeUsedUp cookable".split(),
        *"heatSource coldSource seeThrough".split(),
    )
}


def category_named(name: str) -> str:
    return _known(name, _CATEGORIES, "category")


def property_named(name: str) -> str:
    return _known(name, _PROPERTIES, "property")


def usual_properties(model: Model) -> frozenset[str]:
    """Those of its category, and those that its parts imply."""
    states = {state for part in model.parts for state in part.poses}
    implied = {
        "receptacle": any(part.receptacles for part in model.parts),
        "openable": states & {"open", "closed"},
        "toggleable": states & {"on", "off"},
        "sliceable": model.slices,
    }
    return frozenset(
        name for name, usual in _BY_CATEGORY.items() if model.category in usual or implied.get(name)
    )


def _known(name: str, known: dict[str, str], what: str) -> str:
    key = re.sub(r"[\s_-]", "", name).lower()
    if key in known:
        return known[key]
    close = difflib.get_close_matches(key, known, cutoff=0.7)
    near = dict.fromkeys(known[it] for it in close + [it for it in known if key in it][:5])
    hint = f"did you mean {' or '.join(near)}?" if near else "docs/rooms.md lists them"
    raise ValueError(f"unknown {what} {name!r}: {hint}")
