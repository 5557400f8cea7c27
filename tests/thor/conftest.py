"""The real `ai2thor` client, on an X server of the tests' own, with a stand-in for Unity."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from scout.worlds.thor.settings import ThorSettings


@contextmanager
def x_server():
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    # It writes the number of a free display once it is ready.
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "8x8x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def display():
    with x_server() as name:
        yield name


@pytest.fixture
def stopped_display():
    with x_server() as name:
        return name


class StandIn:
    def __init__(self, folder):
        self.executable, self.log = folder / "Unity's build", folder / "wire.jsonl"
        script = Path(__file__).with_name("unity_stand_in.py")
        command = shlex.join([sys.executable, str(script)])
        self.executable.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        self.executable.chmod(0o755)
        self.log.touch()
        self.settings = ThorSettings(self.executable)

    def heard(self, *actions):
        calls = map(json.loads, self.log.read_text().splitlines())
        return [it for it in calls if not actions or it["action"] in actions]

    def running(self):
        """The processes that have not ended. One that awaits its reaping has no command line."""
        paths = [Path(f"/proc/{it['pid']}/cmdline") for it in self.heard("launch")]
        return [path for path in paths if os.access(path, os.R_OK) and path.read_bytes()]


@pytest.fixture(autouse=True)
def unity(display, alfred, rooms, tmp_path_factory, monkeypatch):
    """Every test names an executable, so that the client never fetches the real one."""
    pytest.importorskip("ai2thor")
    stand_in = StandIn(tmp_path_factory.mktemp("unity"))
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("SCOUT_THOR_EXECUTABLE", str(stand_in.executable))
    monkeypatch.setenv("STAND_IN_LOG", str(stand_in.log))
    monkeypatch.setenv("LP_NUM_THREADS", "0")
    return stand_in
