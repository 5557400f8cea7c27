"""Makes one room look like many: other materials, lights and clutter."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from scout.core.arrays import Array
from scout.core.geometry import Pose2D
from scout.worlds.room import Material, Model, Placement, Room, Scenario
from scout.worlds.rules import slice_up
from scout.worlds.simulator import Simulator
from scout.worlds.spots import spots_in
from scout.worlds.thing import Thing

T = TypeVar("T")

_KNOWN_BY_COLOR = ("Apple", "Bread", "Egg", "Lettuce", "Potato", "Tomato", "BasketBall", "Pencil")


def choose(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def restyled(room: Room, donors: Sequence[Scenario], rng: Generator) -> Room:
    """Swaps about half of the materials for those of other rooms, and changes the light."""
    palette = [
        primitive.material
        for donor in donors
        for fixture in donor.room.fixtures
        for part in fixture.model.parts
        for primitive in part.primitives
        if primitive.material.alpha_mode == "OPAQUE"
    ]

    @cache
    def swap(material: Material) -> Material:
        if material.alpha_mode != "OPAQUE" or rng.random() < 0.5:
            return material
        return _tinted(choose(rng, palette), rng)

    fixtures = tuple(replace(it, model=_repainted(it.model, swap)) for it in room.fixtures)
    ambient = choose(rng, donors).room.ambient
    return replace(room, fixtures=fixtures, ambient=ambient, light_gain=rng.uniform(0.5, 1.3))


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
        thing = _resting_at(choose(rng, stock), spot, f"clutter {number}", rng)
        others = np.array(
            [it.shape.corners for it in sim.things if it.pickupable and it is not holders[index]]
        )
        low, high = thing.shape.corners
        if not ((others[:, 0] < high) & (low < others[:, 1])).all(1).any():
            sim.things.append(thing)
    sim.changed()


def _resting_at(donated: Placement, spot: Array, id_: str, rng: Generator) -> Thing:
    model = donated.model
    lying = donated.pose if rng.random() < 0.6 else np.eye(4)
    if model.slices and rng.random() < 0.5:
        model, lying = choose(rng, model.slices)[0], np.eye(4)
    if not model.category.startswith(_KNOWN_BY_COLOR) and rng.random() < 0.4:
        model = _repainted(model, lambda material: _tinted(material, rng))
    pose = Pose2D(yaw_rad=rng.uniform(0, math.tau)).matrix() @ lying
    pose[:3, :3] *= rng.uniform(0.88, 1.12)
    thing = Thing(Placement(id_, model, pose))
    low, high = thing.shape.corners
    pose[:3, 3] += spot - (*(low + high)[:2] / 2, low[2] - 0.002)
    thing.move_to(pose)
    return thing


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
