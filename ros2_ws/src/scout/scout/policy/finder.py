"""The search for something: each time, wherever the explorer thinks best."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NoReturn

from scout.core.action import Result
from scout.core.geometry import Pose2D
from scout.core.scene import Detection
from scout.policy import search
from scout.policy.approach import LIKELY, SURE, Want, approach, interrupt
from scout.policy.body import Body, TaskEndedError
from scout.policy.escape import break_out
from scout.policy.explorers import Explorer
from scout.policy.guesses import AFFORDABLE_FAILURES, long_shots, stand_ins
from scout.policy.habits import steps_before_looking_up
from scout.policy.options import Kind, Ledger, Option, Outlook
from scout.policy.stores import Stores

_STEPS_BEFORE_SETTLING = 60  # for a doubtful sighting
_LAST_TRIES = 2  # at a place that has failed, once the room has shown no other
_STEPS_BETWEEN_LOOKS_UP = 50
_STEPS_LOOKING_UP, _STEPS_BEFORE_GUESSING = 70, 260  # of the second round
STEPS_A_LEG, _MOST_LEGS = 5, 4  # it chooses anew after each leg, but in the end holds to a choice


class Finder:
    def __init__(
        self, body: Body, explorer: Explorer, reconsider: Callable[[float], None], may_guess: bool
    ) -> None:
        """`reconsider` gets the steps spent in vain, before each choice.

        Only with `may_guess` does it offer what is probably something else.
        """
        self._body, self._explorer = body, explorer
        self._on_choice, self.may_reconsider = reconsider, True
        self.may_guess = may_guess
        self._doubtful = LIKELY if may_guess else SURE
        self.stores = Stores(body, self._doubtful)
        self._has_turned_around, self._legs = False, 0
        self._looked_up_from: list[Pose2D] = []
        self.made_do: list[str] = []  # the categories for which a look-alike was used

    def find(self, want: Want) -> Iterator[Detection]:
        """Every chance to act on what is wanted, from the surest to the most desperate."""
        for chance in self._chances(want):
            yield chance
            yield from self.stores.reach_through_glass(want, chance)
        give_up(want)

    def _reconsider(self, steps_in_vain: float) -> None:
        if self.may_reconsider:
            self._on_choice(steps_in_vain)

    def _chances(self, want: Want) -> Iterator[Detection]:
        body, doubtful = self._body, self._doubtful
        if not self._has_turned_around:
            self._has_turned_around = True
            yield from search.turn_around(body, want)
        if not search.has_in_mind(body, want, SURE):
            yield from self.stores.look_again(want)
        yield from self._explore(want, ledger := Ledger(body, want), doubtful)
        if self.may_guess and break_out(body, AFFORDABLE_FAILURES):
            yield from self._explore(want, ledger := Ledger(body, want), doubtful)
        self._reconsider(math.inf)
        ledger.forget_objects()
        want.failures_allowed += min(_LAST_TRIES, want.failures_allowed)
        ledger.most_stores = math.inf
        if self.may_guess:
            want.rejects.pardon_plain_sightings()
        yield from self._explore_looking_up(want, ledger, doubtful)
        if self.may_guess:
            yield from long_shots(body, want)
            for chance in stand_ins(body, want):
                self.made_do.append(chance.category)
                yield chance
                self.made_do.pop()

    def _explore(self, want: Want, ledger: Ledger, doubtful: float) -> Iterator[Detection]:
        body, least_score, first_step = self._body, SURE, self._body.steps
        look_up_after = steps_before_looking_up(want.quest)
        while True:
            self._reconsider(spent := body.steps - first_step)
            if spent > _STEPS_BEFORE_SETTLING and least_score > doubtful:
                least_score = doubtful
                ledger.forget_objects()
            if self.may_guess and want.rejects.pardon(body.steps):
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
        last_step = body.steps + (_STEPS_BEFORE_GUESSING if self.may_guess else math.inf)
        views_left = 0 if body.fixed_camera else _STEPS_LOOKING_UP if self.may_guess else math.inf
        while (first_step := body.steps) < last_step:
            if self.may_guess and want.rejects.pardon(body.steps):
                ledger.forget_objects()
            if self.may_guess and body.failures >= AFFORDABLE_FAILURES:
                return  # what is left is better spent on a guess than on doors
            frontiers = body.frontiers(ledger.viewed_from) if views_left > 0 else ()
            outlook = ledger.outlook(frontiers)
            if not (option := self._explorer(want.quest, outlook, least_score)):
                return
            yield from self._follow(want, ledger, outlook, option, least_score)
            if option.kind is Kind.FRONTIER:
                if body.stance.pose == outlook.frontier(option).pose:
                    body.look(search.RAISED_TILT)
                views_left -= body.steps - first_step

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
