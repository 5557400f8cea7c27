"""ALFRED's failure rules that need an exact arrangement, in a room of plain blocks."""

from dataclasses import replace

import numpy as np
import pytest

from scout.core.action import Action, Verb
from scout.core.geometry import Pose2D, Viewpoint
from scout.worlds.rules import RefusalError, interact, perform


def refused(sim, verb, name, reason):
    """The action fails, and nothing has moved."""
    before = sim.frame.rgb, sim.world_state(), sim.viewpoint
    with pytest.raises(RefusalError, match=reason):
        do(sim, verb, name)
    assert np.array_equal(sim.frame.rgb, before[0])
    assert (sim.world_state(), sim.viewpoint) == before[1:]


def named(sim, name):
    return next(it for it in sim.things if it.id == name)


def do(sim, verb, name=None):
    interact(sim, verb, named(sim, name)) if name else perform(sim, Action(verb))


@pytest.fixture
def table(block):
    return block("DiningTable", (0.9, -0.5, 0), (1.4, 0.5, 0.8), holds=0.3)


@pytest.fixture
def mug(block):
    return block("Mug", (1.0, 0.2, 0.8), (1.1, 0.3, 0.9), "pickupable")


@pytest.fixture
def cabinet(block):
    """Open, its door hangs where the hand is."""
    body = block("Cabinet", (1.0, -0.9, 0), (1.4, -0.45, 1.5), "openable")
    (door,) = block("Door", (0.98, -0.9, 1.0), (1.0, -0.55, 1.5)).model.parts
    swing = Pose2D(-0.74, 0.72).matrix() @ np.linalg.inv(body.pose) @ Pose2D(0.99, -0.725).matrix(1)
    shut = np.linalg.inv(body.pose) @ Pose2D(0.99, -0.725).matrix(1)
    door = replace(door, poses={"open": swing, "closed": shut})
    return replace(body, model=replace(body.model, parts=(*body.model.parts, door)))


@pytest.mark.parametrize(
    ("verb", "reason"),
    [
        (Verb.OPEN, "not openable"),
        (Verb.CLOSE, "not openable"),
        (Verb.TOGGLE_ON, "not toggleable"),
        (Verb.TOGGLE_OFF, "not toggleable"),
    ],
)
def test_an_object_must_suit_the_action(stage, table, verb, reason):
    refused(stage(table), verb, "DiningTable", reason)


def test_only_a_receptacle_takes_things(stage, block, table, mug):
    sim = stage(table, mug, block("Statue", (1.0, -0.3, 0.8), (1.1, -0.2, 1.0), "pickupable"))
    do(sim, Verb.PICK_UP, "Mug")
    refused(sim, Verb.PUT, "Statue", "not receptacle")


def test_the_best_overlap_is_taken_even_if_it_does_not_suit_the_action(stage, table, mug):
    sim = stage(table, mug)
    with pytest.raises(RefusalError, match="DiningTable: not pickupable"):
        perform(sim, Action(Verb.PICK_UP, np.ones((300, 300), bool)))


def test_what_is_hidden_is_not_visible(stage, block, table, mug):
    sim = stage(table, mug, block("Screen", (0.8, 0, 0), (0.82, 0.5, 1.5)))
    refused(sim, Verb.PICK_UP, "Mug", "not visible")


def test_what_is_behind_glass_is_visible_but_cannot_be_used(stage, block, table, mug):
    sim = stage(table, mug, block("ShowerGlass", (0.8, 0, 0), (0.82, 0.5, 1.5), "seeThrough"))
    assert sim.visible(named(sim, "Mug"))
    refused(sim, Verb.PICK_UP, "Mug", "behind glass")


def test_a_pickup_needs_a_point_in_reach_where_other_actions_need_only_a_surface(stage, block):
    sim = stage(block("Laptop", (1.49, -0.2, 0.8), (1.9, 0.2, 0.85), "pickupable", "toggleable"))
    refused(sim, Verb.PICK_UP, "Laptop", "not visible")
    sim = stage(block("Television", (1.49, -0.2, 0.8), (1.9, 0.2, 0.85), "toggleable"))
    do(sim, Verb.TOGGLE_ON, "Television")
    refused(sim, Verb.TOGGLE_ON, "Television", "already")


