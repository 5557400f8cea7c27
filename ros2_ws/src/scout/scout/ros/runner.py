"""Episodes through the five nodes, for evaluation."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Self

from scout.core.goal import Instruction
from scout.policy.tactics import DEFAULT_TACTICS, Tactics
from scout.rollout.session import Rollout
from scout.rollout.tasks import TaskSpec
from scout.ros import table
from scout.ros.link import Link
from scout.ros.processes import NodeProcesses
from scout.ros.task_client import TaskClient
from scout.ros.world import world_values
from scout.runtime.compute import AUTOMATIC, Compute
from scout.worlds.thor.settings import ThorSettings


class RosRunner:
    """Starts a graph of its own on entry, and keeps it for every episode."""

    def __init__(
        self,
        params_file: Path | None = None,
        thor: ThorSettings | None = None,
        graph: table.Graph | None = None,
        compute: Compute = AUTOMATIC,
        tactics: Tactics = DEFAULT_TACTICS,
    ) -> None:
        self._params_file, self._thor = params_file, thor
        self._graph = table.computing(
            graph or table.simulation(world_values(thor)), compute.backend, compute.precision
        )
        if tactics != DEFAULT_TACTICS:  # else the parameter file has its say
            self._graph["switch_policy"] = {k: str(it or "") for k, it in asdict(tactics).items()}

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.nodes = stack.enter_context(
                NodeProcesses(self._graph, params_file=self._params_file)
            )
            self.link = stack.enter_context(
                Link("runner", self.nodes.namespace, watch=self.nodes.check)
            )
            self.client = TaskClient(self.link, self._thor)
            self.client.wait_for_graph()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(self, spec: TaskSpec, goal_only: bool = False) -> Rollout:
        instruction = self.client.load(spec)
        if goal_only:
            instruction = Instruction(instruction.text)
        return self.client.execute(instruction, best_guess=bool(spec.split))
