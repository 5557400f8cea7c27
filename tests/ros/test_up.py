"""`scout up`, as a user runs it."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import imageio_ffmpeg
import pytest

TIMEOUT_S = 120

pytestmark = pytest.mark.usefixtures("domain")


@contextmanager
def scout_up(*options):
    """The nodes share the command's output pipe, so it closes only when they have all exited."""
    with subprocess.Popen(
        [sys.executable, "-m", "scout", "up", *map(str, options)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def read_until(process, text):
    lines = []
    for line in process.stdout:
        lines.append(line)
        if text in line:
            return
    pytest.fail("".join(lines))


def finish(process):
    output, _ = process.communicate(timeout=TIMEOUT_S)
    assert "Traceback" not in output, output
    return output


def test_the_demo_task_is_done_and_filmed(tmp_path):
    video = tmp_path / "demo.mp4"
    with scout_up("--once", "--seed", 3, "--video", video) as process:
        output = finish(process)
    assert process.returncode == 0, output
    assert "[3/3]" in output
    assert imageio_ffmpeg.count_frames_and_secs(video)[0] > 5


def test_a_task_that_runs_out_of_steps_exits_with_a_failure(params_file):
    with scout_up("--once", "--params-file", params_file(max_steps=3)) as process:
        assert "Task failed" in finish(process)
    assert process.returncode == 1


@pytest.mark.parametrize(
    "option", [("--task", "sing me a song"), ("--namespace", "9 lives"), ("--record", ".")]
)
def test_bad_input_gets_one_line(option):
    with scout_up("--once", *option) as process:
        assert finish(process).splitlines()[-1].startswith("scout: ")
    assert process.returncode == 2


@pytest.mark.parametrize("moment", ["Starting", "[1/"])
def test_ctrl_c_leaves_no_traceback_and_no_node(moment):
    with scout_up("--once") as process:
        read_until(process, moment)
        os.killpg(process.pid, signal.SIGINT)
        finish(process)
    assert process.returncode == 130


def test_the_nodes_do_not_outlive_a_killed_command():
    with scout_up() as process:
        read_until(process, "Serving /scout/execute_task")
        process.kill()
        finish(process)


def test_rviz_gets_the_config_and_the_namespace_and_ends_with_the_graph(tmp_path, monkeypatch):
    """With a script in rviz2's place, which holds the output pipe open for as long as it lives."""
    (rviz := tmp_path / "rviz2").write_text('#!/bin/sh\necho rviz2 "$@"\nexec sleep 600\n')
    rviz.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with scout_up("--rviz", "--namespace", "r2") as process:
        read_until(process, "scout.rviz --ros-args -r __ns:=/r2 -r /tf:=tf")
        os.killpg(process.pid, signal.SIGINT)
        finish(process)
    assert process.returncode == 130
