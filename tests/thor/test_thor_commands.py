"""`--world thor`, as a user gives it."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from scout.core.categories import FIRST_OBJECT
from scout.training.shards import Shard

TESTS = Path(__file__).parents[1]
domain = runpy.run_path(TESTS / "ros" / "conftest.py")["domain"]

OPENING = {"action": "OpenObject", "objectId": "", "moveMagnitude": 1.0}
GRABBER = """
import numpy as np
from scout.core.action import Action, Verb

class Grabber:
    def reset(self, instruction, seed):
        nothing, all_of_it = np.zeros((300, 300), bool), np.ones((300, 300), bool)
        self.plan = iter([
            Action(Verb.LOOK_DOWN), Action(Verb.PICK_UP, nothing), Action(Verb.PUT, all_of_it),
            Action(Verb.OPEN, all_of_it),
        ])

    def act(self, rgb):
        return next(self.plan, None)
"""


@pytest.fixture
def scout(tmp_path, unity, rooms, monkeypatch):
    """Only the stand-in is told of the rooms."""
    script = unity.executable.read_text()
    unity.executable.write_text(script.replace("exec", f"SCOUT_ROOMS='{rooms}' exec", 1))
    monkeypatch.delenv("SCOUT_ROOMS")
    (tmp_path / "mine.py").write_text(GRABBER)

    def run(line):
        command = [sys.executable, "-P", "-m", "scout", *line.split(), "--world", "thor"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=280)

    return run


def summary_of(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def samples(alfred, tmp_path):
    """A checkout that lists the first annotation of up to ten test files, in train rooms."""
    entries = json.loads((alfred / "data/splits/oct21.json").read_text())["tests_seen"]
    entries = [it for it in entries if it["repeat_idx"] == 0][:10]
    entries.append(entries[0] | {"repeat_idx": 1})
    data = tmp_path / "alfred/data"
    (data / "splits").mkdir(parents=True)
    (data / "json_2.1.0").symlink_to(alfred / "data/json_2.1.0")
    (data / "splits/oct21.json").write_text(json.dumps({"tests_seen": entries, "tests_unseen": []}))
    return [it["task"] for it in entries]


def test_the_test_splits_give_the_leaderboard_file_and_resume(scout, unity, samples, tmp_path):
    line = "eval --split tests_seen,tests_unseen --agent mine:Grabber --alfred alfred --out out"
    line += " --workers 1 --json"
    summary = summary_of(scout(line))
    assert (summary["sr"], summary["errors"], summary["complete"]) == (None, [], False)
    path = tmp_path / "out" / summary["leaderboard"]
    text = path.read_text()
    file = json.loads(text)
    assert file.keys() == {"tests_seen", "tests_unseen"}
    assert [task for entry in file["tests_seen"] for task in entry] == samples
    sequences = [calls for entry in file["tests_seen"] for calls in entry.values()]
    assert all(calls[0] == {"action": "LookDown", "forceAction": True} for calls in sequences)
    # An empty mask and a put with an empty hand never reach Unity; a refused opening does.
    rest = [call for calls in sequences for call in calls[1:]]
    assert len(rest) > len(samples) / 2
    assert all(it | {"objectId": ""} == OPENING and "|" in it["objectId"] for it in rest)

    log = tmp_path / "out/episodes.jsonl"
    log.write_text(log.read_text()[:-30])
    summary_of(scout(line))
    assert [it.read_text() for it in path.parent.glob("tests_actseqs_dump_*.json")] == [text]
    assert len(unity.heard("Reset")) == len(samples) + 1


def test_a_crash_costs_one_retry_and_a_second_crash_only_that_episode(scout, unity, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULTS", "exit@2 exit@2 exit@2")
    line = "eval --split valid_seen --sample 2 --agent mine:Grabber --workers 1 --json"
    done = scout(f"{line} --replay-failures 0")
    summary = summary_of(done)
    assert (summary["world"], summary["episodes"]) == ("AI2-THOR 2.1.0", 2)
    assert len(summary["errors"]) == 1
    assert "exited with status 3, on the retry too" in done.stderr
    assert (len(unity.heard("launch")), unity.running()) == (4, [])


@pytest.fixture
def one_short_episode(alfred, tmp_path):
    """The options that name it."""
    entries = json.loads((alfred / "data/splits/oct21.json").read_text())["train"]
    entry = next(it for it in entries if it["task"].startswith("look_at_obj_in_light-AlarmClock"))
    data = tmp_path / "alfred/data"
    (data / "splits").mkdir(parents=True)
    (data / "json_2.1.0").symlink_to(alfred / "data/json_2.1.0")
    (data.parent / "gen").symlink_to(alfred / "gen")
    (data / "splits/oct21.json").write_text(json.dumps({"train": [entry]}))
    return "--alfred alfred"


def test_a_crash_behind_the_ros_graph_costs_one_retry(
    scout, unity, domain, one_short_episode, monkeypatch
):
    monkeypatch.setenv("STAND_IN_FAULTS", "exit@10")
    done = scout(f"eval --split train {one_short_episode} --via ros --replay-failures 0 --json")
    summary = summary_of(done)
    assert (summary["errors"], len(unity.heard("launch")), unity.running()) == ([], 2, [])
    assert "exited with status 3; trying once more" in done.stderr


def test_up_runs_the_graph_on_thor(scout, unity, domain, one_short_episode, tmp_path):
    (tmp_path / "short.yaml").write_text("/**/bridge: {ros__parameters: {max_steps: 3}}")
    done = scout(f"up --once --split train {one_short_episode} --params-file short.yaml")
    assert "in 3 steps" in done.stdout, done.stderr
    assert (len(unity.heard("launch")), unity.running()) == (1, [])


def test_collect_writes_labelled_frames_and_survives_a_crash(
    scout, unity, one_short_episode, tmp_path, monkeypatch
):
    monkeypatch.setenv("STAND_IN_FAULTS", "exit@9")
    config = (TESTS.parent / "config/perception.yaml").read_text()
    (tmp_path / "small.yaml").write_text(
        re.sub(r"(visits|expert_share|walk_length): .+", r"\1: 1", config)
    )
    done = scout(f"collect --out frames --config small.yaml {one_short_episode}")
    assert done.returncode == 0, done.stderr
    (shard,) = map(Shard, (tmp_path / "frames").glob("*/FloorPlan*-thor.safetensors"))
    columns = shard.columns
    assert len(shard.walks()[-1]) > len(shard.walks()[0])  # the expert's, after the random ones
    assert len(np.unique(columns["category"][columns["category"] >= FIRST_OBJECT])) > 8
    assert columns["reach"].any()
    assert 0 < columns["fits"].mean() < 255
    assert 0.5 < np.median(columns["depth_m"]) < 3
    assert shard.rgb(0).std() > 5
