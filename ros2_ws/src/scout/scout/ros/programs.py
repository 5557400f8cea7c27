"""Runs one of ROS's own programs for as long as a node lives."""

import shutil
import signal
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec

from scout.core.errors import SetupError
from scout.ros import signals
from scout.ros.link import Link


def has_ros2_bag() -> bool:
    return bool(shutil.which("ros2") and find_spec("ros2bag"))


def rviz2() -> str:
    if not (path := shutil.which("rviz2")):
        raise SetupError("rviz2 is not on PATH: install ros-jazzy-rviz2, and source ROS")
    return path


def run_program(link: Link, command: Sequence[str]) -> int:

    def ended() -> bool:
        with signals.deferred():
            return program.poll() is not None

    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, process_group=0, preexec_fn=signals.end_with_parent
    ) as program:
        try:
            link.wait(ended, command[0])
        finally:
            program.send_signal(signal.SIGINT)
    return program.returncode
