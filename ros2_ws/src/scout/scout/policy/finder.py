"""The search for something: each time, wherever the explorer thinks best."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NoReturn

from scout.core.action import Result
from scout.core.geometry import Pose2D
from scout.core.scene import Detection
from scout.policy import search
from scout.policy.approach import FAINT, LIKELY, SURE, Want, approach, interrupt
from scout.policy.body import Body, TaskEndedError
from scout.policy.explorers import Explorer
from scout.policy.habits import steps_before_looking_up
from scout.policy.options import Kind, Ledger, Option, Outlook
from scout.policy.stores import Stores

_STEPS_BEFORE_SETTLING = 60  # for a doubtful sighting
_LAST_TRIES = 2  # at a place that has failed, once the room has shown no other
_STEPS_BETWEEN_LOOKS_UP = 50
STEPS_A_LEG, _MOST_LEGS = 5, 4  # it chooses anew after each leg, but in the end holds to a choice


class Finder:
    def __init__(
        self, body: Body, explorer: Explorer, reconsider: Callable[[float], None], may_guess: bool
    ) -> None:
        """`reconsider` gets the steps spent in vain, before each choice.

        Only with `may_guess` does it offer what is probably something else.
        """
        self._body, self._explorer = body, explorer
        self._reconsider, self._may_guess = reconsider, may_guess
        self._doubtful = LIKELY if may_guess else SURE
        self.stores = Stores(body, self._doubtful)
        self._has_turned_around, self._legs = False, 0
        self._looked_up_from: list[Pose2D] = []

    def find(self, want: Want) -> Iterator[Detection]:
        """Every chance to act on what is wanted, from the surest to the most desperate."""
        body, doubtful = self._body, self._doubtful
        if not self._has_turned_around:
            self._has_turned_around = True
            yield from search.turn_around(body, want)
        if not search.has_in_mind(body, want, SURE):
            yield from self.stores.look_again(want)
        yield from self._explore(want, ledger := Ledger(body, want), doubtful)
        self._reconsider(math.inf)
        ledger.forget_objects()
        want.failures_allowed += _LAST_TRIES
        yield from self._explore_looking_up(want, ledger, doubtful)
        ledger.most_stores = math.inf
        yield from self._explore_looking_up(want, ledger, doubtful)
        if self._may_guess:
            want.tried_from.clear()
            yield from search.try_remembered(body, want, FAINT)
        give_up(want)

    def _explore(self, want: Want, ledger: Ledger, doubtful: float) -> Iterator[Detection]:
        body, least_score, first_step = self._body, SURE, self._body.steps
        look_up_after = steps_before_looking_up(want.quest)
        while True:
            self._reconsider(spent := body.steps - first_step)
            if spent > _STEPS_BEFORE_SETTLING and least_score > doubtful:
                least_score = doubtful
                ledger.forget_objects()
            travelled = [it.pose for it in body.stances if it.tilt == body.travel_tilt]
            outlook = ledger.outlook(body.frontiers([*ledger.viewed_from, *travelled]))
            if not (option := self._explorer(want.quest, outlook, least_score)):
                return
            if option.kind is Kind.FRONTIER and spent >= look_up_after and not body.fixed_camera:
                look_up_after = spent + _STEPS_BETWEEN_LOOKS_UP
                body.look(search.RAISED_TILT)
                yield from search.turn_around(body, want)
                continue
            if option.kind is Kind.FRONTIER:
                body.look(body.travel_tilt)
            yield from self._follow(want, ledger, outlook, option, least_score)

    def _explore_looking_up(
        self, want: Want, ledger: Ledger, least_score: float
    ) -> Iterator[Detection]:
        body, ledger.viewed_from = self._body, self._looked_up_from
        while True:
            frontiers = () if body.fixed_camera else body.frontiers(ledger.viewed_from)
            outlook = ledger.outlook(frontiers)
            if not (option := self._explorer(want.quest, outlook, least_score)):
                return
            yield from self._follow(want, ledger, outlook, option, least_score)
            if option.kind is Kind.FRONTIER and body.stance.pose == outlook.frontier(option).pose:
                body.look(search.RAISED_TILT)

    def _follow(
        self, want: Want, ledger: Ledger, outlook: Outlook, option: Option, least_score: float
    ) -> Iterator[Detection]:
        body = self._body
        if option.kind is Kind.FRONTIER:
            yield from self._head_for(want, ledger, outlook, option)
            return
        ledger.note(outlook, option)
        if option.kind is Kind.STORE:
            yield from self.stores.look_in(want, outlook, option, least_score)
        else:
            chosen = replace(want, near=option.place) if want.particular else want
            place = search.tracked(body, want, outlook, option)
            yield from approach(body, chosen, place, least_score)

    def _head_for(
        self, want: Want, ledger: Ledger, outlook: Outlook, option: Option
    ) -> Iterator[Detection]:
        body, first_step = self._body, self._body.steps
        known = {outlook.objects[it.row].id for it in outlook.of_kind(Kind.OBJECT)}
        self._legs += 1
        most_steps = STEPS_A_LEG if self._legs < _MOST_LEGS else None
        for _ in search.head_for_frontier(body, outlook, option, most_steps):
            yield from interrupt(body, want)
            now = ledger.outlook()
            sighted = (now.objects[it.row] for it in now.of_kind(Kind.OBJECT))
            if any(it.id not in known and it.belief(want.categories) > LIKELY for it in sighted):
                return
        pose = outlook.frontier(option).pose
        if body.stance.pose == pose or not most_steps or body.steps - first_step < most_steps:
            ledger.viewed_from.append(pose)
            self._legs = 0


def give_up(want: Want) -> NoReturn:
    result = Result.INTERACTION_FAILED if want.failed_at else Result.OBJECT_NOT_FOUND
    raise TaskEndedError(result, f"found no {' or '.join(want.categories)} that it could use")
