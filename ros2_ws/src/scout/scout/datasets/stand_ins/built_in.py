"""Stand-ins for what is part of the building: some kitchens' sinks, and nearly all of kitchen 3."""

import numpy as np

from scout.core.arrays import Array
from scout.core.geometry import Pose2D
from scout.datasets.items import Item, span
from scout.datasets.paints import mask_only
from scout.datasets.stand_ins.easel import STEEL, Easel, cubes, hollow
from scout.worlds.looks.meshes import block

_SURFACE = mask_only("StandIn_Surface")
_CEILING_M = 2.6


def blocks(easel: Easel) -> None:
    """Its colliders, in the paint of each body's first missing mesh."""
    for body in easel.item.bodies:
        seen = [gap.paints[0] for gap in body.gaps if gap.paints and not gap.paints[0].role]
        if seen:
            easel.frame = body.rest
            easel.draw(cubes(seen[0], body.colliders), body)
    _level(easel)


def tray(easel: Easel) -> None:
    """An unseen floor in each volume, so that the instance masks show a shelf or a basin."""
    blocks(easel)
    for floor in easel.spans(easel.body.receptacles):
        floor[:, 2] = floor[0, 2] + 0.002
        easel.draw(block(_SURFACE, *floor))


def counter(easel: Easel) -> None:
    blocks(easel)
    for top in easel.spans(easel.body.receptacles):
        top[1, 2] = top[0, 2]
        easel.draw(block(STEEL, *top + ((-0.03, -0.03, -0.04), (0.03, 0.03, 0))), solid=True)


def cabinet(easel: Easel) -> None:
    """A carcass around each volume, open towards the door."""
    blocks(easel)
    door = easel.item.bodies[-1]
    for volume in easel.spans(easel.body.receptacles):
        towards = span(easel.spans(door.colliders, door)).mean(0) - volume.mean(0)
        mouth = int(np.abs(towards / np.ptp(volume, axis=0)).argmax())
        outer, inner = (volume + ((-margin,), (margin,)) for margin in (0.014, 0.012))
        easel.draw(hollow(STEEL, outer, inner, mouth, int(towards[mouth] > 0)), solid=True)


def sink(easel: Easel) -> None:
    """A tub around each basin's volumes, up to the nearest counter."""
    item = easel.item
    counters = [top for it in _all(easel, "CounterTop") for top in _volumes(it)]
    nearest = min(counters, key=lambda it: np.linalg.norm(item.position.clip(*it) - item.position))
    for basin in (it for it in easel.room if it.part_of is item and it.bodies[0].receptacles):
        volumes = basin.bodies[0].receptacles.moved(basin.pose)
        edges = (volumes.axes[0] * volumes.halves[0])[:2].T
        x, y = edges[np.linalg.norm(edges, axis=1).argmax()]
        _level(easel, np.arctan2(y, x))
        bowl = span(easel.spans(volumes.moved(np.linalg.inv(item.pose))))
        bowl += ((-0.02, -0.02, -0.003), (0.02, 0.02, 0))
        bowl[1, 2] = max(nearest[0, 2] + 0.008, bowl[0, 2] + 0.083)
        rim = bowl + ((-0.07, -0.07, -0.01), (0.07, 0.07, 0))
        easel.draw(hollow(easel.paints[0].flat, rim, bowl, mouth=2), solid=True)


def walls(easel: Easel) -> None:
    """A box on the floor's outline, and a block under the burners."""
    _level(easel)
    paints = {gap.name: gap.paints for gap in easel.body.gaps if gap.paints}
    wall = next((it for it in paints["Wall"] if "concrete" in it.name.lower()), paints["Wall"][0])
    floor = span(_all(easel, "Floor")[0].colliders().corners())
    inside = floor + ((0.1, 0.2, 0), (-0.1, -0.1, _CEILING_M))
    inside[0, 2] = floor[1, 2] - 0.01
    outside = inside + ((-0.02, -0.02, 0), (0.02, 0.02, 0.02))
    easel.draw(hollow(wall, outside, inside, mouth=2, side=0), solid=True)
    if burners := [it.position for it in _all(easel, "StoveBurner")]:
        stove = span(np.array(burners)) + ((-0.2, -0.2, 0), (0.2, 0.2, -0.02))
        stove[0, 2] = inside[0, 2]
        easel.draw(block(paints["Stove"][0], *stove), solid=True)


def _level(easel: Easel, yaw_rad: float = 0.0) -> None:
    """From here on it draws in the room's frame, turned about the vertical."""
    easel.frame = np.linalg.inv(easel.item.pose) @ Pose2D(yaw_rad=yaw_rad).matrix()


def _all(easel: Easel, category: str) -> list[Item]:
    return [it for it in easel.room if it.category == category]


def _volumes(item: Item) -> list[Array]:
    return [span(it) for it in item.bodies[0].receptacles.moved(item.pose).corners()]
