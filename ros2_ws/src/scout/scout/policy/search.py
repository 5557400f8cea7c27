"""The moves of a search. Each yields instances to act on, and goes on when resumed."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from scout.core.geometry import Point
from scout.core.scene import Detection
from scout.policy.approach import FAINT, GLIMPSE_SHARE, Want, approach, interrupt
from scout.policy.body import Body
from scout.policy.explorers import likeliest_object
from scout.policy.options import Ledger, Option, Outlook

RAISED_TILT = 1
_PLAIN_TO_SEE = 0.7


def turn_around(body: Body, want: Want, until_seen: bool = True) -> Iterator[Detection]:
    for _ in range(3):
        yield from interrupt(body, want)
        if until_seen and has_in_mind(body, want, _PLAIN_TO_SEE):
            return
        body.step_to(body.stance.pose.turned(math.pi / 2))


def has_in_mind(body: Body, want: Want, belief: float) -> bool:
    return bool(likeliest_object(want.quest, Ledger(body, want).outlook(), belief / GLIMPSE_SHARE))


def try_at(body: Body, want: Want, place: Point, tries: int = 3) -> Iterator[Detection]:
    for _ in range(tries):
        yield from approach(body, want, lambda: place, FAINT)


def try_remembered(body: Body, want: Want, least_score: float) -> Iterator[Detection]:
    ledger = Ledger(body, want)
    while option := likeliest_object(want.quest, outlook := ledger.outlook(), least_score):
        ledger.note(outlook, option)
        yield from approach(body, want, tracked(body, want, outlook, option), least_score)


def head_for_frontier(
    body: Body, outlook: Outlook, option: Option, most_steps: int | None = None
) -> Iterator[None]:
    """Yields after each step."""
    return islice(body.travel(partial(body.route_to, outlook.frontier(option).pose)), most_steps)


def tracked(body: Body, want: Want, outlook: Outlook, option: Option) -> Callable[[], Point | None]:
    """Where the object is now thought to be; nowhere, once belief in it has collapsed."""
    first = outlook.objects[option.row]

    def place() -> Point | None:
        now = next((it for it in body.remembered() if it.id == first.id), None)
        if not now or now.belief(want.categories) < 0.4 * first.belief(want.categories):
            return None
        whole = option.place == first.position or not now.parts
        return now.position if whole else min(now.parts, key=partial(math.dist, option.place))

    return place
