import json
import math
import subprocess
import sys

import imageio.v2 as imageio
import pytest

from scout.evaluation.bench.table import table


def scout(*arguments, cwd=None):
    command = [sys.executable, "-m", "scout", *arguments]
    return subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, timeout=280, check=False
    )


def test_run_does_a_task_with_the_shipped_weights_and_saves_a_video(tmp_path):
    done = scout("run", "put an apple in the fridge", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[2/2] put in Fridge" in done.stdout
    with imageio.get_reader(tmp_path / "scout-run.mp4") as video:
        assert video.count_frames() > 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "put the giraffe in the fridge"], "object"),
        (["run", "put an apple in the fridge", "--video", "a.txt"], ".mp4"),
        (["eval", "--split", "valid_seen", "--oracle", "luck"], "luck"),
        (["eval", "--split", "valid_seen", "--alfred", "nowhere", "--rooms", "."], "nowhere"),
        (["eval", "--split", "tests_seen", "--alfred", "."], "--world thor"),
        (["eval", "--split", "train", "--alfred", ".", "--seed", "1,-2"], "-2"),
        (["eval", "--split", "train", "--alfred", ".", "--rooms", ".", "--agent", "a:B"], "a:B"),
        (["run", "put an apple in the fridge", "--room", "flat.glb"], "flat.glb"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(tmp_path, arguments, cause):
    done = scout(*arguments, cwd=tmp_path)
    lines = [it for it in done.stderr.splitlines() if not it.startswith("Backend ")]
    assert (done.returncode, len(lines)) == (2, 1)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_bench_prints_only_json_with_every_part():
    done = scout("bench", "--json", "--no-ros", "--no-commands", "--frames=1", "--threads=1")
    report = json.loads(done.stdout)
    timings = report["timings"]
    assert report["speedup_vs_eager"] > 0
    for baseline, key in (("paper", "speedup_vs_paper"), ("eager", "step_speedup_vs_eager")):
        ratio = timings[f"agent_step_{baseline}"]["median_ms"] / timings["agent_step"]["median_ms"]
        assert report[key] == pytest.approx(ratio, abs=0.01)
    assert math.prod(report["large_map"]["cells"]) >= 10 * math.prod(report["map"]["cells"])
    assert report["ros_p99_ms"] is None
    assert any(line.startswith("| `agent_step_1080p` | ") for line in table(report))
    parts = {
        "simulator_frame",
        "image_network",
        "map_network",
        "short_term_planner",
        "long_term_planner_to_target",
    }
    assert all(timings[part]["median_ms"] > 0 for part in parts)


def test_eval_scores_a_real_episode_with_learned_perception(alfred, rooms, tmp_path):
    options = "--split valid_seen --sample 1 --replay-failures 0 --json --out".split()
    done = scout("eval", *options, str(tmp_path))
    summary = json.loads(done.stdout)
    assert (summary["episodes"], summary["errors"]) == (1, [])
    assert summary["steps_per_s"] > 0
