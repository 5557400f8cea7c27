"""Not part of the robot: loads the launch file's task, sends it, and exits with its result."""

import os
from pathlib import Path

from scout.rollout.tasks import TaskSpec
from scout.ros.demo import present_task
from scout.ros.link import Link
from scout.ros.parameters import read_settings
from scout.ros.world import chosen_thor


def run(link: Link) -> int:
    given = read_settings(link, "task_sender")
    spec = TaskSpec(
        seed=given.seed,
        text=given.task,
        alfred=_path(given.alfred or os.environ.get("SCOUT_ALFRED")),
        rooms=_path(given.rooms or os.environ.get("SCOUT_ROOMS")),
        split=given.split,
        episode=given.episode,
        room=_path(given.room),
    )
    done = present_task(
        link,
        spec,
        _path(given.video),
        start=given.autostart,
        thor=chosen_thor(given),
        recorded=bool(given.record),
    )
    return 0 if done else 1


def _path(text: str | None) -> Path | None:
    return Path(text).expanduser() if text else None
