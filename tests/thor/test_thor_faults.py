"""What goes wrong with Unity and its client gets a clear error, and leaves nothing behind."""

import shutil
import subprocess
import sys
import threading
import time
from dataclasses import replace
from importlib import metadata

import pytest

from scout.core.action import Action, Verb
from scout.core.errors import InputError, SetupError
from scout.rollout.session import Session
from scout.rollout.tasks import TaskSpec
from scout.worlds.thor import settings
from scout.worlds.thor.settings import ThorSettings, WorldCrashError


@pytest.fixture
def spec(alfred):
    return TaskSpec(alfred=alfred, split="valid_seen")


@pytest.fixture(autouse=True)
def nothing_is_left(unity):
    threads = set(threading.enumerate())
    yield
    assert not unity.running()
    assert set(threading.enumerate()) <= threads


def test_no_display_is_named(unity, spec, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    with pytest.raises(SetupError, match="DISPLAY is not set"):
        Session(thor=unity.settings).load(spec)


@pytest.mark.skipif(not shutil.which("xdpyinfo"), reason="needs xdpyinfo")
def test_a_display_that_has_stopped_is_named(unity, stopped_display, monkeypatch):
    monkeypatch.setenv("DISPLAY", stopped_display)
    with pytest.raises(SetupError, match=f"none answers at {stopped_display}"):
        unity.settings.check()


def test_a_wrong_version_is_named(unity, tmp_path, monkeypatch):
    record = tmp_path / "ai2thor-5.0.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: ai2thor\nVersion: 5.0.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SetupError, match=r"needs ai2thor 2\.1\.0, not 5\.0\.0.*\[thor\]"):
        unity.settings.check()


def test_a_missing_extra_is_named(unity, monkeypatch):
    monkeypatch.setattr(settings, "version", lambda name: metadata.version(f"no-{name}"))
    with pytest.raises(SetupError, match=r"package ai2thor.*\[thor\]"):
        unity.settings.check()


def test_a_generated_room_is_refused(unity):
    with pytest.raises(InputError, match="only ALFRED's episodes"):
        Session(thor=unity.settings).load(TaskSpec())


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "not an executable"),
        ("#!/bin/sh\nexit 7", "did not start: AI2-THOR exited with status 7"),
        ("not a program", "did not start: AI2-THOR exited with status 1"),
        ("#!/bin/sh\nsleep 600", "did not start: AI2-THOR gave no answer in 2 s"),
    ],
)
def test_a_build_that_does_not_start_is_named(spec, tmp_path, script, cause):
    build = tmp_path / "build"
    if script:
        build.write_text(script)
        build.chmod(0o755)
    with pytest.raises(SetupError, match=f"{build}.*{cause}"):
        Session(thor=ThorSettings(build, 2 if "answer" in cause else 60)).load(spec)


def test_a_failed_download_says_how_to_name_a_copy(spec, tmp_path, monkeypatch):
    def offline(*_):
        raise ConnectionError("no network")

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("ai2thor.downloader.download", offline)
    with pytest.raises(SetupError, match=r"no network.*--thor-executable"):
        Session(thor=ThorSettings()).load(spec)


@pytest.mark.parametrize(("fault", "cause"), [("exit", "status 3"), ("hang", "no answer in 10 s")])
def test_a_crash_is_named_and_the_next_task_gets_a_new_unity(
    unity, spec, monkeypatch, fault, cause
):
    monkeypatch.setenv("STAND_IN_FAULTS", f"{fault}@10")
    session = Session(thor=replace(unity.settings, timeout_s=10 if fault == "hang" else 60))
    session.load(spec)
    with pytest.raises(WorldCrashError, match=cause):
        for _ in range(10):
            session.step(Action(Verb.ROTATE_LEFT))
    assert not unity.running()
    session.load(spec)
    assert session.image.any()
    session.world.close()


def test_unity_does_not_outlive_a_killed_command(unity, tmp_path, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULTS", "hang@1")
    options = "--split valid_seen --sample 1 --expert --world thor --out".split()
    with subprocess.Popen([sys.executable, "-m", "scout", "eval", *options, tmp_path]) as command:
        while not unity.heard("Reset") and command.poll() is None:
            time.sleep(0.05)
        assert unity.running()
        command.kill()
    deadline = time.monotonic() + 30
    while unity.running() and time.monotonic() < deadline:
        time.sleep(0.05)
