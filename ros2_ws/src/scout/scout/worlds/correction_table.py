"""Where the iTHOR rooms differ from ALFRED's, as the experts' masks show. See docs/simulator.md."""

from dataclasses import dataclass

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Correction:
    """To a fixture. Corners are in the room's frame."""

    shift_m: Vector = (0.0, 0.0, 0.0)
    turn_deg: float = 0.0  # about the fixture's own vertical
    scale: float = 1.0
    mesh_rise_m: float = 0.0  # of what is drawn, apart from the rest
    replaces: str = ""  # another fixture, whose id and category it takes
    thickened_m: float = 0.0  # on each side of its colliders
    collider: tuple[Vector, Vector] | None = None  # a missing one
    cleared: tuple[Vector, Vector] | None = None  # colliders in here are dropped


def _swapped(upper: str, lower: str, gap_m: float) -> dict[str, Correction]:
    return {upper: Correction(mesh_rise_m=-gap_m), lower: Correction(mesh_rise_m=gap_m)}


FIXTURES = {
    # From validation masks.
    "FloorPlan10": {
        "CoffeeMachine|+01.02|+00.90|-02.18": Correction((-0.047, -0.128, 0)),
        "Faucet|-00.87|+01.16|-00.65": Correction((0.015, 0, 0.015), -2, 1.31),
        "Microwave|+01.04|+01.68|-01.30": Correction(thickened_m=0.003),  # its turntable
    },
    "FloorPlan219": {
        "FloorLamp|-00.65|+00.27|+04.43": Correction((0, 0, 0.26)),
        "Safe|-02.30|-00.01|+00.27": Correction(turn_deg=90),
    },
    "FloorPlan308": {"Safe|-02.18|+00.00|+02.58": Correction(turn_deg=90)},
    # From train masks. In three kitchens, two of Unity's shelves have each other's masks.
    "FloorPlan1": _swapped("Shelf|+01.80|+00.87|-02.56", "Shelf|85", 0.32),
    "FloorPlan7": _swapped("Shelf|+03.69|+00.87|+01.64", "Shelf|+03.69|+00.16|+01.64", 0.33),
    "FloorPlan20": _swapped("Shelf|+01.55|+00.54|+02.48", "Shelf|+01.55|+00.16|+02.48", 0.71),
    "FloorPlan19": {
        "Fridge|-03.19|+00.00|-02.19": Correction(
            collider=((-2.6, 2.915, 0.87), (-2.34, 2.92, 1.22))  # the front of the freezer's bin
        )
    },
    "FloorPlan213": {  # ALFRED's table is an armchair
        "ArmChair|59": Correction(replaces="DiningTable|+09.50|-00.02|+03.27")
    },
    "FloorPlan304": {"DeskLamp|-00.35|+01.53|-01.56": Correction((-0.045, 0.015, 0))},
    "FloorPlan312": {  # boots, which the experts walk through
        "Structure|0": Correction(cleared=((-1.8, -0.8, 0.05), (-1.5, -0.5, 0.4)))
    },
}
# ALFRED's bathrooms have smaller bins: a scale, and a shift along x and y.
BINS = {
    "FloorPlan403": (0.8, 0.0, 0.0),
    "FloorPlan406": (0.85, -0.04, -0.06),
    "FloorPlan409": (0.7, 0.04, 0.0),
    "FloorPlan410": (0.8, 0.12, 0.0),
    "FloorPlan411": (0.85, -0.06, -0.04),
    "FloorPlan413": (0.6, 0.0, -0.02),
    "FloorPlan415": (0.7, -0.02, 0.0),
    "FloorPlan416": (0.7, -0.02, -0.02),
    "FloorPlan418": (0.8, 0.02, 0.02),
    "FloorPlan419": (0.7, 0.0, -0.02),
    "FloorPlan420": (0.65, 0.0, 0.04),
    "FloorPlan421": (0.7, 0.1, 0.1),
    "FloorPlan423": (0.7, -0.02, 0.0),
    "FloorPlan424": (0.8, 0.0, 0.04),
    "FloorPlan426": (0.65, 0.0, 0.0),
    "FloorPlan427": (0.8, 0.0, 0.0),
    "FloorPlan428": (0.8, -0.02, 0.04),
    "FloorPlan429": (0.7, 0.04, 0.0),
}
# Where Unity keeps things further from a receptacle's side than our shapes do: `Model.walls_m`.
WALLS_M: dict[tuple[str, str], tuple[tuple[int, int, float], ...]] = {
    ("FloorPlan3", "SinkBasin"): ((0, 0, 0.03),),
    ("FloorPlan4", "Fridge"): ((1, 2, 0.08),),
    ("FloorPlan6", "SinkBasin"): ((0, 1, 0.045), (0, 2, 0.045)),
    ("FloorPlan8", "SinkBasin"): ((0, 1, 0.045),),
    ("FloorPlan11", "Fridge"): ((3, 0, 0.08),),
    ("FloorPlan12", "Fridge"): ((2, 0, 0.08),),
    ("FloorPlan12", "Microwave"): ((0, 3, 0.02),),
    ("FloorPlan12", "SinkBasin"): ((0, 0, 0.03),),
    ("FloorPlan13", "Microwave"): ((0, 2, 0.01),),
    ("FloorPlan14", "Fridge"): ((5, 2, 0.11),),
    ("FloorPlan15", "Microwave"): ((0, 2, 0.0),),
    ("FloorPlan16", "Fridge"): ((0, 2, 0.0),),
    ("FloorPlan16", "SinkBasin"): ((0, 2, 0.15), (0, 3, 0.11)),
    ("FloorPlan20", "Microwave"): ((0, 3, 0.03),),
    ("FloorPlan21", "Microwave"): ((0, 2, 0.03),),
    ("FloorPlan22", "Fridge"): ((1, 2, 0.0),),
    ("FloorPlan22", "SinkBasin"): ((0, 2, 0.01),),
    ("FloorPlan23", "SinkBasin"): ((0, 2, 0.06),),
    ("FloorPlan25", "Fridge"): ((0, 1, 0.15),),
    ("FloorPlan27", "Fridge"): ((2, 0, 0.11),),
    ("FloorPlan27", "SinkBasin"): ((1, 3, 0.06),),
    ("FloorPlan30", "SinkBasin"): ((0, 0, 0.02),),
    ("FloorPlan406", "SinkBasin"): ((1, 2, 0.0),),
    ("FloorPlan430", "SinkBasin"): ((0, 0, 0.15),),
}
# The rooms lack Unity's bounding boxes, which decide where a thing fits. These aren't the usual.
FOOTPRINTS_M = {
    "FloorPlan10": {"Bowl": (0.19, 0.19), "Egg": (0.058, 0.074), "Potato": (0.064, 0.1)},
    "FloorPlan1": {"Pot": (0.22, 0.27)},
    "FloorPlan20": {"Plate": (0.25, 0.25)},
    "FloorPlan208": {"Pillow": (0.23, 0.37)},
    "FloorPlan308": {"Bowl": (0.204, 0.204)},
}
