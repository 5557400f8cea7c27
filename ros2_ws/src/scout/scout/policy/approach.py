"""The switch between the planners: follow the long-term plan until the short-term one cuts in."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from scout.core.arrays import Array
from scout.core.categories import PICKUPABLE
from scout.core.geometry import Point, Pose2D
from scout.core.goal import Quest
from scout.core.grid import cell_of, heading_of, lattice_pose
from scout.core.scene import Detection, RememberedObject
from scout.policy.body import Body
from scout.policy.habits import ONE_SIDED, SURFACES, retry_tilt, span_m, stance_band_m
from scout.policy.rejects import Rejects
from scout.policy.tactics import Policy

SURE, LIKELY, FAINT = 0.5, 0.28, 0.12  # beliefs that an instance is of the wanted category
SURELY = 0.7  # a belief worth passing over what is nearer
GLIMPSE_SHARE = 0.7  # of the belief that the robot would act on: enough to go and look
_INTERRUPT_MANIPULABILITY = 0.7
_INTERRUPT_SCORE = 0.75
_INTERRUPT_BELIEF = 0.5  # earlier views must agree too
_ANY_BAND_M = (0.3, 1.35)
_LEAST_REACH = 0.3
_NEAR_M, _NEAR_OF_NEIGHBOURS_M = 0.5, 0.3
SAME_SPOT_M = 0.1
_SIDE_CELLS, _MOST_STEPS_AROUND = 4, 16


@dataclass
class Want:
    """What is sought, and what has been tried for it."""

    categories: tuple[str, ...]
    near: Point | None = None  # only the one at this place will do
    excluded: list[Point] = field(default_factory=list)
    failures_allowed: int = 2  # at one place
    failed_at: list[Point] = field(default_factory=list)
    tried_from: list[Pose2D] = field(default_factory=list)
    failed_from: list[Pose2D] = field(default_factory=list)
    apart: bool = False  # it has neighbours that look the same, and they won't do
    beside: tuple[str, ...] = ()  # it must be on or next to one of these
    landmarks: Mapping[str, float] = field(default_factory=dict)  # as in Quest
    appearance: Array | None = None
    may_open: bool = True
    close: bool = False  # a thing is to go deep inside it
    rejects: Rejects = field(default_factory=Rejects)

    @property
    def quest(self) -> Quest:
        landmarks = dict.fromkeys(self.beside, 1.0) or self.landmarks
        return Quest(self.categories, landmarks, self.appearance)

    @property
    def particular(self) -> bool:
        """Only the memory can tell which instance is meant, so the robot goes by that."""
        return (bool(self.beside) or self.appearance is not None) and not self.near

    def suits(self, it: RememberedObject, others: Sequence[RememberedObject]) -> bool:
        return not self.beside or it.is_beside(self.beside, others)

    @property
    def band_m(self) -> tuple[float, float]:
        return stance_band_m(self.categories[0], self.close)

    def failures_near(self, place: Point, within_m: float) -> int:
        return sum(math.dist(place, it) < within_m for it in self.failed_at)

    def allows(self, place: Point) -> bool:
        if self.near and math.dist(place, self.near) > (
            _NEAR_OF_NEIGHBOURS_M if self.apart else _NEAR_M
        ):
            return False
        span = span_m(self.categories[0])
        failures = self.failures_near(place, span)
        barred = any(math.dist(place, it) < span for it in self.excluded)
        return failures < self.failures_allowed and not barred and not self.rejects.bars(place)


def offer(body: Body, want: Want, least_score: float) -> Iterator[Detection]:
    """Yields the best instance in reach, if any. Being resumed means that acting on it failed."""
    pose, seen = body.stance.pose, body.see(want.categories)
    if want.categories[0] in PICKUPABLE:  # of several that stand together, each gets its turn
        seen = tuple(sorted(seen, key=lambda it: want.failures_near(it.position, SAME_SPOT_M)))
    if want.apart and (near := want.near):
        seen = tuple(sorted(seen, key=lambda it: math.dist(it.position, near)))
    for it in seen:
        if it.score >= least_score and it.reach >= _LEAST_REACH and want.allows(it.position):
            yield it
            want.failed_at.append(it.position)
            want.tried_from.append(pose)
            want.failed_from.append(pose)
            return


def interrupt(body: Body, want: Want) -> Iterator[Detection]:
    """The short-term planner's turn: offers an instance that can be acted on right now."""
    pose = body.stance.pose
    if body.policy is Policy.NO_SWITCH or want.particular or pose in _like_failures(want):
        return
    if want.failed_from and want.categories[0] in ONE_SIDED:  # the next try needs its own tilt
        return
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
    body: Body,
    want: Want,
    place: Callable[[], Point | None],
    least_score: float,
    band_m: tuple[float, float] | None = None,
) -> Iterator[Detection]:
    """Drives to a stance at a place, which may be revised on the way, and offers what is there."""

    def route() -> tuple[Pose2D, ...]:
        target = place()
        if target and want.near and (want.apart or want.beside or want.appearance is not None):
            want.near = target  # the memory's idea of it gets better on the way
        if not (target and want.allows(target)):
            return ()
        if alike := _like_failures(want):
            around = body.plan(target, want.band_m, [*want.tried_from, *alike])
            if 0 < len(around) <= _MOST_STEPS_AROUND:
                return around
        bands = band_m or want.band_m, _ANY_BAND_M
        return next(filter(None, (body.plan(target, it, want.tried_from) for it in bands)), ())

    for _ in body.travel(route):
        yield from interrupt(body, want)
    if body.arrived and (target := place()):
        body.look_at(target, retry_tilt(want.categories[0], len(want.failed_at)))
        want.tried_from.append(body.stance.pose)
        yield from offer(body, want, least_score)


def facing_the_same_way(pose: Pose2D, cells: int) -> list[Pose2D]:
    (x, y), shifts = cell_of(pose), range(-cells, cells + 1)
    return [lattice_pose(x + dx, y + dy, heading_of(pose)) for dx in shifts for dy in shifts]


def _like_failures(want: Want) -> list[Pose2D]:
    """The stances that show no more room than one that failed."""
    category, failed = want.categories[0], want.failed_from
    if category in ONE_SIDED and len(failed) % 2:  # in between, it tries another shelf
        return facing_the_same_way(failed[-1], _SIDE_CELLS)
    if category in SURFACES and len(failed) > 1:
        return [it for pose in failed for it in facing_the_same_way(pose, 1)]
    return []


def _belief(body: Body, want: Want, detection: Detection) -> float:
    def is_there(it: RememberedObject) -> bool:
        return any(math.dist(at, detection.position) < _NEAR_M for at in (it.position, *it.parts))

    return max(
        (it.belief(want.categories) for it in filter(is_there, body.remembered())), default=0
    )


def _well_framed(detection: Detection) -> bool:
    """Something cut off by the image's edge is easily misjudged, and hard to see into."""
    mask = detection.mask
    middle = mask[
        mask.shape[0] // 8 : -mask.shape[0] // 8, mask.shape[1] // 6 : -mask.shape[1] // 6
    ]
    return bool(middle.sum() > 0.5 * mask.sum())