def test_an_object_that_would_collide_in_the_hand_stays_put(stage, block, table, mug):
    sim = stage(table, mug, block("Post", (0.22, -0.03, 0), (0.3, 0.03, 1.3)))
    refused(sim, Verb.PICK_UP, "Mug", "collide in the hand")


def test_a_look_fails_if_the_held_object_would_hit_something(stage, block, table, mug):
    sim = stage(table, mug, block("Ledge", (0.1, -0.3, 1.1), (0.4, 0.3, 1.235)))
    do(sim, Verb.PICK_UP, "Mug")
    refused(sim, Verb.LOOK_DOWN, None, "held object would collide")
    do(sim, Verb.LOOK_UP)


def test_steps_and_turns_ignore_the_held_object(stage, block, table, mug):
    sim = stage(table, mug, block("Post", (-0.03, 0.22, 0), (0.03, 0.3, 1.5)))
    for step in [(Verb.PICK_UP, "Mug"), (Verb.ROTATE_LEFT,)]:
        do(sim, *step)
    assert sim.hand_touches(sim.things)
    do(sim, Verb.ROTATE_RIGHT)
    do(sim, Verb.MOVE_AHEAD)
    assert sim.viewpoint.pose.x == pytest.approx(0.25)


def test_an_agent_keeps_to_the_listed_points_even_where_its_body_would_fit(stage, table):
    sim = stage(table)
    do(sim, Verb.MOVE_AHEAD)
    refused(sim, Verb.MOVE_AHEAD, None, "blocked")
    sim.keeps_to_list = False
    do(sim, Verb.MOVE_AHEAD)
    refused(sim, Verb.MOVE_AHEAD, None, "blocked")  # by the table


def test_a_put_fails_where_nothing_fits(stage, block, table, mug):
    sim = stage(table, mug, block("Shelf", (0.7, -0.3, 0), (0.75, -0.25, 0.9), holds=0.3))
    do(sim, Verb.PICK_UP, "Mug")
    refused(sim, Verb.PUT, "Shelf", "nowhere fits")


def test_a_receptacle_out_of_reach_takes_nothing(stage, block, table, mug):
    sim = stage(table, mug, block("Desk", (1.7, -0.5, 0), (2.3, 0.5, 1.0), holds=0.3))
    do(sim, Verb.PICK_UP, "Mug")
    refused(sim, Verb.PUT, "Desk", "not visible")


def test_a_slot_takes_one_thing_of_its_own_type(stage, block, table, mug):
    machine = block("CoffeeMachine", (1.0, -0.45, 0.8), (1.2, -0.25, 0.85), holds=0.15)
    slot = {"accepts": frozenset({"Mug"}), "slot": Pose2D().matrix(0.05)}
    machine = replace(machine, model=replace(machine.model, **slot))
    second = replace(mug, id="Mug 2", pose=Pose2D(0.2, 0).matrix() @ mug.pose)
    cup = block("Cup", (1.0, 0.38, 0.8), (1.08, 0.46, 0.9), "pickupable")
    sim = stage(table, machine, mug, second, cup)
    do(sim, Verb.PICK_UP, "Cup")
    refused(sim, Verb.PUT, "CoffeeMachine", "wrong type")
    for step in [(Verb.PUT, "DiningTable"), (Verb.PICK_UP, "Mug"), (Verb.PUT, "CoffeeMachine")]:
        do(sim, *step)
    do(sim, Verb.PICK_UP, "Mug 2")
    refused(sim, Verb.PUT, "CoffeeMachine", "slot is taken")


def test_closing_has_no_limit_on_distance(stage, cabinet):
    sim = stage(cabinet)
    do(sim, Verb.OPEN, "Cabinet")
    refused(sim, Verb.OPEN, "Cabinet", "already")
    sim.teleport(Viewpoint(Pose2D(-3, 0), 0.3, 1.576))
    do(sim, Verb.CLOSE, "Cabinet")
    refused(sim, Verb.OPEN, "Cabinet", "not visible")


