import math

import numpy as np
import pytest

from scout.core.categories import CATEGORIES, CATEGORY_INDEX
from scout.core.geometry import Camera, Pose2D, Viewpoint
from scout.scene.evidence import DenseView
from scout.scene.memory import bank as banks
from scout.scene.memory.answers import where_is
from scout.scene.memory.bank import MemoryBank
from scout.scene.memory.sightings import Sightings

EYE_M = 1.5
SPOT = np.array([0.0, 0.0, 0.9])


def look(bank, things, bearing_rad=0.0, range_m=1.5, stretch=1.0, changed=None):
    """At SPOT, from that side. `things` are names and places; `stretch` is the error of depth."""
    pose = Pose2D(yaw_rad=bearing_rad).advanced(-range_m)
    eye, count = np.array([pose.x, pose.y, EYE_M]), len(things)
    offsets = stretch * (np.reshape([it for _, it in things], (count, 3)) - eye)
    ranges_m, places = np.linalg.norm(offsets, axis=1), eye + offsets
    seen = Sightings(
        0.95 * np.eye(len(CATEGORIES))[[CATEGORY_INDEX[name] for name, _ in things]],
        places,
        np.full(count, 0.03),
        np.stack([places - 0.03, places + 0.03], 1),
        np.ones((count, 2)),
        np.ones(count),
        offsets / ranges_m[:, None],
        ranges_m,
    )
    bare = np.zeros((8, 8), int)
    view = DenseView(
        Camera.from_fov(8, 8, 1.2), Viewpoint(pose, 0.4, EYE_M), bare, bare + 9, *[bare] * 3
    )
    bank.update(seen, view, lambda: changed)
    return bank.objects()


@pytest.mark.parametrize("seed", range(5))
def test_boxes_that_never_overlap_make_one_entry_placed_better_than_any_look(seed):
    bank, random = MemoryBank(2), np.random.default_rng(seed)
    for turn in range(8):
        stretch = 1 + random.choice([-1, 1]) * random.uniform(0.05, 0.1)
        objects = look(bank, [("Pen", SPOT)], turn * math.pi / 2, 2.0, stretch)
    (pen,) = objects
    assert pen.score > 0.8
    assert math.dist(pen.position, SPOT) < 0.06


def test_twins_side_by_side_keep_their_own_ids():
    bank, twins = MemoryBank(2), [("Apple", SPOT), ("Apple", SPOT + (0, 0.15, 0))]
    first = {it.id: it.position for it in look(bank, twins)}
    for it in look(bank, twins[::-1], math.pi / 2):
        assert math.dist(it.position, first.pop(it.id)) < 0.02
    assert not first


def test_an_object_that_is_taken_goes_at_once_and_keeps_its_id_where_it_is_put():
    bank = MemoryBank(2)
    (mug,) = [look(bank, [("Mug", SPOT)]) for _ in range(5)][-1]
    assert look(bank, [], changed=np.ones((4, 4), bool)) == ()
    (again,) = look(bank, [("Mug", SPOT + (1, 0.5, 0))])
    assert (again.id, again.position.x) == (mug.id, pytest.approx(1))


def test_one_missed_look_only_lowers_a_belief():
    bank = MemoryBank(2)
    (before,) = [look(bank, [("Mug", SPOT)]) for _ in range(5)][-1]
    (after,) = look(bank, [], changed=np.zeros((4, 4), bool))
    assert 0.5 < after.score < before.score


def test_a_full_bank_gives_up_its_least_believed(monkeypatch):
    monkeypatch.setattr(banks, "MOST_ENTRIES", 3)
    bank = MemoryBank(2)
    for _ in range(5):
        look(bank, [("Mug", SPOT)])
    for name in ("Pen", "Egg", "Book", "Vase", "Fork"):
        objects = look(bank, [("Mug", SPOT), (name, SPOT)])
    assert len(objects) == 3
    assert {"Mug", "Fork"} < {it.category for it in objects}


def test_an_answer_tells_apart_two_of_a_kind_by_their_landmarks():
    left, right = SPOT + (0, 0.6, 0), SPOT - (0, 0.6, 0)
    objects = look(MemoryBank(2), [("Mug", left), ("Mug", right), ("Laptop", right + 0.1)])
    assert "1 more" in where_is("where is the mug?", objects)[0]
    (found,) = where_is("the mug next to the laptop", objects)[1]
    assert found.position.y == pytest.approx(-0.6)
    assert where_is("the egg", objects) == ("I have seen no Egg", [])
