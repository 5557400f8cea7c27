"""MTU3D's Algorithm 1: searches with the answer in hand, and records each decision."""

from enum import StrEnum

import numpy as np
from numpy.random import Generator

from scout.core.arrays import Array
from scout.core.boxes import gaps_to_boxes
from scout.core.geometry import Point
from scout.core.goal import Quest
from scout.planning.survey import Survey
from scout.policy.approach import Want
from scout.policy.body import Body, TaskEndedError
from scout.policy.finder import Finder
from scout.policy.options import Kind, Option, Outlook

SAME_OBJECT_M = 0.35
_CLOSE_LOOK_M = 1.8


class Ending(StrEnum):
    SUCCESS = "success"
    UNREACHABLE = "unreachable"  # it was seen, but there is no way to it
    INVISIBLE = "invisible"  # there is a way, but it never showed
    FAILURE = "failure"


class Teacher:
    def __init__(self, body: Body, random: Generator, random_share: float, most_steps: int) -> None:
        self._body, self._random = body, random
        self._random_share, self._most_steps = random_share, most_steps
        self._finder = Finder(body, self._choose, lambda _: None, may_guess=False)
        self.decisions: list[Outlook] = []

    def search(self, category: str, boxes: Array) -> Ending:
        """`boxes` are those of the true instances."""
        self._boxes, self._visible = boxes, False
        want = Want((category,), may_open=False)
        try:
            next(it for it in self._finder.find(want) if self._is_goal(it.position))
        except TaskEndedError:
            ways = (self._body.plan(Point(*it.mean(0)), want.band_m) for it in boxes)
            if self._visible:
                return Ending.UNREACHABLE
            return Ending.INVISIBLE if any(ways) else Ending.FAILURE
        return Ending.SUCCESS

    def _choose(self, quest: Quest, outlook: Outlook, least_score: float) -> Option | None:
        if self._body.steps >= self._most_steps or not outlook.options:
            return None
        self.decisions.append(outlook)
        if found := [it for it in outlook.of_kind(Kind.OBJECT) if self._is_goal(it.place)]:
            self._visible = True
            return min(found, key=lambda it: it.cost)
        frontiers, survey = (
            outlook.of_kind(Kind.FRONTIER),
            Survey.of((), outlook.frontiers, outlook.pose),
        )
        if not frontiers:
            return None
        gaps_m = gaps_to_boxes(survey.positions[:, None, :2], self._boxes[..., :2]).min(1)
        shows = survey.ahead_of_frontiers(self._boxes, _CLOSE_LOOK_M).any(1)
        stood = np.array([(it.pose.x, it.pose.y) for it in self._body.stances])
        so_far_m = gaps_to_boxes(stood[:, None], self._boxes[..., :2]).min()
        if not (shows | (gaps_m < so_far_m)).any():  # no better chance
            return None
        if self._random.random() < self._random_share:
            # Near ones are likelier, as they are for the trained robot.
            odds = np.array([1 / (it.cost + 3) ** 2 for it in frontiers])
            return frontiers[self._random.choice(len(odds), p=odds / odds.sum())]
        return frontiers[int((gaps_m - shows).argmin())]

    def _is_goal(self, place: Point) -> bool:
        return bool(gaps_to_boxes(np.array(place), self._boxes).min() < SAME_OBJECT_M)
