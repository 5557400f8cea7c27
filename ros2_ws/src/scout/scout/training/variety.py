"""Makes one room look like many: other materials, lights and clutter."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.random import Generator

from scout.core.arrays import Array
from scout.core.geometry import Pose2D
from scout.worlds.room import Material, Model, Placement, Room, Scenario
from scout.worlds.rules import slice_up
from scout.worlds.simulator import Simulator
from scout.worlds.spots import spots_in
from scout.worlds.thing import Thing

_KNOWN_BY_COLOR = ("Apple", "Bread", "Egg", "Lettuce", "Potato", "Tomato", "BasketBall", "Pencil")


def choose[T](rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def restyled(room: Room, donors: Sequence[Scenario], rng: Generator) -> Room:
    """Swaps about half of the materials for those of other rooms, and changes the light."""
    palette = _opaque_materials(it.model for donor in donors for it in donor.room.fixtures)

    @cache
    def swap(material: Material) -> Material:
        if material.alpha_mode != "OPAQUE" or rng.random() < 0.5:
            return material
        return _tinted(choose(rng, palette), rng)

    fixtures = tuple(replace(it, model=_repainted(it.model, swap)) for it in room.fixtures)
    ambient = choose(rng, donors).room.ambient
    return replace(room, fixtures=fixtures, ambient=ambient, light_gain=rng.uniform(0.5, 1.3))


def recast(scenario: Scenario, rng: Generator) -> tuple[Placement, ...]:
    """Its loose objects, some of them in other paints."""
    return tuple(
        replace(it, model=_disguised(it.model, scenario.movables, rng)) for it in scenario.movables
    )


def add_clutter(sim: Simulator, donors: Sequence[Scenario], rng: Generator) -> None:
    """Slices some food, and sets other rooms' objects down wherever there is space."""
    for thing in [it for it in sim.things if it.model.slices and rng.random() < 0.25]:
        slice_up(sim, thing)
    holders = [it for it in sim.things if it.shape.receptacles and it.category != "Floor"]
    spots = [spots_in(holder)[0] for holder in holders]
    # Wide surfaces get more, and closed furniture less, as it is seldom looked into.
    weights = np.array([np.ptp(it[:, :2], axis=0).prod() ** 0.5 + 0.1 for it in spots])
    weights *= [0.3 if it.category in ("Cabinet", "Drawer") else 1 for it in holders]
    stock = [movable for donor in donors for movable in donor.movables]
    for number in range(int(np.clip(4 * weights.sum(), 15, 45))):
        index = rng.choice(len(holders), p=weights / weights.sum())
        spot = spots[index][rng.integers(len(spots[index]))].copy()
        surface_z = None if holders[index].pickupable else sim.surfaces.height_near(spot, 0.05)
        spot[2] = spot[2] if surface_z is None else surface_z
        thing = _resting_at(stock, spot, f"clutter {number}", rng)
        others = np.array(
            [it.shape.corners for it in sim.things if it.pickupable and it is not holders[index]]
        )
        low, high = thing.shape.corners
        if not ((others[:, 0] < high) & (low < others[:, 1])).all(1).any():
            sim.things.append(thing)
    sim.changed()


def _resting_at(stock: Sequence[Placement], spot: Array, id_: str, rng: Generator) -> Thing:
    donated = choose(rng, stock)
    model = donated.model
    lying = donated.pose if rng.random() < 0.6 else np.eye(4)
    if model.slices and rng.random() < 0.5:
        model, lying = choose(rng, model.slices)[0], np.eye(4)
    model = _disguised(model, stock, rng)
    pose = Pose2D(yaw_rad=rng.uniform(0, math.tau)).matrix() @ lying
    pose[:3, :3] *= rng.uniform(0.9, 1.1) * rng.lognormal(0, 0.08, 3)  # another make's proportions
    thing = Thing(Placement(id_, model, pose))
    low, high = thing.shape.corners
    pose[:3, 3] += spot - (*(low + high)[:2] / 2, low[2] - 0.002)
    thing.move_to(pose)
    return thing


def _disguised(model: Model, stock: Sequence[Placement], rng: Generator) -> Model:
    """Tinted, or in another object's material, so that a category is known by its shape."""
    if model.category.startswith(_KNOWN_BY_COLOR) or (draw := rng.random()) < 0.45:
        return model
    lenders = [it.model for it in stock if not it.model.category.startswith(_KNOWN_BY_COLOR)]
    palette = _opaque_materials([choose(rng, lenders)]) if lenders and draw > 0.82 else []

    @cache
    def paint(material: Material) -> Material:
        swaps = palette and material.alpha_mode == "OPAQUE"
        return _tinted(choose(rng, palette) if swaps else material, rng)

    return _repainted(model, paint)


def _opaque_materials(models: Iterable[Model]) -> list[Material]:
    primitives = (it for model in models for part in model.parts for it in part.primitives)
    return [it.material for it in primitives if it.material.alpha_mode == "OPAQUE"]


def _repainted(model: Model, paint: Callable[[Material], Material]) -> Model:
    parts = (
        replace(
            part,
            primitives=tuple(replace(it, material=paint(it.material)) for it in part.primitives),
        )
        for part in model.parts
    )
    return replace(model, parts=tuple(parts))


def _tinted(material: Material, rng: Generator) -> Material:
    gains = rng.lognormal(0, 0.25) * rng.lognormal(0, 0.15, 3)
    color = rng.permutation(material.color) if rng.random() < 0.25 else material.color
    red, green, blue = np.minimum(color * gains, 1).tolist()
    return replace(material, color=(red, green, blue))
