"""Poses AI2-THOR for training frames. Actions are forced, so that they work from anywhere."""

from collections.abc import Iterator
from functools import partial

from numpy.random import Generator

from scout.alfred.conventions import CAMERA_ABOVE_AGENT_M, FROM_UNITY
from scout.core.action import Verb
from scout.core.categories import CONTAINERS
from scout.core.grid import CAMERA_HEIGHT_M
from scout.training.config import CollectConfig
from scout.training.shards import STILL
from scout.training.variety import choose
from scout.training.views import SWITCHED, facing, spaced, subjects, wander
from scout.worlds.thor.snapshot import ThorObject
from scout.worlds.thor.world import ThorWorld


def thor_visit(world: ThorWorld, config: CollectConfig, rng: Generator) -> Iterator[int]:
    """Yields STILL at each still of a chosen object, then the number of each step of a walk."""
    for food in world.latest.having("sliceable"):
        if rng.random() < 0.25:
            _force(world, Verb.SLICE, food)
    # A sliced object stays in the metadata, but is hidden.
    whole = [it for it in world.latest.objects if not it.metadata["isSliced"]]
    containers = [it for it in whole if it.category in CONTAINERS]
    holder = {inner: container for container in containers for inner in container.contents}
    floor_m = world.latest.metadata["agent"]["position"]["y"] + CAMERA_ABOVE_AGENT_M
    floor_m -= CAMERA_HEIGHT_M
    picks_up_at = int(rng.integers(2 * config.stills_a_visit))  # so in half of the visits, never
    for number, target in enumerate(subjects(whole, config.stills_a_visit, rng)):
        door = target if target in containers and rng.random() < 0.4 else holder.get(target.id)
        if number == picks_up_at:
            loose = [it for it in whole if it.metadata["pickupable"]]
            _force(world, Verb.PICK_UP, choose(rng, loose))
        if target.category in SWITCHED:
            _force(world, Verb.TOGGLE_ON if rng.random() < 0.3 else Verb.TOGGLE_OFF, target)
        centre = FROM_UNITY @ target.position - (0, 0, floor_m)
        world.teleport(facing(centre, world.free_cells, rng))
        if door:
            _force(world, Verb.OPEN, door)
        yield STILL
        if door:
            _force(world, Verb.CLOSE, door)
    yield from spaced(partial(wander, world, world.free_cells, rng=rng), config, rng)


def _force(world: ThorWorld, verb: Verb, target: ThorObject) -> None:
    """A refusal does no harm, as the labels are of whatever the frame shows."""
    forced = {"forceAction": True, "forceVisible": True}
    world.send({"action": verb.value, "objectId": target.id, **forced})
