"""The life of a node's process: `python -m scout.ros.main NAME [--ros-args ...]`."""

import os
import sys
import warnings
from importlib import import_module
from typing import NoReturn

from scout.core.errors import ScoutError
from scout.core.logs import log_to_stderr
from scout.ros import signals, table

PARENT_VARIABLE = "SCOUT_PARENT_PID"  # set by a parent that the node must not outlive


def main(name: str) -> NoReturn:
    signals.interrupt_once()
    log_to_stderr()
    # The nodes share the cores, and the idle threads of numpy's BLAS spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Stopping between a goal's acceptance and its start leaves rclpy with such a coroutine.
    warnings.filterwarnings("ignore", "coroutine .* was never awaited")
    try:
        _follow_parent()
        # Imported late, so that Ctrl-C is quiet from the start.
        with signals.deferred():
            from scout.ros.link import Link

            node = import_module(f"scout.ros.nodes.{name}")
        with Link(name, args=sys.argv, lifecycle=name not in table.TOOLS) as link:
            try:
                status = node.run(link)
            finally:
                signals.limit_exit()
    except KeyboardInterrupt:
        status = 0
    except ScoutError as error:
        status = f"{name}: {error}"
    sys.exit(status)


def _follow_parent() -> None:
    if parent := os.environ.get(PARENT_VARIABLE):
        signals.end_with_parent()
        if os.getppid() != int(parent):
            raise KeyboardInterrupt


if __name__ == "__main__":
    main(sys.argv[1])
