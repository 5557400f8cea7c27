"""Small moves from one stance: doors, and finding again what was just put down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from scout.core.action import Verb
from scout.core.arrays import Mask
from scout.core.categories import CONTAINERS, PICKUPABLE
from scout.core.scene import Detection
from scout.policy.body import Body, Stance


@dataclass(frozen=True)
class Deposit:
    """Something that the robot put down. The masks hold from `stance` only."""

    stance: Stance
    receptacle: Detection  # as first seen, with any door closed
    opening: Detection  # as it looks while open
    item: Detection | None


def open_up(body: Body, receptacle: Detection) -> Detection | None:
    """The receptacle as it looks once open, or None if it wouldn't open."""
    if receptacle.category not in CONTAINERS:
        return receptacle
    neighbours = [
        it for it in body.see([receptacle.category]) if _iou(it.mask, receptacle.mask) < 0.3
    ]
    if not body.act(Verb.OPEN, receptacle):
        return None
    # A door swings away from where it was, so it is known by not being one of its neighbours.
    moved = [_without(it, neighbours) for it in body.see([receptacle.category])]
    near = [it for it in moved if math.dist(it.position, receptacle.position) < 1 and it.mask.any()]
    return max(
        near,
        key=lambda it: it.mask.sum() + 2 * (it.mask & receptacle.mask).sum(),
        default=receptacle,
    )


def shut(body: Body, receptacle: Detection, opening: Detection) -> bool:
    if receptacle.category not in CONTAINERS:
        return True
    return body.act(Verb.CLOSE, opening) or (
        opening is not receptacle and body.act(Verb.CLOSE, receptacle)
    )


def deposit(body: Body, receptacle: Detection, held: str) -> Deposit | None:
    """Opens the receptacle and puts the held object in it. The door stays open if that works."""
    opening = open_up(body, receptacle)
    if opening is None:
        return None
    before = body.see(PICKUPABLE)
    if not body.act(Verb.PUT, opening):
        shut(body, receptacle, opening)
        return None
    return Deposit(body.stance, receptacle, opening, _newcomer(body, before, held))


def _newcomer(body: Body, before: tuple[Detection, ...], category: str) -> Detection | None:
    """The object that wasn't there a frame ago, even if it is taken for something else."""
    fresh = []
    for bonus, found in ((3.0, body.see([category])), (1.0, body.see(PICKUPABLE))):
        for it in found:
            new = replace(_without(it, before), category=category)
            if new.mask.sum() > min(0.25 * it.mask.sum(), 0.002 * it.mask.size):
                fresh.append((bonus * it.score * (0.1 + it.reach) * new.mask.sum(), new))
    return max(fresh, key=lambda pair: pair[0], default=(0, None))[1]


def _without(detection: Detection, others: Sequence[Detection]) -> Detection:
    return replace(detection, mask=reduce(lambda mask, it: mask & ~it.mask, others, detection.mask))


def _iou(a: Mask, b: Mask) -> float:
    return float((a & b).sum() / max((a | b).sum(), 1))
