import itertools

import numpy as np
import pytest

from scout.alfred.conditions import goal_conditions
from scout.core.action import Action, Verb
from scout.core.geometry import Pose2D, Viewpoint
from scout.core.goal import Goal, TaskType
from scout.core.grid import CAMERA_HEIGHT_M, LOOK_RAD, lattice_pose
from scout.worlds.generated.tasks import scenario_for
from scout.worlds.rules import RefusalError, perform
from scout.worlds.simulator import Simulator

GOAL = Goal(TaskType.HEAT, "Apple", "Fridge", object_sliced=True)


@pytest.fixture
def sim():
    simulator = Simulator()
    simulator.reset(scenario_for(GOAL, seed=1))
    return simulator


def find(sim, category):
    return next(thing for thing in sim.things if category in thing.category)


def mask_of(sim, thing):
    return sim.frame.things == sim.things.index(thing)


def face(sim, thing, range_m=1.15):
    """Stands on the free cell, about this far away, that faces the thing most squarely."""
    *centre, z = thing.shape.corners.mean(0)
    poses = [
        lattice_pose(*cell, h) for cell, h in itertools.product(sorted(sim.free_cells), range(4))
    ]
    pose = min(
        poses,
        key=lambda it: np.hypot(
            it.advanced(range_m).x - centre[0], it.advanced(range_m).y - centre[1]
        ),
    )
    tilt = round(np.arctan2(CAMERA_HEIGHT_M - z, range_m) / LOOK_RAD)
    sim.teleport(Viewpoint(pose, tilt * LOOK_RAD, CAMERA_HEIGHT_M))


def do(sim, verb, category, range_m=1.15):
    thing = find(sim, category)
    face(sim, thing, range_m)
    perform(sim, Action(verb, mask_of(sim, thing)))


def test_a_blocked_step_is_refused_and_changes_nothing(sim):
    with pytest.raises(RefusalError, match="blocked"):
        for _ in range(40):
            before = sim.viewpoint, sim.frame.rgb
            perform(sim, Action(Verb.MOVE_AHEAD))
    assert sim.viewpoint == before[0]
    assert np.array_equal(sim.frame.rgb, before[1])


def test_the_held_object_is_drawn_and_turns_with_the_robot(sim):
    do(sim, Verb.PICK_UP, "Apple")
    held = mask_of(sim, sim.carried[0])
    perform(sim, Action(Verb.ROTATE_LEFT))
    assert held[200:].sum() > 1000
    assert (held ^ mask_of(sim, sim.carried[0])).sum() < 20


@pytest.mark.parametrize(
    ("before", "verb", "category", "reason"),
    [
        ([], Verb.PUT, "CounterTop", "hand is empty"),
        ([], Verb.PICK_UP, "Fridge", "not pickupable"),
        ([], Verb.CLOSE, "Fridge", "already"),
        ([], Verb.TOGGLE_OFF, "Microwave", "already"),
        ([], Verb.SLICE, "Apple", "no knife"),
        ([(Verb.PICK_UP, "Apple")], Verb.PICK_UP, "Knife", "hand is full"),
        ([(Verb.PICK_UP, "Apple")], Verb.PUT, "Fridge", "closed"),
        ([(Verb.PICK_UP, "Knife")], Verb.SLICE, "Fridge", "not sliceable"),
        ([(Verb.TOGGLE_ON, "Microwave")], Verb.OPEN, "Microwave", "running"),
        ([(Verb.OPEN, "Microwave")], Verb.TOGGLE_ON, "Microwave", "open"),
    ],
)
def test_an_action_is_refused_with_its_reason(sim, before, verb, category, reason):
    for step in before:
        do(sim, *step)
    with pytest.raises(RefusalError, match=reason):
        do(sim, verb, category)


def test_what_is_in_the_image_but_out_of_reach_is_refused(sim):
    with pytest.raises(RefusalError, match="not visible"):
        do(sim, Verb.OPEN, "Fridge", range_m=2.3)


def test_a_door_that_would_hit_the_robot_stays_as_it_is(sim):
    fridge = find(sim, "Fridge")
    do(sim, Verb.OPEN, "Fridge")
    poses = [lattice_pose(*cell, 0) for cell in sorted(sim.free_cells)]
    in_the_way = next(pose for pose in poses if not sim.can_stand(pose))
    perform(sim, Action(Verb.CLOSE, mask_of(sim, fridge)))
    sim.teleport(
        Viewpoint(Pose2D(in_the_way.x, in_the_way.y, sim.viewpoint.pose.yaw_rad), 0.5, 1.576)
    )
    with pytest.raises(RefusalError, match="door would hit"):
        perform(sim, Action(Verb.OPEN, mask_of(sim, fridge)))
    assert not fridge.is_open


@pytest.mark.parametrize("mask", [None, np.zeros((300, 300), bool), np.ones((30, 30), bool)])
def test_a_missing_empty_or_misshapen_mask_is_refused(sim, mask):
    with pytest.raises(RefusalError, match="mask"):
        perform(sim, Action(Verb.PICK_UP, mask))


def test_a_slice_is_heated_only_when_the_microwave_runs_with_it_inside(sim):
    for step in [
        (Verb.PICK_UP, "Knife"),
        (Verb.SLICE, "Apple"),
        (Verb.PUT, "CounterTop"),
        (Verb.PICK_UP, "AppleSliced"),
    ]:
        do(sim, *step)
    for verb in (Verb.OPEN, Verb.PUT, Verb.CLOSE):
        do(sim, verb, "Microwave")
    assert goal_conditions(GOAL, sim.world_state()) == [True, False, False, False]
    do(sim, Verb.TOGGLE_ON, "Microwave")
    assert goal_conditions(GOAL, sim.world_state()) == [True, False, True, False]
