"""Whole episodes go the same way in the built-in simulator and through the real client."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from scout.alfred.episodes import load_split
from scout.core.action import Action, Verb
from scout.core.categories import CATEGORY_INDEX, FLOOR
from scout.core.goal import TaskType
from scout.rollout.expert import ExpertRunner
from scout.rollout.runner import LocalRunner
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec
from scout.rollout.truth import pixel_labels


@pytest.fixture(scope="module")
def shortest(alfred, rooms):
    """The episode with the shortest plan of each task type, and of those that slice."""
    episodes = load_split(alfred, "valid_seen")
    chosen = {}
    for index in sorted(range(len(episodes)), key=lambda n: episodes[n].expert_length):
        goal = episodes[index].goal
        spec = TaskSpec(alfred=alfred, rooms=rooms, split="valid_seen", episode=index)
        chosen.setdefault("slice" if goal.object_sliced else goal.task_type, spec)
    return chosen


@pytest.fixture
def session(unity):
    started = Session(thor=unity.settings)
    with closing(started.world):
        yield started


def without_calls(rollout):
    return replace(rollout, trace=replace(rollout.trace, calls=()))


def without_floor(state):
    """Unity's floor is no object."""
    inside = {id_: it for id_, it in state.contents.items() if id_.partition("|")[0] != FLOOR}
    return replace(state, contents=inside)


def test_experts_plans_of_every_task_type_score_the_same_both_ways(unity, shortest, monkeypatch):
    monkeypatch.setenv("STAND_IN_ROAMS", "1")
    built_in, thor = ExpertRunner(), ExpertRunner(unity.settings)
    assert set(shortest) == {*TaskType, "slice"}
    successes = 0
    with closing(thor.session.world):
        for spec in shortest.values():
            there = thor.replay(replace(spec, rooms=None), own_masks=True)
            here = built_in.replay(spec, own_masks=True)
            assert replace(there, rollout=without_calls(there.rollout)) == here
            assert thor.session.world.state() == without_floor(built_in.session.world.state())
            successes += here.rollout.score.success
    assert successes >= 6
    assert len(unity.heard("launch")) == 1


def test_the_agent_takes_the_same_actions_both_ways(unity, shortest):
    spec, thor = shortest[TaskType.PICK_AND_PLACE], LocalRunner(80, thor=unity.settings)
    with closing(thor.session.world):
        rollout = thor.run(spec)
    assert rollout.trace.targets
    assert without_calls(rollout) == LocalRunner(80).run(spec)


def test_flailing_is_refused_alike_and_the_tenth_failure_is_left_out(session, shortest):
    built_in, rng = Session(), np.random.default_rng(0)
    for it in (session, built_in):
        it.load(shortest[TaskType.CLEAN])
    while not built_in.over:
        calls, mask = session.trace().calls, np.zeros((300, 300), bool)
        row, column = rng.integers(250, size=2)
        mask[row : row + 50, column : column + 50] = True
        action = Action(list(Verb)[rng.integers(len(Verb))], mask)
        for it in (session, built_in):
            it.step(action)
        assert len(session.refusals) == len(built_in.refusals)
    assert (session.score(), session.targets) == (built_in.score(), built_in.targets)
    assert session.trace().calls == calls


def test_a_scene_is_restored_and_looks_are_sent_as_in_alfred(unity, session, shortest):
    session.load(shortest[TaskType.CLEAN])
    session.step(Action(Verb.LOOK_UP))
    heard = unity.heard()[1:]
    assert [it["action"] for it in heard] == [
        *("Reset", "Initialize", "Initialize", "SetStateOfAllObjects", "SetStateOfAllObjects"),
        *("SetObjectPoses", "TeleportFull", "TeleportFull"),
    ]
    start, look = heard[-2:]
    assert (start["horizon"], look["horizon"], "forceAction" in look) == (30, 15, False)
    assert [look[key] for key in ("x", "y", "z", "rotation")] == [
        start[key] for key in ("x", "y", "z", "rotation")
    ]
    assert session.trace().calls == ({"action": "LookUp", "forceAction": True},)


def test_labels_from_the_wire_match_the_built_in_ones(session, shortest):
    built_in = Session()
    for it in (session, built_in):
        it.load(shortest[TaskType.HEAT])
        it.step(Action(Verb.LOOK_DOWN))
    there, here = (pixel_labels(it.world.view(), 72) for it in (session, built_in))
    assert (here.category == CATEGORY_INDEX[FLOOR]).any()
    assert (there.category == here.category).mean() > 0.95
    assert (there.reach == here.reach).mean() > 0.98
    assert np.median(np.abs(there.depth_m - here.depth_m)) < 0.005
    assert np.abs(there.fits - here.fits).mean() < 0.02
