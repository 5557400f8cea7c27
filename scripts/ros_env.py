"""Lets a virtual environment's Python use ROS 2 and this workspace with nothing sourced.

Run as a script, it records the current ROS environment in a `.pth` file, and copies itself beside
that file. Python then calls `enter` each time that it starts.
"""

import os
import sys

SEARCH_PATHS = ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH", "LD_LIBRARY_PATH")


def entries(variable: str) -> list[str]:
    return [entry for entry in os.environ.get(variable, "").split(os.pathsep) if entry]


def enter(wanted: dict[str, list[str]]) -> None:
    """Restarts Python with the missing entries: the loader reads its search path only once."""
    changes = {}
    for variable, needed in wanted.items():
        present = entries(variable)
        if missing := [entry for entry in needed if entry not in present]:
            changes[variable] = os.pathsep.join(present + missing)
    if changes:
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | changes)


def record() -> None:
    import shutil
    import sysconfig
    from pathlib import Path

    install = Path(__file__).resolve().parents[1] / "ros2_ws" / "install"
    site = Path(sysconfig.get_path("purelib"))
    underlay = {
        variable: [entry for entry in entries(variable) if not Path(entry).is_relative_to(install)]
        for variable in (*SEARCH_PATHS, "PYTHONPATH")
    }
    modules = underlay.pop("PYTHONPATH")
    # Not the built `scout` package: the venv imports that from its source.
    for prefix in (install / "scout_interfaces", install / "tf2_msgs"):
        # colcon's setup.bash runs this Python, and skips an entry that it sees spelt the same way.
        underlay["LD_LIBRARY_PATH"].append(f"{prefix}/lib/")
        modules.append(str(prefix / site.relative_to(sys.prefix)))
    shutil.copy(__file__, site / "scout_ros_env.py")
    hook = f"import scout_ros_env; scout_ros_env.enter({underlay!r})"
    (site / "scout_ros_env.pth").write_text("\n".join([hook, *modules, ""]))


if __name__ == "__main__":
    record()
