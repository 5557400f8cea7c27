"""Poses the simulator for training frames: stills of chosen objects, and short walks."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from scout.core.action import Verb
from scout.core.arrays import Array
from scout.core.categories import CATEGORY_INDEX, CONTAINERS, FLOOR, LAMPS
from scout.core.geometry import Viewpoint
from scout.core.grid import LOOK_RAD, STEP_M, after_motion, lattice_pose
from scout.training.config import CollectConfig
from scout.training.rigs import ALFRED_RIG, Rig
from scout.training.variety import choose
from scout.worlds.simulator import Simulator
from scout.worlds.thor.world import ThorWorld
from scout.worlds.world import Instance

Cells = frozenset[tuple[int, int]]

SWITCHED = (*LAMPS, "Faucet", "Microwave")
_RANGE_M = (0.35, 2.2)
_REMOVALS_A_WALK = 6


def subjects[Subject: Instance](
    among: Sequence[Subject], count: int, rng: Generator
) -> list[Subject]:
    """Objects to look at, each category equally often."""
    known = [it for it in among if it.category in CATEGORY_INDEX and it.category != FLOOR]
    copies = Counter(it.category for it in known)
    weights = np.array([1 / copies[it.category] for it in known])
    return [known[index] for index in rng.choice(len(known), count, p=weights / weights.sum())]


def stills(sim: Simulator, count: int, rng: Generator, rig: Rig = ALFRED_RIG) -> Iterator[None]:
    """Yields with the simulator looking at one object after another."""
    containers = [thing for thing in sim.things if thing.category in CONTAINERS]
    holder = {inner: container for container in containers for inner in sim.contents(container)}
    for target in subjects(sim.things, count, rng):
        door = target if target in containers and rng.random() < 0.4 else holder.get(target)
        if target.category in SWITCHED:
            target.switch(rng.random() < 0.3)
        if door:
            sim.set_open(door, True)
        with _sometimes_holding(sim, rng):
            sim.teleport(facing(target.shape.corners.mean(0), sim.room.free_cells, rng, rig))
            yield
        if door:
            sim.set_open(door, False)


def walk(sim: Simulator, length: int, rng: Generator, rig: Rig = ALFRED_RIG) -> Iterator[None]:
    """Now and then a thing that has just shown is taken away, so that the map learns to forget."""
    with _sometimes_holding(sim, rng):
        for _ in wander(sim, sim.room.free_cells, length, rng, rig):
            yield
            if rng.random() < _REMOVALS_A_WALK / length:
                _remove_something_in_view(sim, rng)


def _remove_something_in_view(sim: Simulator, rng: Generator) -> None:
    shown = (sim.things[index] for index in np.unique(sim.frame.things) if index >= 0)
    if loose := [it for it in shown if it.pickupable and it not in sim.carried]:
        sim.things.remove(choose(rng, loose))
        sim.changed()


def spaced(
    walk_of: Callable[[int], Iterator[None]], config: CollectConfig, rng: Generator
) -> Iterator[int]:
    """Yields a frame's number every few steps of a walk, which `walk_of` makes from its length."""
    stride = int(rng.integers(config.walk_stride)) + 1
    for number, _ in enumerate(islice(walk_of(config.walk_length * stride), 0, None, stride)):
        yield number


def wander(
    world: Simulator | ThorWorld,
    free_cells: Cells,
    length: int,
    rng: Generator,
    rig: Rig = ALFRED_RIG,
) -> Iterator[None]:
    """Yields at each pose of a walk that, like the robot's, goes right up to the furniture."""
    tilt_rad = LOOK_RAD * int(rng.choice([2, 3, 3, 3, 3, 4]))
    pose = lattice_pose(*choose(rng, sorted(free_cells)), int(rng.integers(4)))
    here = Viewpoint(pose, tilt_rad, rig.height_m)
    turn = choose(rng, (Verb.ROTATE_LEFT, Verb.ROTATE_RIGHT))
    for _ in range(length):
        world.teleport(rig.near(here.pose, here.tilt_rad, rng, turn_rad=math.pi / 4))
        yield
        draw = rng.random()
        if draw < 0.1:
            verb = Verb.LOOK_UP if here.tilt_rad > rng.uniform(0.2, 1.0) else Verb.LOOK_DOWN
        elif draw < 0.75 and world.can_stand(here.pose.advanced(STEP_M)):
            verb = Verb.MOVE_AHEAD
            turn = choose(rng, (Verb.ROTATE_LEFT, Verb.ROTATE_RIGHT))
        else:
            verb = turn
        here = after_motion(here, verb)


@contextmanager
def _sometimes_holding(sim: Simulator, rng: Generator) -> Iterator[None]:
    if rng.random() > 0.4:
        yield
        return
    thing = choose(rng, [it for it in sim.things if it.pickupable])
    home = thing.pose
    sim.teleport(replace(sim.viewpoint, tilt_rad=LOOK_RAD * int(rng.integers(1, 5))))
    sim.take(thing)
    yield
    sim.release(home)


def facing(centre: Array, free_cells: Cells, rng: Generator, rig: Rig = ALFRED_RIG) -> Viewpoint:
    cells = np.array(sorted(free_cells))
    offsets = centre[:2] - cells * STEP_M
    ranges = np.linalg.norm(offsets, axis=1)
    bearings = np.arctan2(offsets[:, 1], offsets[:, 0])
    headings = np.rint(bearings / (math.pi / 2))
    suitable = (np.abs(bearings - headings * math.pi / 2) < 0.5) & (ranges > _RANGE_M[0])
    weights = (suitable & (ranges < _RANGE_M[1])) / (ranges + 0.1) ** 2 + 1e-6 / (ranges + 0.1) ** 4
    index = rng.choice(len(cells), p=weights / weights.sum())
    x, y = cells[index].tolist()
    pose = lattice_pose(x, y, int(headings[index]))
    dip_rad = math.atan2(rig.height_m - centre[2], ranges[index]) + rng.uniform(-0.3, 0.4)
    return rig.near(pose, dip_rad, rng, turn_rad=0.4)
