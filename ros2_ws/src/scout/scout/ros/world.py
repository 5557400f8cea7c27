"""The simulator that a node's parameters choose, and the parameters that choose it."""

import os
from pathlib import Path
from typing import Any

from scout.ros.table import MOCK_WORLD
from scout.worlds.thor.settings import EXECUTABLE_VARIABLE, ThorSettings, WorldName, thor_settings


def chosen_thor(settings: Any) -> ThorSettings | None:
    """`settings` has the fields of WORLD_ARGUMENTS."""
    if settings.world.lower() == MOCK_WORLD:
        return None
    executable = settings.thor_executable or os.environ.get(EXECUTABLE_VARIABLE)
    path = Path(executable) if executable else None
    return thor_settings(settings.world, path, settings.thor_timeout_s)


def world_values(thor: ThorSettings | None) -> dict[str, Any]:
    if not thor:
        return {}
    executable, timeout_s = str(thor.executable or ""), float(thor.timeout_s)
    return {"world": WorldName.THOR, "thor_executable": executable, "thor_timeout_s": timeout_s}
