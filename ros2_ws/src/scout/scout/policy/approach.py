"""The switch between the planners: follow the long-term plan until the short-term one cuts in."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from scout.core.geometry import Point, Pose2D
from scout.core.scene import Detection
from scout.policy.body import Body
from scout.policy.habits import span_m, stance_band_m

_INTERRUPT_MANIPULABILITY = 0.7
_INTERRUPT_SCORE = 0.75
_INTERRUPT_BELIEF = 0.5  # earlier views must agree too
_LEAST_REACH = 0.3
_NEAR_M = 0.5


@dataclass
class Want:
    """What is sought, and what has been tried for it."""

    categories: tuple[str, ...]
    near: Point | None = None  # only the one at this place will do
    excluded: list[Point] = field(default_factory=list)
    failures_allowed: int = 2  # at one place
    failed_at: list[Point] = field(default_factory=list)
    tried_from: list[Pose2D] = field(default_factory=list)

    @property
    def band_m(self) -> tuple[float, float]:
        return stance_band_m(self.categories[0])

    def allows(self, place: Point) -> bool:
        if self.near and math.dist(place, self.near) > _NEAR_M:
            return False
        span = span_m(self.categories[0])
        failures = sum(math.dist(place, it) < span for it in self.failed_at)
        barred = any(math.dist(place, it) < span for it in self.excluded)
        return failures < self.failures_allowed and not barred


def offer(body: Body, want: Want, least_score: float) -> Iterator[Detection]:
    """Yields the best instance in reach, if any. Being resumed means that acting on it failed."""
    pose = body.stance.pose
    for it in body.see(want.categories):
        if it.score >= least_score and it.reach >= _LEAST_REACH and want.allows(it.position):
            yield it
            want.failed_at.append(it.position)
            want.tried_from.append(pose)
            return


def interrupt(body: Body, want: Want) -> Iterator[Detection]:
    """The short-term planner's turn: offers an instance that can be acted on right now."""
    pose = body.stance.pose
    if pose in want.tried_from or body.manipulability(want.categories) < _INTERRUPT_MANIPULABILITY:
        return
    near_m, far_m = want.band_m
    for it in offer(body, want, _INTERRUPT_SCORE):
        if not (near_m <= pose.distance_to(it.position) <= far_m and _well_framed(it)):
            return
        if _belief(body, want, it) < _INTERRUPT_BELIEF:
            return
        yield it


def approach(
    body: Body, want: Want, place: Callable[[], Point | None], least_score: float
) -> Iterator[Detection]:
    """Drives to a stance at a place, which may be revised on the way, and offers what is there."""

    def route() -> tuple[Pose2D, ...]:
        target = place()
        return (
            body.plan(target, want.band_m, want.tried_from)
            if target and want.allows(target)
            else ()
        )

    for _ in body.travel(route):
        yield from interrupt(body, want)
    if body.arrived and (target := place()):
        body.look_at(target)
        want.tried_from.append(body.stance.pose)
        yield from offer(body, want, least_score)


def _belief(body: Body, want: Want, detection: Detection) -> float:
    alike = (it for it in body.remembered() if it.category in want.categories)
    there = (it for it in alike if math.dist(it.position, detection.position) < _NEAR_M)
    return max((it.score for it in there), default=0.0)


def _well_framed(detection: Detection) -> bool:
    """Something cut off by the image's edge is easily misjudged, and hard to see into."""
    mask = detection.mask
    middle = mask[
        mask.shape[0] // 8 : -mask.shape[0] // 8, mask.shape[1] // 6 : -mask.shape[1] // 6
    ]
    return bool(middle.sum() > 0.5 * mask.sum())