def test_a_door_stops_at_a_held_capsule_but_passes_a_held_box(stage, block, table, mug, cabinet):
    apple = block("Apple", (1.0, 0.35, 0.8), (1.1, 0.45, 0.9), "pickupable")
    sim = stage(table, mug, apple, cabinet)
    do(sim, Verb.PICK_UP, "Apple")
    refused(sim, Verb.OPEN, "Cabinet", "door would hit")
    for step in [(Verb.PUT, "DiningTable"), (Verb.PICK_UP, "Mug"), (Verb.OPEN, "Cabinet")]:
        do(sim, *step)
    assert sim.hand_touches([named(sim, "Cabinet")])


def test_a_slice_needs_its_target_in_reach(stage, block, table):
    knife = block("ButterKnife", (1.0, 0, 0.8), (1.2, 0.03, 0.82), "pickupable")
    bread = block("Bread", (1.8, 0, 0.9), (1.9, 0.2, 1.0), "pickupable", "sliceable")
    sim = stage(table, knife, bread)
    do(sim, Verb.PICK_UP, "ButterKnife")
    refused(sim, Verb.SLICE, "Bread", "not visible")


def test_a_tap_with_no_basin_in_view_runs_but_the_step_fails(stage, block):
    sim = stage(block("Faucet", (1.0, 0, 0.9), (1.1, 0.1, 1.1), "toggleable"))
    with pytest.raises(RefusalError, match="no basin"):
        do(sim, Verb.TOGGLE_ON, "Faucet")
    assert named(sim, "Faucet").is_on


def test_only_turning_the_tap_on_cleans_what_is_in_the_basin(stage, block, table, mug):
    basin = block("SinkBasin", (0.55, -0.55, 0), (0.85, -0.1, 0.85), holds=0.2)
    sim = stage(
        table, mug, basin, block("Faucet", (1.0, -0.4, 0.8), (1.1, -0.3, 1.1), "toggleable")
    )
    for step in [(Verb.TOGGLE_ON, "Faucet"), (Verb.PICK_UP, "Mug"), (Verb.PUT, "SinkBasin")]:
        do(sim, *step)
    do(sim, Verb.TOGGLE_OFF, "Faucet")
    assert not sim.cleaned
    do(sim, Verb.TOGGLE_ON, "Faucet")
    assert sim.cleaned == {"Mug"}


def test_closing_a_fridge_cools_what_is_in_it(stage, block, table, mug):
    fridge = block("Fridge", (0.55, -0.55, 0), (0.85, -0.1, 0.85), "openable", holds=0.3)
    sim = stage(table, mug, fridge)
    for step in [(Verb.PICK_UP, "Mug"), (Verb.OPEN, "Fridge"), (Verb.PUT, "Fridge")]:
        do(sim, *step)
    assert not sim.cooled
    do(sim, Verb.CLOSE, "Fridge")
    assert sim.cooled == {"Mug"}


def test_what_pokes_into_a_receptacle_comes_along_but_a_neighbour_does_not(stage, block, table):
    plate = block("Plate", (1.0, -0.1, 0.8), (1.2, 0.1, 0.805), "pickupable", holds=0.1)
    fork = block("Spatula", (1.1, 0.07, 0.8), (1.12, 0.3, 0.82), "pickupable")
    sim = stage(table, plate, fork, block("Vase", (1.0, -0.2, 0.8), (1.1, -0.1, 0.9), "pickupable"))
    do(sim, Verb.PICK_UP, "Plate")
    assert [it.id for it in sim.carried] == ["Plate", "Spatula"]


def test_a_receptacle_carries_its_contents(stage, block, table, mug):
    plate = block("Plate", (1.0, -0.35, 0.8), (1.25, -0.1, 0.82), "pickupable", holds=0.1)
    sim = stage(table, mug, plate)
    for step in [(Verb.PICK_UP, "Mug"), (Verb.PUT, "Plate"), (Verb.PICK_UP, "Plate")]:
        do(sim, *step)
    assert sim.world_state().contents == {"DiningTable": set(), "Plate": {"Mug"}}
    do(sim, Verb.PUT, "DiningTable")
    assert sim.world_state().contents == {"DiningTable": {"Plate", "Mug"}, "Plate": {"Mug"}}
