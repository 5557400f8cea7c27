import numpy as np
import pytest
import torch

from scout.core.categories import CATEGORIES
from scout.core.geometry import Point, Pose2D
from scout.core.goal import Quest
from scout.core.scene import Frontier, RememberedObject
from scout.networks.portable.reasoner import HOLDS, SHOWS, Queries, reasoner_logits
from scout.planning.reasoner import Reasoner
from scout.planning.survey import MOST_QUERIES, Survey, goal_of
from scout.training.portable import TrainedLayers

FURNITURE = {"Fridge": (2, 0), "CounterTop": (0, 2), "Drawer": (-2, 0)}


def thing(name, x, y):
    box = Point(x - 0.3, y - 0.3, 0.2), Point(x + 0.3, y + 0.3, 1)
    return RememberedObject(0, name, Point(x, y, 0.8), 0.3, 0.9, box)


def view_of(name, yaw_rad):
    cells = tuple(12.0 * (it == name) for it in CATEGORIES)
    return Frontier(Pose2D(yaw_rad=yaw_rad).advanced(1), 5, cells, 0)


OBJECTS = [thing(name, *at) for name, at in FURNITURE.items()]
SURVEY = Survey.of(OBJECTS, [view_of("CounterTop", 1.57), view_of("Floor", -1.57)], Pose2D())


def chances(quest, survey=SURVEY):
    return Reasoner.load().probabilities(survey, goal_of(quest), np.zeros(len(survey.positions)))


def test_a_worktop_is_a_better_place_to_look_than_bare_floor():
    worktop, floor = chances(Quest(("Knife",)))[3:, SHOWS]
    assert worktop > 2 * floor


def test_a_named_landmark_draws_the_search_to_its_container():
    named, other = (
        chances(Quest(("Egg",), {it: 0.9}))[0, HOLDS] for it in ("Fridge", "CounterTop")
    )
    assert named > 0.3 > other


def test_a_crowded_home_keeps_its_frontiers_and_the_wanted_object():
    crowd = [thing("Book", it, 5) for it in range(200)] + [thing("Mug", 90, 90)]
    found = chances(Quest(("Mug",)), Survey.of(crowd, [view_of("Desk", 0)], Pose2D()))[:, SHOWS]
    assert np.count_nonzero(found) == MOST_QUERIES
    assert found[-2:].all()


def test_numpy_runs_what_pytorch_trains():
    layers, goal = TrainedLayers(Reasoner.load().weights, 0), goal_of(Quest(("Mug",)))
    queries = Queries(*(torch.tensor(it[None]) for it in SURVEY.queries(goal, np.zeros(5))))
    trained = reasoner_logits(layers, queries, torch.tensor(goal[None])).sigmoid()[0]
    assert chances(Quest(("Mug",))) == pytest.approx(trained.detach().numpy(), abs=1e-4)
