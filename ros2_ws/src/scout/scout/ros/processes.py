"""Runs nodes as child processes, with no need for `ros2 launch`."""

import json
import os
import re
import subprocess
import sys
import time
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from scout.core.errors import InputError
from scout.core.files import shipped
from scout.ros import table
from scout.ros.link import PeerError
from scout.ros.main import PARENT_VARIABLE
from scout.ros.parameters import check_params_file

_GRACE_S = 10.0
_NAMESPACE = re.compile(r"[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)


def full_namespace(namespace: str) -> str:
    name = namespace.strip("/")
    if name and not _NAMESPACE.fullmatch(name):
        raise InputError(f"'{namespace}' is not a ROS namespace: use letters, digits, _ and /")
    return f"/{name}"


class NodeProcesses:
    """With no namespace, the nodes get a unique one, and so can't talk to another graph."""

    def __init__(
        self,
        nodes: table.Graph | Iterable[str] = table.NODES,
        namespace: str | None = None,
        params_file: Path | None = None,
    ) -> None:
        if namespace is None:
            namespace = f"{table.NAMESPACE}_{uuid.uuid4().hex[:8]}"
        self.namespace = full_namespace(namespace)
        self._params_file = params_file or shipped("config") / table.PARAMS_FILE
        check_params_file(self._params_file)  # one message here, not one from each node
        self._graph: table.Graph = nodes if isinstance(nodes, dict) else {it: {} for it in nodes}
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        for name in self._graph:
            self.start(name)

    def start(self, name: str) -> None:
        """Also restarts a node that has exited."""
        options = ["-r", f"__ns:={self.namespace}", "--params-file", str(self._params_file)]
        for remapping in table.remappings(self._graph):
            options += ["-r", ":=".join(remapping)]
        for key, value in self._graph.get(name, {}).items():
            options += ["-p", f"{key}:={json.dumps(value, ensure_ascii=False)}"]
        self.children[name] = subprocess.Popen(
            [sys.executable, "-P", "-m", "scout.ros.main", name, "--ros-args", *options],
            env=os.environ | {PARENT_VARIABLE: str(os.getpid())},
            stdin=subprocess.DEVNULL,
            stdout=2,  # the command's standard output may be JSON
            process_group=0,  # Ctrl-C in a Python that is still starting prints a traceback
        )

    def __enter__(self) -> Self:
        return self

    def terminate(self) -> None:
        for child in self.children.values():
            child.terminate()

    def __exit__(self, *_: object) -> None:
        self.terminate()
        deadline = time.monotonic() + _GRACE_S
        for child in self.children.values():
            try:
                child.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()

    def check(self) -> None:
        for name, child in self.children.items():
            if child.poll() is not None and name not in table.OPTIONAL:
                raise PeerError(f"the node {name} exited with status {child.returncode}")
