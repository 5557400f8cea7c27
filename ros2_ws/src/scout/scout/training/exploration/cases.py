"""Relabels a recorded decision for a goal drawn afresh, so that one walk teaches many searches."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from scout.core.arrays import Array
from scout.core.boxes import gaps_to_boxes
from scout.core.categories import CATEGORIES, CONTAINERS, PICKUPABLE
from scout.networks.portable.reasoner import Queries
from scout.planning.survey import IS_STORE, Survey
from scout.scene.memory.sightings import IS_SMALL
from scout.training.exploration.teacher import SAME_OBJECT_M
from scout.training.exploration.visits import Visit

_PICTURED_SHARE, _TOLD_SHARE, _UNHINTED_SHARE = 0.15, 0.5, 0.15
_MISTOLD_SHARE = 0.15
_SHOWS_WITHIN_M = {True: 1.8, False: 3.0}  # for small things, and for furniture
_IS_LOOSE, _IS_CONTAINER = (np.isin(CATEGORIES, list(it)) for it in (PICKUPABLE, CONTAINERS))
_FAINTEST = 0.05
Prior = Callable[[int], Array]  # from a category, to the probability of lying on each other one


class Case(NamedTuple):
    queries: Queries
    goal: Array
    labels: Array  # (queries, 2)
    asked: Array  # the same shape: whether the robot could choose it so


def draw_case(visit: Visit, prior: Prior, random: Generator) -> Case:
    decision = random.integers(len(visit.surveys))
    survey = visit.surveys[decision]
    if len(visit.pictured) and random.random() < _PICTURED_SHARE:
        picture = random.integers(len(visit.pictured))
        goal, likeness = visit.picture_goals[picture], visit.likenesses[decision][picture]
        targets = visit.pictured[picture : picture + 1]
    else:
        goal, likeness = _named_goal(visit, survey, prior, random), np.zeros(len(survey.boxes))
        targets = np.flatnonzero(goal[0, visit.categories])
    rows = survey.most_relevant(goal)
    survey = survey.take(rows)
    return Case(survey.queries(goal, likeness[rows]), goal, *_labels(visit, survey, goal, targets))


def _named_goal(visit: Visit, survey: Survey, prior: Prior, random: Generator) -> Array:
    """Its landmarks are the truth, as a writer might tell it, or only what is usual."""
    sources = np.where(visit.hosts < 0, 0, visit.categories[visit.hosts])
    usual = np.array([prior(it)[at] for it, at in zip(visit.categories, sources, strict=True)])
    known = (survey.categories * (1 - survey.is_frontier[:, None])).max(0)[visit.categories]
    counts = np.bincount(visit.categories)[visit.categories]
    # Tasks fetch things from their usual places, and a search is for what isn't yet known.
    odds = np.where(_IS_LOOSE[visit.categories], usual + 0.06, 0.12) * (1.15 - known) / counts
    thing = random.choice(len(odds), p=odds / odds.sum())
    category, goal = visit.categories[thing], np.zeros((2, len(CATEGORIES)), np.float32)
    goal[0, category], draw = 1, random.random()
    if _IS_LOOSE[category] and draw > _UNHINTED_SHARE:
        goal[1] = prior(category)
        if sources[thing] and draw > 1 - _TOLD_SHARE:
            told = sources[thing]
            if random.random() < _MISTOLD_SHARE and not _IS_CONTAINER[told]:
                told = np.argmax(goal[1] * ~_IS_CONTAINER * random.random(len(CATEGORIES)))
            sureness = random.uniform(0.6, 1)
            goal[1] *= 1 - sureness
            goal[1, told] += sureness
    return goal


def _labels(visit: Visit, survey: Survey, goal: Array, targets: Array) -> tuple[Array, Array]:
    frontier, in_the_open = survey.is_frontier > 0, targets[~visit.shut_in[targets]]
    gaps_m = gaps_to_boxes(survey.positions[:, None], visit.boxes)
    reach_m = _SHOWS_WITHIN_M[bool(IS_SMALL[visit.categories[targets[0]]])]
    shows = survey.ahead_of_frontiers(visit.boxes[in_the_open], reach_m).any(1)
    is_it = (gaps_m[:, in_the_open] < SAME_OBJECT_M).any(1)
    # An entry stands for the nearest true thing that it may be.
    plausible = survey.categories[:, visit.categories] > 0.3
    misfits_m = np.where(
        plausible,
        gaps_m + 0.2 * np.linalg.norm(survey.positions[:, None] - visit.boxes.mean(1), axis=-1),
        np.inf,
    )
    holds = np.isin(misfits_m.argmin(1), visit.hosts[targets]) & (misfits_m.min(1) < 0.6)
    could_be = survey.categories @ goal[0] > _FAINTEST
    could_hold = ~frontier & (survey.categories @ IS_STORE > 0.3) & (goal[0] @ _IS_LOOSE > 0)
    labels = np.column_stack([np.where(frontier, shows, is_it), holds])
    return labels.astype(np.float32), np.column_stack([frontier | could_be, could_hold])
