"""Runs nodes as child processes, with no need for `ros2 launch`."""

import json
import os
import re
import subprocess
import sys
import time
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from scout.core.errors import InputError
from scout.core.files import read_yaml, shipped
from scout.ros import table
from scout.ros.link import PeerError
from scout.ros.main import PARENT_VARIABLE
from scout.worlds.thor.settings import ThorSettings, WorldName

_GRACE_S = 10.0
_NAMESPACE = re.compile(r"[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)


class NodeProcesses:
    """With no namespace, the nodes get a unique one, and so can't talk to another graph."""

    def __init__(
        self,
        names: Sequence[str] = table.NODES,
        namespace: str | None = None,
        params_file: Path | None = None,
        thor: ThorSettings | None = None,
    ) -> None:
        if namespace is None:
            namespace = f"{table.NAMESPACE}_{uuid.uuid4().hex[:8]}"
        self.namespace = "/" + namespace.strip("/")
        if self.namespace != "/" and not _NAMESPACE.fullmatch(self.namespace[1:]):
            raise InputError(f"'{namespace}' is not a ROS namespace: use letters, digits, _ and /")
        params_file = params_file or shipped("config") / table.PARAMS_FILE
        read_yaml(params_file)  # a bad file gets one message here, not one from each node
        options = ["--ros-args", "-r", f"__ns:={self.namespace}", "--params-file", str(params_file)]
        if thor:  # nodes ignore the parameters that they don't declare
            values = WorldName.THOR, str(thor.executable or ""), float(thor.timeout_s)
            for argument, value in zip(table.WORLD_ARGUMENTS, values, strict=True):
                options += ["-p", f"{argument.name}:={json.dumps(value, ensure_ascii=False)}"]
        self.children = {
            name: subprocess.Popen(
                [sys.executable, "-P", "-m", "scout.ros.main", name, *options],
                env=os.environ | {PARENT_VARIABLE: str(os.getpid())},
                stdin=subprocess.DEVNULL,
                stdout=2,  # the command's standard output may be JSON
                process_group=0,  # Ctrl-C in a Python that is still starting prints a traceback
            )
            for name in names
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in self.children.values():
            child.terminate()
        deadline = time.monotonic() + _GRACE_S
        for child in self.children.values():
            try:
                child.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()

    def check(self) -> None:
        for name, child in self.children.items():
            if child.poll() is not None:
                raise PeerError(f"the node {name} exited with status {child.returncode}")
