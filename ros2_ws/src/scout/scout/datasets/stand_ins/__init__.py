"""Plain shapes for the meshes that are left out, made from an object's own boxes and paints."""

from scout.datasets.items import Item
from scout.datasets.stand_ins import appliances, built_in, small
from scout.datasets.stand_ins.easel import Easel

_DRAWERS = {
    "Fridge": appliances.fridge,
    "Microwave": appliances.microwave,
    "Toaster": small.toaster,
    "Laptop": small.laptop,
    "Pot": small.pot,
    "Bread": small.loaf,
    "BreadSliced": small.slice_of_bread,
    "HousePlant": small.houseplant,
    "StoveKnob": small.knob,
    "Sink": built_in.sink,
    "SinkBasin": built_in.tray,
    "Shelf": built_in.tray,
    "CounterTop": built_in.counter,
    "Cabinet": built_in.cabinet,
    "Structure": built_in.walls,
}


def fill_gaps(items: list[Item]) -> None:
    for item in items:
        gaps = [gap for body in item.bodies for gap in body.gaps]
        if item.category == "Structure":  # missing decoration needs no stand-in
            wanted = any(gap.name == "Wall" for gap in gaps)
        else:  # a shelf with no mesh would be in no instance mask
            wanted = bool(gaps) or (item.category == "Shelf" and not item.has_mesh)
        if wanted:
            item.notes["standIn"] = True
            _DRAWERS.get(item.category, built_in.blocks)(Easel(item, items))
