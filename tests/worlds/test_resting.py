"""Where things come to rest: when put down, as an episode starts, and on levelled tables."""

from dataclasses import replace

import numpy as np
import pytest

from scout.core.action import Verb
from scout.worlds.levelling import levelled
from scout.worlds.rules import RefusalError, interact
from scout.worlds.thing import Thing


@pytest.mark.parametrize("seed", range(6))
def test_things_land_on_the_table_in_reach_and_apart_until_it_is_full(stage, block, seed):
    rng = np.random.default_rng(seed)
    table = block("DiningTable", (0.7, -0.3, 0), (1.2, 0.3, rng.uniform(0.6, 0.9)), holds=0.3)
    sizes = rng.uniform((0.08, 0.08, 0.02), (0.15, 0.15, 0.05), (40, 3))
    books = [block("Book", (-2, 0, 0), (-2, 0, 0) + it, "pickupable") for it in sizes]
    sim = stage(table, *(replace(it, id=f"Book {n}") for n, it in enumerate(books)))
    table, placed = sim.things[1], []
    with pytest.raises(RefusalError, match=r"nowhere fits|not visible"):
        for book in sim.things[2:]:
            sim.take(book)
            interact(sim, Verb.PUT, table)
            placed.append(book)
    assert len(placed) >= 2
    assert sim.contents(table) == placed
    low, high = table.shape.corners
    for number, book in enumerate(placed):
        assert 0 <= book.shape.corners[0, 2] - high[2] < 0.02
        assert (book.shape.corners[0, :2] > low[:2] - 0.015).all()
        assert (book.shape.corners[1, :2] < high[:2] + 0.015).all()
        core = book.shape.colliders.grown(-0.012)
        assert not any(core.overlaps(it.shape.colliders).any() for it in placed[:number])


def test_the_nearest_spot_in_view_is_taken(stage, block):
    table = block("DiningTable", (0.7, -0.4, 0), (1.5, 0.4, 0.9), holds=0.3)
    sim = stage(table, block("KeyChain", (-2, 0, 0), (-1.98, 0.02, 0.01), "pickupable"))
    table, keys = sim.things[1:]
    sim.take(keys)
    interact(sim, Verb.PUT, table)
    assert keys.pose[:2, 3] == pytest.approx((0.8, 0), abs=0.101)


@pytest.mark.parametrize(
    ("category", "low", "high", "rests_from_m", "up_to_m"),
    [
        ("Apple", (1, 0, 0.806), (1.1, 0.1, 0.906), 0.8, 0.9),  # drops
        ("Knife", (1, 0, 0.805), (1.3, 0.01, 0.855), 0.8, 0.81),  # topples off its edge
        ("CreditCard", (1, 0, 0.78), (1.1, 0.1, 0.785), 0.8, 0.805),  # comes out from under
        ("Vase", (1, 0, 0.806), (1.1, 0.1, 1.0), 0.806, 1.0),  # Unity leaves it
        ("ToiletPaper", (0.5, 0, 0.6), (0.6, 0.04, 0.64), 0.0, 0.04),  # slips off its hanger
    ],
)
def test_things_settle_as_an_episode_starts(
    stage, block, category, low, high, rests_from_m, up_to_m
):
    table = block("DiningTable", (0.7, -0.4, 0), (1.5, 0.4, 0.8), holds=0.3)
    sim = stage(table, block(category, low, high, "pickupable"))
    assert sim.things[-1].shape.corners[:, 2] == pytest.approx((rests_from_m, up_to_m), abs=1e-4)


@pytest.mark.parametrize(
    ("heights_m", "top_m"), [((0.908, 0.91), 0.9), ((0.908,), 0.8), ((0.908, 0.7), 0.8)]
)
def test_a_table_is_levelled_only_if_the_things_on_it_agree(stage, block, heights_m, top_m):
    room = stage(block("DiningTable", (0.7, -0.4, 0), (1.5, 0.4, 0.8), holds=0.3)).room
    mugs = [block("Mug", (1, 0, z), (1.1, 0.1, z + 0.1), "pickupable") for z in heights_m]
    table = Thing(levelled(room, mugs).fixtures[1])
    assert table.shape.corners[:, 2] == pytest.approx((0, top_m), abs=0.006)
