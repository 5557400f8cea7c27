import re
from dataclasses import replace

import numpy as np
import pytest

from scout.alfred.episodes import Episode
from scout.core.action import Action, Verb
from scout.core.errors import InputError
from scout.core.goal import Goal, TaskType
from scout.rollout.expert import ExpertRunner
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec, load_episode, load_task
from scout.training.views import facing


def test_the_tenth_failure_ends_the_episode_and_is_not_a_step():
    session = Session()
    session.start(load_task(TaskSpec()))
    for _ in range(12):
        session.step(Action(Verb.PICK_UP))
    assert session.over
    assert (session.score().steps, session.score().failures) == (9, 10)


def test_the_trace_names_what_was_never_in_reach():
    session, task = Session(diagnose=True), load_task(TaskSpec(text="put an apple in the fridge"))
    session.start(replace(task, goal=Goal(TaskType.PICK_AND_PLACE, "Unicorn", "Fridge")))
    sim = session.simulator
    fridge = next(it for it in sim.things if it.category == "Fridge")
    rng = np.random.default_rng(0)
    for _ in range(10):
        sim.teleport(facing(fridge.shape.corners.mean(0), sim.room.free_cells, rng))
        session.step(Action(Verb.LOOK_DOWN))
    assert session.trace().not_found == ("Unicorn",)


def test_a_room_of_ones_own_needs_a_text(tmp_path):
    with pytest.raises(InputError, match="needs a task's text"):
        load_task(TaskSpec(room=tmp_path / "flat.glb"))


def test_own_masks_find_an_object_whose_id_is_a_little_off(alfred, rooms, monkeypatch):
    runner, spec = ExpertRunner(), TaskSpec(alfred=alfred, rooms=rooms, split="valid_seen")
    exact, plan = runner.replay(spec, own_masks=True), load_episode(spec).expert_plan()
    nudged = [it._replace(target=re.sub(r"(\.\d\d)", r"\g<1>5", it.target)) for it in plan]
    monkeypatch.setattr(Episode, "expert_plan", lambda _: nudged)
    assert nudged != plan
    assert runner.replay(spec, own_masks=True) == exact
    assert exact.rollout.score.success


def test_most_expert_plans_succeed_with_unitys_own_masks(alfred, rooms):
    runner = ExpertRunner()
    specs = [
        TaskSpec(alfred=alfred, rooms=rooms, split="valid_seen", episode=n)
        for n in range(0, 820, 41)
    ]
    assert sum(runner.run(spec).score.success for spec in specs) >= 0.8 * len(specs)


def test_a_truncated_room_is_refused_by_name(alfred, rooms, tmp_path):
    for room in rooms.glob("*.glb"):
        (tmp_path / room.name).write_bytes(room.read_bytes()[:99])
    with pytest.raises(InputError, match=r"\.glb: not a whole"):
        load_task(TaskSpec(alfred=alfred, rooms=tmp_path, split="valid_seen"))
