"""Many tasks on one graph: how many succeed, and whether any node's memory grows."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median

import psutil

from scout.core.action import Verb
from scout.rollout.tasks import TaskSpec
from scout.ros import table
from scout.ros.link import PeerError
from scout.ros.runner import RosRunner

_FLAT_SHARE, _FEWEST_TASKS = 0.03, 100  # with fewer, caches are still filling


@dataclass(frozen=True)
class Memory:
    """Medians of the resident size, over the second and the last quarter of the tasks."""

    early_mb: float
    late_mb: float
    flat: bool

    @classmethod
    def of(cls, sizes_mb: Sequence[float]) -> "Memory":
        quarter = len(sizes_mb) // 4
        early = median(sizes_mb[quarter : max(2 * quarter, 1)])
        late = median(sizes_mb[3 * quarter :])
        flat = len(sizes_mb) < _FEWEST_TASKS or late <= early * (1 + _FLAT_SHARE)
        return cls(round(early, 1), round(late, 1), flat)


@dataclass(frozen=True)
class SoakReport:
    world: str
    tasks: int
    sr: float
    collisions: int
    faults: int  # tasks that ended as PEER_FAILED or HALTED
    seconds: float
    memory: dict[str, Memory]


def run_soak(
    world: str, specs: Iterable[TaskSpec], max_steps: int, say: Callable[[str], None]
) -> SoakReport:
    graph = table.simulation({"world": world})
    if world == table.MOCK_WORLD:
        graph["hardware_bridge"]["safety.max_attempts"] = max_steps
    else:
        graph["bridge"]["max_steps"] = max_steps
    sizes_mb: dict[str, list[float]] = defaultdict(list)
    tasks = successes = collisions = faults = 0
    with RosRunner(graph=graph) as runner:
        start_s = time.monotonic()
        for spec in specs:
            tasks += 1
            try:
                rollout = runner.run(spec)
            except PeerError as error:
                runner.nodes.check()
                faults += 1
                say(f"{tasks}: fault: {error}")
            else:
                refusals = rollout.trace.refusals
                successes += rollout.score.success
                collisions += sum(it.startswith(Verb.MOVE_AHEAD) for it in refusals)
                verdict = "done" if rollout.score.success else f"failed ({rollout.report.result})"
                say(f"{tasks}: {spec.text or spec.episode}: {verdict}; refused: {list(refusals)}")
            for name, child in runner.nodes.children.items():
                sizes_mb[name].append(psutil.Process(child.pid).memory_info().rss / 1e6)
        seconds = round(time.monotonic() - start_s, 1)
    memory = {name: Memory.of(sizes) for name, sizes in sizes_mb.items()}
    return SoakReport(world, tasks, 100 * successes / tasks, collisions, faults, seconds, memory)
