"""The ways to choose where to look next. Each gives None when nothing is worth a look."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from random import Random

import numpy as np

from scout.core.goal import Quest
from scout.networks.portable.reasoner import HOLDS, SHOWS
from scout.planning.reasoner import Reasoner
from scout.planning.survey import Survey, goal_of, likeness_to
from scout.policy.approach import GLIMPSE_SHARE
from scout.policy.options import Kind, Option, Outlook
from scout.policy.tactics import Explore

# It also gets the belief at which the robot will act.
Explorer = Callable[[Quest, Outlook, float], Option | None]

_BELIEF_LOST_A_STEP, _BELIEF_LOST_A_VISIT = 0.008, 0.1
_STEPS_ON_ARRIVAL = {Kind.OBJECT: 5.0, Kind.STORE: 12.0, Kind.FRONTIER: 8.0}
_LEAST_CHANCE = 0.02
_CHANCE_KEPT_A_VISIT = 0.4


def explorer_for(explore: Explore, reasoner: Reasoner | None) -> Explorer:
    """For one task. Random choices are seeded, so that an episode can be repeated."""
    if explore is Explore.LEARNED and reasoner:
        return partial(_by_reasoner, reasoner)
    nearest = partial(min, key=attrgetter("cost"))
    return partial(_by_rule, Random(0).choice if explore is Explore.RANDOM else nearest)


def likeliest_object(quest: Quest, outlook: Outlook, least_score: float) -> Option | None:
    """A distant glimpse is worth a look at a lower belief than the robot would act on."""

    def belief(option: Option) -> float:
        return outlook.objects[option.row].belief(quest.categories)

    return max(
        (it for it in outlook.of_kind(Kind.OBJECT) if belief(it) >= GLIMPSE_SHARE * least_score),
        key=lambda it: (
            belief(it) - _BELIEF_LOST_A_STEP * it.cost - _BELIEF_LOST_A_VISIT * it.visits
        ),
        default=None,
    )


def _by_rule(
    pick: Callable[[list[Option]], Option], quest: Quest, outlook: Outlook, least_score: float
) -> Option | None:
    if believed := likeliest_object(quest, outlook, least_score):
        return believed
    if frontiers := outlook.of_kind(Kind.FRONTIER):
        return pick(frontiers)
    stores = outlook.of_kind(Kind.STORE)
    chances = [quest.landmarks.get(outlook.objects[it.row].category, 0) for it in stores]
    return _best_bet(stores, [it + _LEAST_CHANCE / 4 for it in chances])


def _by_reasoner(
    reasoner: Reasoner, quest: Quest, outlook: Outlook, least_score: float
) -> Option | None:
    if quest.appearance is None and (believed := likeliest_object(quest, outlook, 1.0)):
        return believed
    if not (options := outlook.options):
        return None
    survey = Survey.of(outlook.objects, outlook.frontiers, outlook.pose)
    rows = len(survey.positions)
    open_rows = np.isin(np.arange(rows), [it.row for it in options])
    likeness = likeness_to(quest, outlook.objects, rows)
    each = reasoner.probabilities(survey, goal_of(quest), likeness, 2 * open_rows)
    chances = [each[it.row, HOLDS if it.kind is Kind.STORE else SHOWS] for it in options]
    if quest.appearance is not None:  # going to a look-alike would end the search
        chances = [
            p**3 if it.kind is Kind.OBJECT else p for it, p in zip(options, chances, strict=True)
        ]
    likely = [p * (p > _LEAST_CHANCE) for p in chances]
    if any(likely):
        return _best_bet(options, likely)
    return likeliest_object(quest, outlook, least_score) or _best_bet(
        options, [p * (it.kind is not Kind.OBJECT) for it, p in zip(options, chances, strict=True)]
    )


def _best_bet(options: list[Option], chances: list[float]) -> Option | None:
    """Taking the most chance for each step first makes a search shortest, on average."""
    rates = [
        chance * _CHANCE_KEPT_A_VISIT**it.visits / (it.cost + _STEPS_ON_ARRIVAL[it.kind])
        for it, chance in zip(options, chances, strict=True)
    ]
    return options[int(np.argmax(rates))] if any(rates) else None
