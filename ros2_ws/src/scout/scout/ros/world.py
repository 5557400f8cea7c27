"""The world that a node's parameters choose."""

import os
from pathlib import Path
from typing import Any

from scout.ros.link import Link
from scout.ros.table import WORLD_ARGUMENTS
from scout.worlds.thor.settings import EXECUTABLE_VARIABLE, ThorSettings, thor_settings


def chosen_thor(link: Link) -> ThorSettings | None:
    values: list[Any] = [link.parameter(*argument) for argument in WORLD_ARGUMENTS]
    world, executable, timeout_s = values
    executable = executable or os.environ.get(EXECUTABLE_VARIABLE)
    return thor_settings(world, Path(executable) if executable else None, timeout_s)
