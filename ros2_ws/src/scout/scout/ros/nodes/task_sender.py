"""Not part of the robot: loads the launch file's task, sends it, and exits with its result."""

import os
from pathlib import Path
from typing import Any

from scout.rollout.tasks import TaskSpec
from scout.ros.demo import present_task
from scout.ros.link import Link
from scout.ros.table import TASK_ARGUMENTS
from scout.ros.world import chosen_thor


def run(link: Link) -> int:
    values: dict[str, Any] = {item.name: link.parameter(*item) for item in TASK_ARGUMENTS}
    spec = TaskSpec(
        seed=values["seed"],
        text=values["task"],
        alfred=_path(values["alfred"] or os.environ.get("SCOUT_ALFRED")),
        rooms=_path(values["rooms"] or os.environ.get("SCOUT_ROOMS")),
        split=values["split"],
        episode=values["episode"],
        room=_path(values["room"]),
    )
    video, start = _path(values["video"]), values["autostart"]
    return 0 if present_task(link, spec, video, start=start, thor=chosen_thor(link)) else 1


def _path(text: str | None) -> Path | None:
    return Path(text).expanduser() if text else None
