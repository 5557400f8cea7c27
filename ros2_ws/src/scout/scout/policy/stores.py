"""Looks into the furniture that hides things: behind doors, on high shelves, and in bins."""

from collections.abc import Iterator
from itertools import islice

from scout.core.categories import CONTAINERS
from scout.core.geometry import Pose2D
from scout.core.scene import Detection
from scout.policy.approach import LIKELY, Want, approach, offer
from scout.policy.body import Body, Stance
from scout.policy.habits import SHELF_TILTS
from scout.policy.hands import open_up, shut
from scout.policy.options import Option, Outlook
from scout.policy.search import tracked

_TRIES_AT_A_DOOR = 2


class Stores:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._left_open: tuple[Stance, Detection, Detection] | None = None
        self._looked_from: list[Pose2D] = []

    @property
    def open_container(self) -> Detection | None:
        """The one that held the last find, if the robot is as it was when it opened it."""
        left = self._left_open
        return left[2] if left and left[0] == self._body.stance else None

    def close_up(self) -> None:
        """Shuts the container that held the last find, if the robot hasn't left the spot."""
        if self._left_open:
            stance, container, opening = self._left_open
            if stance.pose == self._body.stance.pose and self._body.return_to(stance):
                shut(self._body, container, opening)
        self._left_open = None

    def look_in(
        self, want: Want, outlook: Outlook, option: Option, least_score: float
    ) -> Iterator[Detection]:
        body, category = self._body, outlook.objects[option.row].category
        # Memory tells it from its neighbours. A second visit is from another side.
        store = Want((category,), near=option.place, apart=category in CONTAINERS)
        store.tried_from += self._looked_from if option.visits else []
        place = tracked(body, store, outlook, option)

        def at_the_door() -> Iterator[Detection]:
            for _ in range(_TRIES_AT_A_DOOR):
                yield from approach(body, store, place, LIKELY)

        for container in islice(at_the_door(), _TRIES_AT_A_DOOR):
            if opening := open_up(body, container):
                stance = body.stance
                self._left_open = stance, container, opening
                self._looked_from.append(stance.pose)
                yield from offer(body, want, least_score)
                for tilt in (it for it in SHELF_TILTS.get(category, ()) if it != stance.tilt):
                    body.look(tilt)
                    yield from offer(body, want, least_score)
                self.close_up()
                return
