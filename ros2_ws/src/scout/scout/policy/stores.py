"""Looks into the furniture that hides things: behind doors, on high shelves, and in bins."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from scout.core.categories import CONTAINERS
from scout.core.geometry import Pose2D
from scout.core.scene import Detection
from scout.policy.approach import LIKELY, SURE, Want, approach, facing_the_same_way, offer
from scout.policy.body import Body, Stance
from scout.policy.habits import ONE_A_ROOM, SHELF_TILTS
from scout.policy.hands import behind_glass, open_up, shut
from scout.policy.options import Option, Outlook
from scout.policy.search import tracked

_TRIES_AT_A_DOOR = 2
_SIDE_CELLS = 2
_SURE_ENOUGH_INSIDE = 0.4
_INSIDE_M, _CLOSER_M = 0.9, (0.4, 1.15)


class Stores:
    def __init__(self, body: Body, doubtful: float = SURE) -> None:
        """`doubtful` is the least belief at which the robot may ever act."""
        self._body, self._doubtful = body, doubtful
        self._left_open: tuple[Stance, Detection, Detection] | None = None
        self._looked_from: list[tuple[str, Pose2D]] = []
        self._fruitful: dict[tuple[str, ...], tuple[Stance, Detection]] = {}

    @property
    def open_container(self) -> Detection | None:
        """The one that held the last find, if the robot is as it was when it opened it."""
        left = self._left_open
        return left[2] if left and left[0] == self._body.stance else None

    def close_up(self) -> None:
        """Shuts the container that was just looked into."""
        if self._left_open:
            stance, container, opening = self._left_open
            if self._body.return_to(stance):
                shut(self._body, container, opening)
        self._left_open = None

    def leave_open(self) -> None:
        """For what must be fetched from it later, such as slices."""
        if self._left_open and self._left_open[1].category in ONE_A_ROOM:
            self._body.left_open.add(self._left_open[1].category)
        self._left_open = None

    def note_find(self, categories: tuple[str, ...]) -> None:
        if self._left_open:
            self._fruitful[categories] = self._left_open[:2]

    def look_again(self, want: Want) -> Iterator[Detection]:
        """Into the container that held the last of its kind: a pair is often kept together."""
        if earlier := self._fruitful.pop(want.categories, None):
            stance, container = earlier
            if self._body.return_to(stance) and (opening := open_up(self._body, container)):
                yield from self._rummage(want, container, opening, self._doubtful)

    def reach_through_glass(self, want: Want, sighting: Detection) -> Iterator[Detection]:
        """After a failure at something that may have shown through a microwave's door."""
        body = self._body
        door = None if self._left_open or not want.may_open else behind_glass(body, sighting)
        if door and (opening := open_up(body, door)):
            yield from self._rummage(want, door, opening, self._doubtful)

    def look_in(
        self, want: Want, outlook: Outlook, option: Option, least_score: float
    ) -> Iterator[Detection]:
        body, category = self._body, outlook.objects[option.row].category
        store = Want((category,))
        if category not in ONE_A_ROOM:  # the memory tells it from its neighbours
            store.near, store.apart = option.place, category in CONTAINERS
        # A second look shows more only from another side.
        for _, pose in (it for it in self._looked_from if it[0] == category and option.visits):
            store.tried_from += facing_the_same_way(pose, _SIDE_CELLS)
        place = tracked(body, store, outlook, option)

        def at_the_door() -> Iterator[Detection]:
            for _ in range(_TRIES_AT_A_DOOR):
                yield from approach(body, store, place, LIKELY)

        for container in islice(at_the_door(), _TRIES_AT_A_DOOR):
            if opening := open_up(body, container):
                yield from self._rummage(want, container, opening, least_score)
                return

    def _rummage(
        self, want: Want, container: Detection, opening: Detection, least_score: float
    ) -> Iterator[Detection]:
        body, stance = self._body, self._body.stance
        self._left_open = stance, container, opening
        self._looked_from.append((container.category, stance.pose))
        if container.category == "Microwave":  # its glass was in the way
            want.failed_at[:] = (
                it for it in want.failed_at if math.dist(it, container.position) > _INSIDE_M
            )
        least_score = min(least_score, max(_SURE_ENOUGH_INSIDE, self._doubtful))
        glimpses: list[Detection] = []
        # Failures from this stance may be for want of reach, but earlier ones still count.
        closer = replace(want, failed_at=list(want.failed_at), tried_from=[stance.pose])
        others = (it for it in SHELF_TILTS.get(container.category, ()) if it != stance.tilt)
        for tilt in (stance.tilt, *others):
            body.look(tilt)
            glimpses += (it for it in body.see(want.categories) if closer.allows(it.position))
            yield from offer(body, want, least_score)
        inside = [it for it in glimpses if math.dist(it.position, container.position) < _INSIDE_M]
        if (best := max(inside, key=lambda it: it.score, default=None)) and best.score > LIKELY:
            # It is at the back, out of reach or too small to be sure of.
            for it in approach(body, closer, lambda: best.position, least_score, _CLOSER_M):
                yield it
                want.failed_at.append(it.position)
        self.close_up()
