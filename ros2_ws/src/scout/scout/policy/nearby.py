"""Chances to act on what the robot knows to be near: what it has cut or put down, and taps."""

import math
from collections.abc import Iterator
from dataclasses import replace

from scout.core.categories import PICKUPABLE
from scout.core.geometry import Point
from scout.core.scene import Detection
from scout.policy.approach import FAINT, LIKELY, SURE, Want, offer
from scout.policy.body import Body, Stance
from scout.policy.habits import SHELF_TILTS
from scout.policy.hands import Deposit
from scout.policy.search import try_at, try_remembered

_SAME_MASK = 0.6  # IoU
_TAP_M = 0.65  # from its basin


def slices(body: Body, category: str, stance: Stance, whole: Detection) -> Iterator[Detection]:
    """Fresh slices can still look like the whole thing, and lie where it lay."""
    if body.return_to(stance):
        yield from offer(body, Want((category,), whole.position), LIKELY)
        yield replace(whole, category=category)
    for categories in ((category,), (category, whole.category)):
        yield from try_at(body, Want(categories, whole.position), whole.position, tries=1)


def taps(body: Body, basin: Point) -> Iterator[Detection]:
    want = Want(("Faucet",), failures_allowed=3)

    def at_this_basin() -> Want:
        seen = (it.position for it in body.see(want.categories))
        want.excluded += (it for it in seen if math.dist(it[:2], basin[:2]) > _TAP_M)
        return want

    yield from offer(body, at_this_basin(), LIKELY)
    body.look(body.stance.tilt - 1)
    yield from offer(body, at_this_basin(), FAINT)
    yield from try_at(body, want, basin._replace(z=basin.z + 0.2), tries=2)
    want.excluded.clear()
    yield from try_remembered(body, want, FAINT)


def deposited(body: Body, category: str, left: Deposit) -> Iterator[Detection]:
    place = left.place
    want = Want((category,), near=place, failures_allowed=3)
    yield from _from_the_same_pose(body, want, left)
    yield from try_at(body, want, place)
    anything = Want((category, *(it for it in PICKUPABLE if it != category)), near=place)
    yield from try_at(body, anything, place, 1)
    # Of a glass, which barely shows, the largest change may be where the hand had held it.
    if left.changes and body.return_to(left.stance):
        yield max(left.changes, key=lambda it: it.mask.sum())


def same_receptacle(body: Body, earlier: Deposit) -> Iterator[Detection]:
    if body.return_to(earlier.stance):
        yield earlier.receptacle
    place = earlier.receptacle.position
    yield from try_at(body, Want((earlier.receptacle.category,), near=place), place, tries=2)


def _from_the_same_pose(body: Body, want: Want, left: Deposit) -> Iterator[Detection]:
    if body.return_to(left.stance) and (item := left.item):
        seen = body.see(want.categories)
        plain = any(it.score > SURE and _overlap(it, item) > _SAME_MASK for it in seen)
        yield item
        if plain:  # so the mask wasn't at fault, and only another stance can help
            want.tried_from.append(left.stance.pose)
            return
    yield from offer(body, want, FAINT)
    anywhere = Want(want.categories)  # it may have landed out of the picture
    for tilt in SHELF_TILTS.get(left.receptacle.category, ()):
        if not (want.failed_at or anywhere.failed_at):
            body.look(tilt)
            yield from offer(body, anywhere, SURE)


def _overlap(a: Detection, b: Detection) -> float:
    return float((a.mask & b.mask).sum() / (a.mask | b.mask).sum())
