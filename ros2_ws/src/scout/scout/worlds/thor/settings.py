"""How to start Unity, and what that needs of this machine."""

import math
import os
import shutil
import subprocess
from dataclasses import dataclass
from enum import StrEnum
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from scout.core.errors import InputError, ScoutError, SetupError

EXECUTABLE_VARIABLE = "SCOUT_THOR_EXECUTABLE"
DEFAULT_TIMEOUT_S = 60.0
_RELEASE = "2.1.0"  # newer clients can't replay ALFRED
_INSTALL = "install the extra with `pip install '.[thor]'` in SCOUT's checkout"


class WorldName(StrEnum):
    BUILT_IN = "built-in"
    THOR = "thor"


class WorldCrashError(ScoutError):
    """The simulator died or hung. The next reset starts a new one."""


@dataclass(frozen=True)
class ThorSettings:
    executable: Path | None = None  # with none, the client fetches its official build
    timeout_s: float = DEFAULT_TIMEOUT_S  # for the start, and for each action

    def check(self) -> None:
        """Raises SetupError for whatever would make Unity or its client fail or hang."""
        try:
            found = version("ai2thor")
        except PackageNotFoundError:
            raise SetupError(f"AI2-THOR needs the package ai2thor: {_INSTALL}") from None
        if found != _RELEASE:
            raise SetupError(f"AI2-THOR needs ai2thor {_RELEASE}, not {found}: {_INSTALL}")
        path = self.executable
        if path and not (path.is_file() and os.access(path, os.X_OK)):
            raise SetupError(f"{path}: not an executable file, so not Unity's build of AI2-THOR")
        self._check_display()

    def _check_display(self) -> None:
        display = os.environ.get("DISPLAY")
        if not display:
            raise SetupError(
                "AI2-THOR needs an X display, and DISPLAY is not set. "
                "The built-in simulator needs none."
            )
        if not shutil.which("xdpyinfo"):
            return  # Unity then finds out for itself, and exits
        try:
            subprocess.run(["xdpyinfo"], capture_output=True, timeout=self.timeout_s, check=True)
        except subprocess.SubprocessError:
            raise SetupError(
                f"AI2-THOR needs an X display, and none answers at {display}"
            ) from None


def thor_settings(world: str, executable: Path | None, timeout_s: float) -> ThorSettings | None:
    """None is the built-in simulator."""
    if world.lower() not in list(WorldName):
        raise InputError(f"unknown world {world!r}: choose {' or '.join(WorldName)}")
    if world.lower() == WorldName.BUILT_IN:
        return None
    if not 0 < timeout_s < math.inf:
        raise InputError(f"AI2-THOR's time limit must be above zero, not {timeout_s}")
    return ThorSettings(executable and executable.expanduser().absolute(), timeout_s)
