"""Runs that are killed, doubled, seeded or resumed."""

import base64
import json
import re
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import imageio_ffmpeg
import pytest

from scout.core.errors import InputError
from scout.evaluation.replays import ReplayChoice
from scout.evaluation.settings import EvalSettings
from scout.evaluation.split import chosen_episodes, evaluate
from scout.rollout.workers import LocalPool
from scout.worlds.thor.settings import ThorSettings


@pytest.fixture
def settings(alfred, rooms):
    return EvalSettings(alfred, rooms, ("valid_unseen",), sample=3)


@pytest.fixture
def pool():
    with closing(LocalPool(1)) as opened:
        yield opened


def broken(spec, goal_only):
    raise RuntimeError("<script>alert(1)</script>")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_run_resumes_with_nothing_lost_or_counted_twice(command):
    line, worker = "--sample 5 --agent mine:Waits --workers 1", command.folder / "worker"
    (command.folder / "hold").touch()
    with command.start(line) as first:
        try:
            wait_until(lambda: worker.exists() and worker.read_text())
            assert "in use by another run" in command.refusal(line)
            wait_until(lambda: len(command.records()) == 2)
        finally:
            first.kill()
        first.communicate(timeout=60)  # the worker shares these pipes, so it has ended too
    before = command.records()
    with (command.out / "episodes.jsonl").open("a") as log:
        log.write('{"episode": 7, "id": "cut sh')
    (command.folder / "hold").unlink()
    assert command.summary(line)["episodes"] == 5
    records = command.records()
    assert records[:2] == before
    assert len({it["id"] for it in records}) == len(records) == 5


def test_a_segfault_costs_one_retry_and_a_second_only_that_episode(command):
    summary = command.summary("--sample 3 --agent mine:Crashes --workers 1")
    first, *rest = command.records()
    assert (summary["episodes"], summary["errors"]) == (3, [first["id"]])
    assert "Segmentation fault" in first["message"]
    assert [it["steps"] for it in rest] == [4, 4]


def test_a_seed_gives_the_same_actions_alone_or_among_others(command):
    together = command.summary("--sample 2 --agent mine:Wanderer --seed 1,2 --workers 2")
    both = command.records()
    assert (together["episodes"], together["seeds"]) == (4, [1, 2])
    assert together["over_seeds"]["gc"]["by_seed"].keys() == {"1", "2"}
    assert len({tuple(it["actions"]) for it in both}) > 2
    command.out.rename(command.folder / "earlier")
    command.summary("--sample 2 --agent mine:Wanderer --seed 2 --workers 1")
    assert all(record in both for record in command.records())


def test_the_experts_run_reports_own_masks_and_loads_no_network(command, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    line = "--split valid_seen,valid_unseen --sample 2 --expert --workers 1"
    with command.start(line) as process:
        output, imports = process.communicate(timeout=280)
    summary = json.loads(output)
    assert [it["episodes"] for it in summary["by_split"].values()] == [2, 2]
    own = summary["own_masks"]
    assert own["iou"]["median"] > 0.7
    assert own["iou"]["masks"] == sum(it["masks"] for it in own["iou_by_action"].values())
    assert sum(summary["causes"].values()) == sum(not it["success"] for it in command.records())
    assert "scout.rollout.expert" in imports
    assert not {"torch", "openvino"} & set(imports.split())


def test_an_episode_that_raises_is_a_listed_failure_and_its_text_stays_text(
    settings, pool, tmp_path
):
    summary = evaluate(settings, tmp_path, pool, broken)
    assert (summary["episodes"], summary["sr"], len(summary["errors"])) == (3, 0, 3)
    report = (tmp_path / "report.html").read_text()
    assert all(id_ in report for id_ in summary["errors"])
    assert "&lt;script&gt;alert(1)" in report
    assert "<script" not in report


def test_another_runs_folder_is_refused(settings, pool, tmp_path):
    evaluate(replace(settings, sample=1), tmp_path, pool, broken)
    with pytest.raises(InputError, match="another sample"):
        evaluate(settings, tmp_path, pool, broken)


def test_a_spoilt_log_is_refused_by_line(settings, pool, tmp_path):
    evaluate(settings, tmp_path, pool, broken)
    log = tmp_path / "episodes.jsonl"
    log.write_text(log.read_text().replace("\n", '\n{"episode": 1}\n', 1))
    with pytest.raises(InputError, match=r"episodes\.jsonl, line 2: id is missing"):
        evaluate(settings, tmp_path, pool, broken)


def test_a_folder_of_version_1_opens_but_is_not_resumed_in_another_simulator(
    settings, pool, tmp_path
):
    (tmp_path / "run.json").write_text(
        '{"format": "scout-evaluation", "version": 1, "world": "built-in simulator", '
        '"split": "valid_unseen", "sample": 1, "seed": 0, "goal_only": false, "expert": false, '
        '"oracles": [], "via": "ros", "weights": "0123456789abcdef"}'
    )
    settings = replace(settings, sample=1)
    index = next(iter(chosen_episodes(settings))).episode
    line = (
        f'{{"episode": {index}, "id": "trial/1", "room": "FloorPlan10", "success": true, '
        '"task_type": "pick_and_place_simple", "conditions_met": 1, "conditions": 1, "steps": 1, '
        '"failures": 0, "expert_length": 40, "result": "succeeded", "message": "", '
        '"actions": ["PutObject 51d47441"]}\r\n\r\n'
    )
    log = tmp_path / "episodes.jsonl"
    log.write_text(line.replace(f'"episode": {index}', '"episode": 9999'))
    with pytest.raises(InputError, match="another simulator_revision"):
        evaluate(settings, tmp_path, pool, broken)
    log.write_bytes(line.encode("utf-8-sig"))
    for _ in range(2):
        summary = evaluate(settings, tmp_path, pool, broken, ReplayChoice((str(index),)))
        assert (summary["episodes"], summary["sr"], summary["simulator_revision"]) == (1, 100, 1)
    assert log.read_bytes() == line.encode("utf-8-sig")
    assert (tmp_path / "report.html").exists()


def test_a_chosen_episode_is_replayed_inside_the_report(settings, pool, tmp_path):
    settings = replace(settings, sample=1, expert=True)
    (episode,) = chosen_episodes(settings).values()
    evaluate(settings, tmp_path, pool, replays=ReplayChoice((episode.id,)))
    report = (tmp_path / "report.html").read_text()
    (encoded,) = re.findall(r'src="data:video/mp4;base64,([^"]+)"', report)
    (tmp_path / "shown.mp4").write_bytes(base64.b64decode(encoded))
    frames = imageio_ffmpeg.count_frames_and_secs(tmp_path / "shown.mp4")[0]
    assert frames > episode.expert_length
    assert not re.search("https?:|href=", report.replace(encoded, ""))
    with pytest.raises(InputError, match="--replay nobody"):
        evaluate(settings, tmp_path, pool, replays=ReplayChoice(("nobody",)))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"thor": None}, "only with --world thor"),
        ({"oracles": ("perception",)}, "no --oracle"),
        ({"expert": True}, "no --oracle or --expert"),
        ({"seeds": (0, 1)}, "one seed"),
        ({"splits": ("tests_seen", "valid_seen")}, "apart from the rest"),
    ],
)
def test_the_leaderboards_rules_are_kept(changes, cause):
    allowed = EvalSettings(Path(), None, ("tests_seen",), thor=ThorSettings())
    with pytest.raises(InputError, match=cause):
        replace(allowed, **changes)
