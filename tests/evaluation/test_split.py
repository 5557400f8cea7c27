import json
from dataclasses import replace

import pytest

from scout.core.errors import InputError
from scout.evaluation.split import EvalSettings, evaluate
from scout.rollout.expert import ExpertRunner


@pytest.fixture
def settings(alfred, rooms):
    return EvalSettings(alfred, rooms, "valid_seen", sample=3, expert=True)


def test_a_killed_run_resumes_with_nothing_lost_or_counted_twice(settings, tmp_path):
    whole = evaluate(settings, tmp_path, workers=1)
    log = tmp_path / "episodes.jsonl"
    lines = log.read_text()
    log.write_text(lines[: lines.index("\n") + 20])
    resumed = evaluate(settings, tmp_path, workers=1)
    assert log.read_text() == lines
    assert resumed | {"steps_per_s": 0} == whole | {"steps_per_s": 0}
    assert json.loads((tmp_path / "summary.json").read_text())["episodes"] == 3


def test_another_runs_folder_is_refused(settings, tmp_path):
    run = ExpertRunner().run
    evaluate(replace(settings, sample=1), tmp_path, run=run)
    with pytest.raises(InputError, match="another sample"):
        evaluate(settings, tmp_path, run=run)


def test_an_episode_that_raises_is_a_listed_failure(settings, tmp_path):
    summary = evaluate(settings, tmp_path, run=lambda spec, goal_only: 1 / 0)
    assert (summary["episodes"], summary["sr"], len(summary["errors"])) == (3, 0, 3)
