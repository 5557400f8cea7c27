"""Small moves from one stance: doors, and finding again what was just put down."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scout.core.action import Result, Verb
from scout.core.arrays import Mask
from scout.core.categories import CHANGED, CONTAINERS, HELD, PICKUPABLE, sliced
from scout.core.geometry import Point
from scout.core.scene import Detection
from scout.policy.body import Body, Stance, TaskEndedError

_FEWEST_PIXELS = 40
_DISPROVEN_BELOW, _LIKELIER_THAN_NOT, _PLAIN = 0.12, 0.5, 0.8


@dataclass(frozen=True)
class Deposit:
    """Something that the robot put down. The masks hold from `stance` only."""

    stance: Stance
    receptacle: Detection  # as first seen, with any door closed
    opening: Detection  # as it looks while open
    item: Detection | None
    changes: tuple[Detection, ...]  # the other regions that changed as it landed

    @property
    def place(self) -> Point:
        return (self.item or self.receptacle).position


def act_on_first(body: Body, verb: Verb, chances: Iterable[Detection]) -> Detection:
    for target in chances:
        if body.act(verb, target):
            return target
    raise TaskEndedError(Result.INTERACTION_FAILED, f"every try at {verb} failed")


def holds_something_else(body: Body, categories: Sequence[str], sighted: float = 1.0) -> bool:
    """The hand gives a second, closer look. A robot whose camera can't see it learns nothing.

    `sighted` is the score of the first look. One of the two must find it likelier than not.
    """
    whole = categories[0].removesuffix("Sliced")
    if whole != categories[0]:  # slices look alike, but slicing can leave half a loaf
        return any(it.score > _LIKELIER_THAN_NOT for it in body.see([HELD, whole]))
    least = _DISPROVEN_BELOW if sighted >= _LIKELIER_THAN_NOT else _LIKELIER_THAN_NOT
    return any(it.score < least for it in body.see([HELD, *categories]))


def plainly_holds(body: Body, categories: Sequence[str]) -> bool:
    return any(it.score > _PLAIN for it in body.see([HELD, *categories]))


def behind_glass(body: Body, thing: Detection) -> Detection | None:
    """The closed microwave whose picture surrounds a thing."""
    if thing.category not in PICKUPABLE or "Microwave" in body.left_open:
        return None
    middle = np.argwhere(thing.mask).mean(0)
    for door in body.see(["Microwave"]):
        pixels = np.argwhere(door.mask)
        surrounds = (pixels.min(0) < middle).all() and (middle < pixels.max(0)).all()
        if surrounds and door.score > _LIKELIER_THAN_NOT:
            return door
    return None


def cut(body: Body, whole: Detection) -> bool:
    """From afar a cut may change too few pixels to count, and still show as slices."""

    def shows_slices() -> bool:
        seen = body.see([name]) if (name := sliced(whole.category)) in PICKUPABLE else ()
        return any(it.score > _LIKELIER_THAN_NOT and (it.mask & whole.mask).any() for it in seen)

    before = shows_slices()
    return body.act(Verb.SLICE, whole) or (not before and shows_slices())


def run_tap(body: Body, tap: Detection, tried_before: bool) -> bool:
    """Turns it on and off. An earlier try may have worked, with the water out of sight."""
    started = body.act(Verb.TOGGLE_ON, tap)
    stopped = (started or tried_before) and body.act(Verb.TOGGLE_OFF, tap)
    return started or stopped


def open_up(body: Body, receptacle: Detection) -> Detection | None:
    """The receptacle as it looks once open, or None if it wouldn't open."""
    if receptacle.category not in CONTAINERS or receptacle.category in body.left_open:
        return receptacle
    if not body.act(Verb.OPEN, receptacle):
        return None
    # Of a row of alike doors, the one that opened is the one whose pixels changed.
    changed = _union(body.see([CHANGED]), receptacle.mask)
    recognised = changed & _union(body.see([receptacle.category]), receptacle.mask)
    mask = recognised if recognised.sum() > 0.15 * changed.sum() else changed
    return replace(receptacle, mask=mask) if mask.sum() >= _FEWEST_PIXELS else receptacle


def shut(body: Body, receptacle: Detection, opening: Detection) -> bool:
    if receptacle.category not in CONTAINERS:
        return True
    return body.act(Verb.CLOSE, opening) or body.act(Verb.CLOSE, receptacle)


def deposit(body: Body, receptacle: Detection, held: str) -> Deposit | None:
    """Opens the receptacle and puts the held object in it. The door stays open if that works."""
    opening = open_up(body, receptacle)
    if opening is None:
        return None
    before = _union(body.see(PICKUPABLE), receptacle.mask)
    if not body.act(Verb.PUT, opening):
        shut(body, receptacle, opening)
        return None
    changes, loose = body.see([CHANGED]), body.see(PICKUPABLE)
    item = _newcomer(changes, body.see([held]), loose, before)
    # The mask for closing the door, or lifting the bowl, must not select what is now in it.
    others = () if receptacle.category in PICKUPABLE else loose
    clear = opening.mask & ~_union((*others, *changes), opening.mask)
    if clear.sum() >= _FEWEST_PIXELS:
        opening = replace(opening, mask=clear)
    rest = (it for it in changes if not (item and (it.mask & item.mask).any()))
    named = tuple(replace(it, category=held) for it in rest if it.mask.sum() >= _FEWEST_PIXELS)
    return Deposit(body.stance, receptacle, opening, item and replace(item, category=held), named)


def _newcomer(
    changes: Sequence[Detection],
    alike: Sequence[Detection],
    loose: Sequence[Detection],
    before: Mask,
) -> Detection | None:
    """The object that wasn't there a frame ago, even if it is taken for something else."""
    # The held object may have hidden the spot where it landed; then no change shows there.
    uncovered = [replace(it, mask=it.mask & ~before) for it in (*alike, *loose)]
    cues = [
        (weight, _union(group, before)) for weight, group in ((2, changes), (2, alike), (1, loose))
    ]

    def merit(it: Detection) -> float:
        agreement = sum(weight * (it.mask & cue).sum() for weight, cue in cues)
        return float(agreement / np.sqrt(it.mask.sum()))

    candidates = (it for it in (*changes, *uncovered) if it.mask.sum() >= _FEWEST_PIXELS)
    return max(candidates, key=merit, default=None)


def _union(detections: Sequence[Detection], like: Mask) -> Mask:
    union: Mask = np.logical_or.reduce([np.zeros_like(like), *(it.mask for it in detections)])
    return union
