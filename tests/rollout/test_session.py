import pytest

from scout.core.action import Action, Verb
from scout.core.errors import InputError
from scout.rollout.expert import ExpertRunner
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec, load_task


def test_the_tenth_failure_ends_the_episode_and_is_not_a_step():
    session = Session()
    session.start(load_task(TaskSpec()))
    for _ in range(12):
        session.step(Action(Verb.PICK_UP))
    assert session.over
    assert (session.score().steps, session.score().failures) == (9, 10)


def test_most_expert_plans_succeed_with_unitys_own_masks(alfred, rooms):
    runner = ExpertRunner()
    specs = [
        TaskSpec(alfred=alfred, rooms=rooms, split="valid_seen", episode=n)
        for n in range(0, 820, 41)
    ]
    assert sum(runner.run(spec).score.success for spec in specs) >= 0.6 * len(specs)


def test_a_truncated_room_is_refused_by_name(alfred, rooms, tmp_path):
    for room in rooms.glob("*.glb"):
        (tmp_path / room.name).write_bytes(room.read_bytes()[:99])
    with pytest.raises(InputError, match=r"\.glb: not a whole"):
        load_task(TaskSpec(alfred=alfred, rooms=tmp_path, split="valid_seen"))
