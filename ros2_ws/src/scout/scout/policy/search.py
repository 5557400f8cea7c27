"""Finds things: goes to remembered ones, and explores when there are none."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from scout.core.geometry import Point, Pose2D
from scout.core.scene import Detection, RememberedObject
from scout.policy.approach import Want, approach, interrupt
from scout.policy.body import Body

SURE, LIKELY, FAINT = 0.5, 0.28, 0.12  # beliefs that an instance is of the wanted category
_VISITS_A_PLACE = 2
_BELIEF_LOST_A_METRE = 0.04
_RAISED_TILT = 1


class Search:
    """Its generators yield instances to act on, and go on looking when resumed."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._has_turned_around = False
        self._looked_up_from: list[Pose2D] = []

    def turn_around(self, want: Want) -> Iterator[Detection]:
        """The opening panorama, once a task."""
        if not self._has_turned_around:
            self._has_turned_around = True
            yield from self._panorama(want)

    def turn_around_looking_up(self, want: Want) -> Iterator[Detection]:
        """A lamp's shade is often above the view that the robot travels with."""
        if not self._body.fixed_camera:
            self._body.look(_RAISED_TILT)
            yield from self._panorama(want)

    def _panorama(self, want: Want) -> Iterator[Detection]:
        for _ in range(3):
            yield from interrupt(self._body, want)
            self._body.step_to(self._body.stance.pose.turned(math.pi / 2))

    def at(self, want: Want, place: Point, tries: int = 3) -> Iterator[Detection]:
        for _ in range(tries):
            yield from approach(self._body, want, lambda: place, FAINT)

    def remembered(
        self, want: Want, least_score: float, visits: Counter[int]
    ) -> Iterator[Detection]:
        """Visits each remembered instance. A distant glimpse is worth a look at a lower belief."""
        while best := self._best(want, 0.7 * least_score, visits):
            visits[best.id] += 1
            yield from approach(self._body, want, self._tracked(best), least_score)

    def explore(self, want: Want, least_score: float, look_up: bool = False) -> Iterator[Detection]:
        """Until all furniture has been seen from close by: at the travel tilt, or looking up."""
        body, visits = self._body, Counter[int]()
        tried: list[Pose2D] = self._looked_up_from if look_up else []

        def route() -> tuple[Pose2D, ...]:
            tilt, afresh = body.travel_tilt, look_up and not body.fixed_camera
            seen = [] if afresh else [it.pose for it in body.stances if it.tilt == tilt]
            return body.plan(None, avoided=[*tried, *seen])

        while True:
            yield from self.remembered(want, least_score, visits)
            if not (path := route()):
                return
            if not look_up:
                body.look(body.travel_tilt)
            for _ in body.travel(partial(body.route_to, path[-1])):
                yield from interrupt(body, want)
                if self._best(want, 0.7 * least_score, visits):
                    break
            else:
                tried.append(path[-1])
                if look_up and body.arrived:
                    body.look(_RAISED_TILT)

    def _best(
        self, want: Want, least_score: float, visits: Counter[int]
    ) -> RememberedObject | None:
        pose = self._body.stance.pose
        candidates = [
            it
            for it in self._body.remembered()
            if it.category in want.categories
            and it.score >= least_score
            and visits[it.id] < _VISITS_A_PLACE
            and want.allows(it.position)
        ]
        return max(
            candidates,
            key=lambda it: (
                it.score
                - _BELIEF_LOST_A_METRE * pose.distance_to(it.position)
                - 0.1 * visits[it.id]
            ),
            default=None,
        )

    def _tracked(self, first: RememberedObject) -> Callable[[], Point | None]:
        """Where the object is now thought to be; nowhere, once belief in it has collapsed."""

        def place() -> Point | None:
            now = next((it for it in self._body.remembered() if it.id == first.id), None)
            return now.position if now and now.score > 0.4 * first.score else None

        return place
