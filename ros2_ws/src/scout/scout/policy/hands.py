"""Small moves from one stance: doors, and finding again what was just put down."""

from dataclasses import dataclass, replace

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
    if not body.act(Verb.OPEN, receptacle):
        return None
    again = max(body.see([receptacle.category]), key=lambda it: _iou(it.mask, receptacle.mask), default=None)
    return again if again and _iou(again.mask, receptacle.mask) > 0.15 else receptacle


def shut(body: Body, receptacle: Detection, opening: Detection) -> bool:
    if receptacle.category not in CONTAINERS:
        return True
    return body.act(Verb.CLOSE, opening) or (opening is not receptacle and body.act(Verb.CLOSE, receptacle))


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
            mask = it.mask.copy()
            for old in before:
                mask &= ~old.mask
            if it.reach > 0.2 and mask.sum() > 0.25 * it.mask.sum() or mask.mean() > 0.002:
                fresh.append((bonus * it.score * mask.sum(), replace(it, mask=mask, category=category)))
    return max(fresh, key=lambda pair: pair[0], default=(0, None))[1]


def _iou(a: Mask, b: Mask) -> float:
    return float((a & b).sum() / max((a | b).sum(), 1))
