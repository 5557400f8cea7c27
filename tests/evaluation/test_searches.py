import json

import pytest

from scout.evaluation.searches.records import LegRecord
from scout.rollout.runner import LocalRunner
from scout.rollout.sharing import SharedAttempts
from scout.rollout.tasks import TaskSpec, load_episode


@pytest.mark.parametrize(
    ("success", "path_m", "spl"), [(True, 4, 0.5), (True, 1, 1), (True, 0, 1), (False, 2, 0)]
)
def test_spl_is_success_by_the_shortest_way_over_the_way_taken(success, path_m, spl):
    about = {"kind": "", "goal": "", "result": "", "steps": 0, "seen_before": False}
    assert LegRecord(success=success, path_m=path_m, shortest_m=2, **about).spl == spl


def test_a_lifelong_episode_has_each_kind_of_goal_and_resumes(command):
    line = "--benchmark lifelong --sample 1 --seed 1"
    summary = command.summary(line)
    assert summary["by_kind"].keys() == {"category", "description", "picture"}
    assert 0 < summary["spl"] <= summary["sr"]
    assert summary["seen_before"]["goals"] > 0
    assert command.summary(line) == summary
    assert "explore" not in command.refusal("--sample 1 --seed 1")
    assert "tactics" in command.refusal(f"{line} --explore random")


def test_a_question_exports_its_frames_and_its_answers(command):
    assert command.summary("--benchmark question --sample 1")["goals"] == 1
    (folder,) = (command.out / "questions").iterdir()
    about = json.loads((folder / "question.json").read_text())
    assert about["question"].startswith("What is the") and about["answers"]
    assert sorted(it.name for it in folder.glob("*.png")) == about["frames"]


def test_annotations_share_an_attempt_only_where_it_changes_nothing(alfred, rooms, monkeypatch):
    runner, loads = LocalRunner(30, oracles=["perception"]), []
    specs = [
        TaskSpec(alfred=alfred, rooms=rooms, split="valid_seen", episode=it) for it in range(6)
    ]
    alone = [runner.run(it) for it in specs]
    load, shared = runner.session.load, SharedAttempts(runner)
    monkeypatch.setattr(runner.session, "load", lambda it: loads.append(it) or load(it))
    assert [shared.run(it, False) for it in specs] == alone
    assert len({load_episode(it).path for it in specs}) <= len(loads) < len(specs)
