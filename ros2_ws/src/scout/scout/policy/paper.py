"""The search as SCOUT's section 3.2 has it, for comparison."""

from collections.abc import Iterator
from functools import partial
from random import Random

from scout.core.geometry import Point
from scout.core.scene import Detection
from scout.policy import search
from scout.policy.approach import LIKELY, Want, approach, interrupt
from scout.policy.body import Body
from scout.policy.finder import give_up
from scout.policy.options import Kind, Ledger
from scout.policy.stores import Stores

_DETECTED = 0.5
_NEIGHBOURHOOD_M = (0.4, 1.0)
_MOST_WANDERINGS = 60


class PaperFinder:
    def __init__(self, body: Body) -> None:
        self._body, self._random, self._has_turned_around = body, Random(0), False
        self.stores = Stores(body)  # it never looks into one
        self.may_guess, self.may_reconsider, self.made_do = False, False, list[str]()

    def find(self, want: Want) -> Iterator[Detection]:
        """Being resumed is the paper's fallback: it goes on with its plan, or makes another."""
        body, ledger = self._body, Ledger(self._body, want)
        if not self._has_turned_around:
            self._has_turned_around = True
            yield from search.turn_around(body, want, until_seen=False)
        for _ in range(_MOST_WANDERINGS):
            while place := self._likeliest(want, ledger):
                yield from approach(body, want, partial(Point, *place), LIKELY, _NEIGHBOURHOOD_M)
            if not (cells := body.free_poses()):
                break
            for _ in body.travel(partial(body.route_to, self._random.choice(cells))):
                yield from interrupt(body, want)
                if self._likeliest(want, ledger, note=False):
                    break
        give_up(want)

    def _likeliest(self, want: Want, ledger: Ledger, note: bool = True) -> Point | None:
        outlook = ledger.outlook()
        options = outlook.of_kind(Kind.OBJECT)
        beliefs = [outlook.objects[it.row].belief(want.categories) for it in options]
        if max(beliefs, default=0) < _DETECTED:
            return None
        option = options[beliefs.index(max(beliefs))]
        if note:
            ledger.note(outlook, option)
        return option.place
