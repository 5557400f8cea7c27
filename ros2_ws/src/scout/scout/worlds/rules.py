"""ALFRED's 12 actions in the built-in simulator, and every reason for refusing one."""

from collections.abc import Callable
from functools import partial

import numpy as np

from scout.core.action import Action, Verb
from scout.core.grid import MOTIONS, after_motion
from scout.worlds.placement import ENCLOSING, find_place
from scout.worlds.room import Placement
from scout.worlds.settling import drop
from scout.worlds.simulator import Simulator
from scout.worlds.thing import Thing

_CAPSULES = frozenset({"Apple", "Candle", "Egg", "Lettuce", "Pen", "Pencil", "Potato", "Tomato"})


class RefusalError(Exception):
    """The action fails, and counts towards ALFRED's ten failures."""


def perform(sim: Simulator, action: Action) -> None:
    if action.verb in MOTIONS:
        _move(sim, action.verb)
        return
    mask = action.mask
    if mask is None or mask.shape != sim.frame.things.shape:
        raise RefusalError("no mask of the image's size")
    target = sim.sight.selected_by(mask, sim.carried[:1])
    if target is None:
        raise RefusalError("the mask selects nothing")
    try:
        interact(sim, action.verb, target)
    except RefusalError as refusal:
        raise RefusalError(f"{target.category}: {refusal}") from None


def interact(sim: Simulator, verb: Verb, target: Thing) -> None:
    _INTERACTIONS[verb](sim, target)
    sim.changed()


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise RefusalError(otherwise)


def _require_visible(sim: Simulator, target: Thing, ability: str) -> None:
    _require(ability in target.properties, f"not {ability}")
    _require(sim.visible(target), "not visible")


def _require_usable(sim: Simulator, target: Thing, ability: str) -> None:
    _require_visible(sim, target, ability)
    _require(sim.sight.visible(target), "behind glass")


def _move(sim: Simulator, verb: Verb) -> None:
    before = sim.viewpoint
    after = after_motion(before, verb)
    _require(verb is not Verb.MOVE_AHEAD or sim.can_stand(after.pose), "the way is blocked")
    sim.teleport(after)
    if verb in (Verb.LOOK_UP, Verb.LOOK_DOWN) and sim.hand_touches(sim.things):
        sim.teleport(before)
        raise RefusalError("the held object would collide")


def _pick_up(sim: Simulator, target: Thing) -> None:
    _require(not sim.carried, "the hand is full")
    _require_usable(sim, target, "pickupable")
    before = target.pose
    sim.take(target)
    if sim.hand_touches(sim.things):
        sim.release(before)
        raise RefusalError("it would collide in the hand")


def _put(sim: Simulator, target: Thing) -> None:
    _require(sim.carried, "the hand is empty")
    _require_visible(sim, target, "receptacle")
    closed = "openable" in target.properties and not target.is_open
    _require(not (closed and target.category in ENCLOSING), "closed")
    if target.model.accepts:
        _require(sim.carried[0].category in target.model.accepts, "wrong type for the slot")
        _require(not sim.occupants(target), "the slot is taken")
    if target.model.accepts and target.model.slot is not None:
        sim.release(target.pose @ target.model.slot)
        return
    pose = find_place(sim, target)
    if pose is None:
        raise RefusalError("nowhere fits")
    sim.release(pose)


def _swing(sim: Simulator, target: Thing, to_open: bool) -> None:
    _require(target.is_open != to_open, "already in that state")
    sim.set_open(target, to_open)
    if sim.door_touches_body(target, sim.viewpoint.pose) or _held_object_jams(sim, target):
        sim.set_open(target, not to_open)
        raise RefusalError("the door would hit the robot")


def _held_object_jams(sim: Simulator, target: Thing) -> bool:
    """Unity tests a held capsule against the door, but a held box against everything else."""
    if sim.carried and sim.carried[0].category in _CAPSULES:
        return sim.hand_touches([target])
    return sim.hand_touches(it for it in sim.things if it is not target)


def _open(sim: Simulator, target: Thing) -> None:
    _require_usable(sim, target, "openable")
    _require(not (target.category == "Microwave" and target.is_on), "running")
    _swing(sim, target, to_open=True)


def _close(sim: Simulator, target: Thing) -> None:
    _require("openable" in target.properties, "not openable")  # forced: no limit on distance
    _swing(sim, target, to_open=False)
    if "Fridge" in target.id:
        sim.cooled |= _contents_of_first(sim, "Fridge")


def _toggle(sim: Simulator, target: Thing, to_on: bool) -> None:
    _require_usable(sim, target, "toggleable")
    _require(target.is_on != to_on, "already in that state")
    _require(not (to_on and target.category == "Microwave" and target.is_open), "open")
    basins = [it for it in sim.things if it.category == "SinkBasin" and sim.visible(it)]
    target.switch(to_on)
    sim.changed()
    if to_on and "Microwave" in target.id:
        sim.heated |= _contents_of_first(sim, "Microwave")
    if to_on and "Faucet" in target.id:
        _require(basins, "no basin is visible")  # the water runs all the same
        basin = min(basins, key=lambda it: float(np.linalg.norm((it.pose - target.pose)[:3, 3])))
        sim.cleaned |= {thing.id for thing in sim.contents(basin)}


def _slice(sim: Simulator, target: Thing) -> None:
    _require(sim.carried and "Knife" in sim.carried[0].category, "no knife is held")
    _require_visible(sim, target, "sliceable")
    slice_up(sim, target)


def slice_up(sim: Simulator, target: Thing) -> None:
    pieces = [
        Thing(Placement(f"{target.id}|{piece.category}_{number}", piece, target.pose @ pose))
        for number, (piece, pose) in enumerate(target.model.slices)
    ]
    sim.things.remove(target)
    for piece in pieces:
        drop(piece, sim.things)
    sim.things += pieces


def _contents_of_first(sim: Simulator, category: str) -> set[str]:
    first = next(thing for thing in sim.things if thing.category == category)
    return {thing.id for thing in sim.contents(first)}


_INTERACTIONS: dict[Verb, Callable[[Simulator, Thing], None]] = {
    Verb.PICK_UP: _pick_up,
    Verb.PUT: _put,
    Verb.OPEN: _open,
    Verb.CLOSE: _close,
    Verb.TOGGLE_ON: partial(_toggle, to_on=True),
    Verb.TOGGLE_OFF: partial(_toggle, to_on=False),
    Verb.SLICE: _slice,
}
